// Conditions: threads split where the answer is known, and take both arms where it rests on their data.
import type { Span } from "../../../core/source.js";
import type { Node } from "../../../grammars/metal/tree.js";
import { Operator, SCALARS, type TypedExpression } from "../sema/index.js";
import { isConstant, isTrue, negated } from "./arithmetic.js";
import type { Branch, Doubt } from "./events.js";
import { noteBranch } from "./induction.js";
import { columnOf } from "./lane-arithmetic.js";
import { Column } from "./lanes.js";
import type { JumpTarget, Machine } from "./machine.js";
import { type Mask, NOBODY, type Sides } from "./mask.js";
import { mergeValues } from "./merging.js";
import { unsettleWrites } from "./unsettled.js";
import { type Num, Taint, UNCERTAIN } from "./values.js";

/** A truth value. An unknown one that all threads share is decided, the same way each time that it is asked. */
export function settle(machine: Machine, number: Num, at: Span, preferred = true): Num {
  const condition = isTrue(number);
  if (!condition.fuzz || !machine.whole.agreesOn(condition.inputs)) return condition;
  const isNegated = (condition.id & 1) === 1;
  const guess = { key: `?${condition.id & ~1}`, at, type: SCALARS.bool };
  const decided = machine.guess(guess, Number(preferred !== isNegated), condition.taint | Taint.Argument);
  if (!decided) return condition;
  return isNegated ? negated(decided) : decided;
}

/** Whether the condition can come out as `wanted` for a thread: `tid == 0 && x > 0` is true for one at most. */
function canBe(condition: Num, wanted: boolean, thread: number): boolean {
  if (!condition.fuzz) return (condition.at(thread) !== 0) === wanted;
  const { term } = condition;
  if (!term || term.guess) return true;
  const { operator, left, right } = term;
  if (operator === Operator.Both || operator === Operator.Either) {
    const needsBoth = wanted === (operator === Operator.Both);
    const first = canBe(left, wanted, thread);
    return needsBoth ? first && canBe(right, wanted, thread) : first || canBe(right, wanted, thread);
  }
  const isNegation =
    operator === Operator.Equal && left.type === SCALARS.bool && isConstant(right) && right.value === 0;
  return isNegation ? canBe(left, !wanted, thread) : true;
}

function hasKnownPart({ fuzz, term }: Num): boolean {
  if (!fuzz) return true;
  if (!term || term.guess || term.left.type !== SCALARS.bool) return false;
  return hasKnownPart(term.left) || (term.right.type === SCALARS.bool && hasKnownPart(term.right));
}

/** The threads for which the condition can hold, and those for which it can fail. */
export function divide(machine: Machine, condition: Num, at: Span): Sides {
  const { mask } = machine;
  if (!condition.fuzz && condition.low === condition.high)
    return condition.low ? { yes: mask, no: NOBODY } : { yes: NOBODY, no: mask };
  const parting = { at, taint: condition.taint };
  if (!condition.fuzz) return mask.split(columnOf(condition, machine.size), parting);
  if (!hasKnownPart(condition)) return { yes: mask, no: mask };
  const side = (wanted: boolean): Mask =>
    mask.split(
      Column.from(machine.size, (thread) => Number(canBe(condition, wanted, thread))),
      parting,
    ).yes;
  return { yes: side(true), no: side(false) };
}

export function controlOf(condition: Num): number {
  const taint = condition.taint & UNCERTAIN;
  const perThread = condition.lanes || condition.inputs ? Taint.PerThread : 0;
  const limitsAnIndex = perThread || condition.taint & Taint.Mutable;
  return taint | perThread | (taint && limitsAnIndex ? Taint.Bounded : 0);
}

const followsFromGuess = ({ term }: Num): boolean =>
  term !== undefined && (term.guess !== undefined || followsFromGuess(term.left) || followsFromGuess(term.right));

export const choiceOf = ({ taint, lanes }: Num): number => (taint & Taint.Argument && !lanes ? Taint.Chosen : 0);

export interface Fork {
  readonly node: Node;
  readonly test: TypedExpression;
  readonly arms: Branch["arms"];
  /** Settled. */
  readonly condition: Num;
  whenTrue(): void;
  whenFalse?(): void;
}

/** Notes that some threads may have jumped to `target`, by data that the analysis cannot see. */
export function doubtJump(machine: Machine, target: JumpTarget, condition: Num, at: Span): void {
  if (machine.pendingJumps.some((jump) => jump.target === target)) return;
  const kind = target === machine.frame ? "return" : "jump";
  const doubt: Doubt = { condition, at, kind, outer: machine.currentDoubt };
  machine.pendingJumps = [...machine.pendingJumps, { target, doubt, since: machine.mark() }];
}

function takeBothArms(machine: Machine, fork: Fork, { yes, no }: Sides): Sides {
  const { condition } = fork;
  const at = fork.test.span;
  const { doubt: lexical, currentDoubt: outer, jumpedTo } = machine;
  const start = machine.mark();
  machine.jumpedTo = [];

  machine.doubt = { condition, at, kind: "then", outer };
  machine.mask = yes;
  fork.whenTrue();
  const afterTrue = machine.mask;
  const before = machine.valuesAt(start);
  const whenTrue = new Map([...before.keys()].map((slot) => [slot, slot.value]));
  for (const [slot, value] of before) machine.write(slot, value);

  machine.doubt = { condition, at, kind: "else", outer };
  machine.mask = no;
  fork.whenFalse?.();
  for (const [slot, original] of machine.valuesAt(start)) {
    machine.write(slot, mergeValues(whenTrue.has(slot) ? whenTrue.get(slot) : original, slot.value, condition));
  }

  machine.doubt = lexical;
  const open = [machine.frame, machine.breakTarget, machine.continueTarget];
  for (const target of machine.jumpedTo) if (open.includes(target)) doubtJump(machine, target, condition, at);
  machine.jumpedTo = jumpedTo;
  return { yes: afterTrue, no: machine.mask };
}

function takeOwnArms(machine: Machine, fork: Fork, { yes, no }: Sides): Sides {
  machine.mask = yes;
  if (!yes.isEmpty) fork.whenTrue();
  const afterTrue = machine.mask;
  machine.mask = no;
  if (!no.isEmpty) fork.whenFalse?.();
  return { yes: afterTrue, no: machine.mask };
}

export function reportBranch(
  machine: Machine,
  { node, arms, condition }: Pick<Fork, "node" | "arms" | "condition">,
  { yes, no }: Sides,
  pass = -1,
): void {
  const outcome = yes.isEmpty ? "false" : no.isEmpty ? "true" : "split";
  const { mask, trail, frame } = machine;
  if (!machine.observer.branch({ node, arms, condition, mask, trail, outcome, pass, frame })) return;
  machine.hidingBranches++;
  // A counter is tainted by the argument that bounds its loop, although it does not follow from that.
  const taint = condition.taint & (UNCERTAIN | Taint.Mutable) & ~Taint.Argument;
  const testsCounter = taint === Taint.Mutable && isConstant(condition) && !followsFromGuess(condition);
  if (pass < 0 && testsCounter) machine.counterTests.push({ node, condition });
}

/** Runs each arm for its threads and joins them again. Gives the threads that took the first arm. */
export function runFork(machine: Machine, fork: Fork): Mask {
  const { mask: entry, control } = machine;
  const sides = divide(machine, fork.condition, fork.test.span);
  reportBranch(machine, fork, sides);
  noteBranch(machine, fork.test, fork.condition, fork.arms[0]);
  noteBranch(machine, fork.test, fork.condition, fork.arms[1]);
  unsettleWrites(machine, fork.condition, fork.arms[0], sides.yes);
  unsettleWrites(machine, fork.condition, fork.arms[1], sides.no);
  machine.control |= controlOf(fork.condition) | choiceOf(fork.condition);
  const isDoubtful = fork.condition.fuzz && !sides.yes.isEmpty && !sides.no.isEmpty;
  const after = (isDoubtful ? takeBothArms : takeOwnArms)(machine, fork, sides);
  machine.mask = after.yes === sides.yes && after.no === sides.no ? entry : entry.rejoin(after.yes, after.no);
  machine.control = control | machine.lingering;
  return sides.yes;
}
