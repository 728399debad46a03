// Most of a kernel's steps go into arithmetic that is repeated and cannot affect an address or a barrier.
// A loop or a call that has shown itself to be such code is left out from then on, and what it writes is forgotten.

import { times } from "../../../core/collections.js";
import { memoizeWeakly } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import {
  type Body,
  isInteger,
  isUnresolved,
  type LocalVariable,
  type Type,
  type TypedExpression,
  type TypedLoop,
  type TypedNode,
  VOID,
  walkTyped,
} from "../sema/index.js";
import { isConstant } from "./arithmetic.js";
import { jumpsOutOf } from "./jumps.js";
import { type Machine, type Mark, placeOf } from "./machine.js";
import { assignLocal, peek } from "./places.js";
import { sharedRegionsAmong } from "./unseen.js";
import {
  aggregate,
  combine,
  type LocalPlace,
  marked,
  type Place,
  type Provenance,
  provenanceOf,
  provenanceOfAll,
  type Result,
  type Slot,
  Taint,
  unknown,
  type Value,
} from "./values.js";

/** What is known of one loop or call from the times that it ran. */
export class Shortcut {
  constructor(
    /** The loop or function, which all its instances share. */
    readonly code: object,
  ) {}

  spent = 0;
  /** It waits at a barrier or writes threadgroup memory, or leaving it out has turned out to matter. */
  isBarred = false;
  meets = false;
  readsShared = false;
  changesIndices = false;
}

function shortcutFor(machine: Machine, code: object, instance: object, key: unknown): Shortcut {
  const { shortcuts, needed } = machine.cache;
  const known = shortcuts.get(instance) ?? new Map<unknown, Shortcut>();
  let shortcut = known.get(key);
  if (!shortcut) {
    shortcut = new Shortcut(code);
    shortcut.isBarred = machine.isThorough || needed.has(code);
    shortcuts.set(instance, known.set(key, shortcut));
  }
  return shortcut;
}

const isDevicePointer = (value: Value): boolean =>
  value.kind === "pointer" && value.place.kind === "memory" && value.place.region.space !== "threadgroup";

/** An exact integer, or a pointer to a variable or to threadgroup memory. */
const isIndex = (value: Value): boolean =>
  value.kind === "number" ? !value.type.isFloat && !value.fuzz : value.kind === "pointer" && !isDevicePointer(value);

function changesIndex(before: Value | undefined, after: Value | undefined): boolean {
  if (before === after || !after) return false;
  if (after.kind !== "aggregate") return isIndex(after) || (before !== undefined && isIndex(before));
  return after.parts.some((part, at) =>
    changesIndex(before?.kind === "aggregate" ? before.parts[at] : undefined, part),
  );
}

/** Runs the code and learns from it. Gives its outcome, and the variables that it wrote. */
function learn<Outcome>(
  machine: Machine,
  shortcut: Shortcut,
  work: () => Outcome,
): { readonly outcome: Outcome; readonly written: readonly Slot[] } {
  const { steps, barriers, collectives, sharedAccesses, hidingBranches } = machine;
  const sharedWrites = machine.sharedWrites.length;
  const start: Mark = machine.mark();
  const outcome = work();
  shortcut.isBarred ||=
    machine.barriers > barriers ||
    machine.sharedWrites.length > sharedWrites ||
    machine.hidingBranches > hidingBranches;
  if (shortcut.isBarred) return { outcome, written: [] };
  const written = machine.valuesAt(start);
  shortcut.spent += machine.steps - steps;
  shortcut.meets ||= machine.collectives > collectives;
  shortcut.readsShared ||= machine.sharedAccesses > sharedAccesses;
  for (const [slot, before] of written) shortcut.changesIndices ||= changesIndex(before, slot.value);
  return { outcome, written: [...written.keys()] };
}

function forgotten(value: Value | undefined, type: Value["type"], from: Provenance, losesIndices: boolean): Value {
  const data = (old: Value | undefined): Value => unknown(type, combine(provenanceOf(old), from));
  if (!value) return losesIndices ? unknown(type, marked(from, Taint.Opaque | Taint.Skipped)) : data(value);
  if (value.kind === "pointer" && value.place.kind === "memory") {
    if (!losesIndices && isIndex(value)) return value;
    const offset = value.place.offset.tainted(Taint.Opaque | Taint.Skipped);
    return { kind: "pointer", type: value.type, place: { ...value.place, offset } };
  }
  if (
    value.kind === "aggregate" &&
    (type.kind === "struct" ||
      value.parts.some((part) => part && part.kind !== "unknown" && (part.kind !== "number" || isIndex(part))))
  ) {
    const fields = type.kind === "struct" ? type.fields() : [];
    const parts = times(Math.max(fields.length, value.parts.length), (at) => {
      const part = value.parts[at];
      const partType = fields[at]?.type ?? part?.type;
      return partType && forgotten(part, partType, from, losesIndices);
    });
    return aggregate(type, parts, value.rest);
  }
  if (value.kind === "closure" || value.kind === "pointer") return value;
  if (!isIndex(value)) return data(value);
  return losesIndices ? unknown(type, marked(combine(provenanceOf(value), from), Taint.Opaque | Taint.Skipped)) : value;
}

interface Footprint {
  readonly inputs: readonly Place[];
  readonly outputs: readonly LocalPlace[];
  readonly at: Span;
}

/** Leaves the code out if that is safe here. Gives what its results come from. */
function takeShortcut(
  machine: Machine,
  shortcut: Shortcut,
  { inputs, outputs, at }: Footprint,
): Provenance | undefined {
  // With some threads missing, a read may find a cell unwritten and a collective may lack a lane.
  if ((shortcut.meets || shortcut.readsShared) && (!machine.mask.isWhole || machine.currentDoubt)) return undefined;
  if (shortcut.readsShared && !machine.observer.deferReads(sharedRegionsAmong(inputs), shortcut)) return undefined;
  const values: Value[] = [];
  for (const place of inputs) {
    const value = place.kind === "local" ? peek(machine, place, at) : place.offset;
    if (value) values.push(value);
  }
  const { inputs: threadInputs, taint, id } = provenanceOfAll(values);
  // A collective inside may have made the lanes agree.
  const exchanged = shortcut.meets ? Taint.Exchanged : 0;
  const from = marked({ inputs: threadInputs, taint: taint & Taint.Exchanged, id }, Taint.Data | exchanged, at.start);
  for (const place of outputs) {
    assignLocal(machine, place, forgotten(peek(machine, place, at), place.type, from, shortcut.changesIndices), at);
  }
  machine.hasSkipped = true;
  if (shortcut.changesIndices) machine.lossyShortcuts.add(shortcut);
  if (shortcut.readsShared) machine.sharedAccesses++;
  if (shortcut.meets) machine.meet(at, "", "other");
  return from;
}

// Calls.

/** The steps that calls of one function may take before further ones are left out. */
const CALL_ALLOWANCE = 60;

interface Call {
  readonly body: Body;
  /** The parameters, bound. */
  readonly places: readonly Place[];
  readonly self: Place | undefined;
  readonly at: Span;
}

function isFloatingOnly(type: Type, depth = 0): boolean {
  if (type.kind === "scalar") return type.isFloat;
  if (type.kind === "struct") return depth < 8 && type.fields().every((field) => isFloatingOnly(field.type, depth + 1));
  return "of" in type && isFloatingOnly(type.of, depth);
}

const valueIn = (place: Place): Value | undefined =>
  place.kind === "local" && place.path.length === 0 ? place.slot.value : undefined;

/** What a pointer to a variable gives access to: the whole array that it points into. */
function targetOf(value: Value | undefined): LocalPlace | undefined {
  if (value?.kind !== "pointer" || value.place.kind !== "local") return undefined;
  const { slot } = value.place;
  return { kind: "local", type: slot.type, slot, path: [] };
}

/** The variables that the function can write. */
function outputsOf({ body: { parameters, instance }, places, self }: Call): LocalPlace[] {
  const outputs: LocalPlace[] = [];
  for (let index = 0; index < places.length; index++) {
    const type = parameters[index]?.type;
    if ((type?.kind === "pointer" || type?.kind === "reference") && type.isConst) continue;
    const place = places[index] as Place;
    const output = type?.kind === "reference" ? place : targetOf(valueIn(place));
    if (output?.kind === "local") outputs.push(output);
  }
  if (self?.kind === "local" && !instance.declaration.isConst) outputs.push(self);
  return outputs;
}

/** The places that the function can read. */
function inputsOf({ places, self }: Call): Place[] {
  const inputs = places.slice();
  for (const place of places) {
    const target = targetOf(valueIn(place));
    if (target) inputs.push(target);
  }
  if (self) inputs.push(self);
  return inputs;
}

/** A literal argument can switch whole parts of a function on and off. */
function literalsOf(places: readonly Place[]): string {
  let literals = "";
  for (let index = 0; index < places.length; index++) {
    const value = valueIn(places[index] as Place);
    if (value?.kind === "number" && value.taint === 0 && isConstant(value) && value.type.size === 1)
      literals += `${index}=${value.value} `;
  }
  return literals;
}

export function runOrSkipCall(machine: Machine, call: Call, work: () => Result): Result {
  const { body, places, at } = call;
  const { returns, instance } = body;
  const { declaration } = instance;
  const givesData = declaration.role === "function" && (returns === VOID || isFloatingOnly(returns));
  if (!givesData || places.some(({ type }) => isUnresolved(type) || type.kind === "function")) return work();
  const shortcut = shortcutFor(machine, declaration, body, literalsOf(places));
  if (shortcut.isBarred) return work();
  const outputs = outputsOf(call);
  if (shortcut.spent >= CALL_ALLOWANCE) {
    const from = takeShortcut(machine, shortcut, { inputs: inputsOf(call), outputs, at });
    if (from) return unknown(returns, from);
  }
  const { openBranches } = machine;
  const { outcome: result, written } = learn(machine, shortcut, work);
  const isAccountedFor = written.every(
    (slot) =>
      places.some((place) => place.kind === "local" && place.slot === slot) ||
      outputs.some((place) => place.slot === slot),
  );
  shortcut.isBarred ||= !isAccountedFor;
  // A branch that was not taken may write an index another time.
  shortcut.changesIndices ||= machine.openBranches > openBranches && !outputs.every(({ type }) => isFloatingOnly(type));
  return result;
}

// Loops.

/** The steps that one loop may take, over all the times that it runs, before it is left out. */
const LOOP_ALLOWANCE = 300;

/** A variable, or the object of a method. */
type Root = LocalVariable | "self";

/** What a loop uses from outside it. */
interface Uses {
  readonly roots: ReadonlySet<Root>;
  /** Those that it assigns to, or was seen to write. */
  readonly written: Set<Root>;
  /** Those that it assigns to under a condition. */
  readonly conditional: ReadonlySet<Root>;
}

function rootOf(target: TypedExpression): Root | undefined {
  if (target.kind === "element" || target.kind === "field" || target.kind === "swizzle") return rootOf(target.object);
  return target.kind === "local" ? target.variable : target.kind === "self" ? "self" : undefined;
}

const usesOf = memoizeWeakly((loop: TypedLoop): Uses => {
  const [roots, written, conditional] = [new Set<Root>(), new Set<Root>(), new Set<Root>()];
  const declared: LocalVariable[] = [];
  const underCondition = new Set<TypedNode>();
  walkTyped(loop, (node, parent) => {
    if (parent && (parent.kind === "if" || parent.kind === "switch" || underCondition.has(parent)))
      underCondition.add(node);
    if (node.kind === "local" || node.kind === "self") roots.add(rootOf(node) as Root);
    else if (node.kind === "declarations") declared.push(...node.variables);
    else if (node.kind === "range-loop") declared.push(node.variable);
    const root =
      node.kind === "assign" ? rootOf(node.target) : node.kind === "update" ? rootOf(node.operand) : undefined;
    if (root) written.add(root);
    if (root && underCondition.has(node)) conditional.add(root);
  });
  for (const variable of declared) roots.delete(variable);
  return { roots, written, conditional };
});

interface Used {
  readonly root: Root;
  readonly place: Place;
}

/** The places of what a loop uses, and what the pointers among them point to. */
function placesOf({ frame }: Machine, { roots }: Uses): Used[] {
  const used: Used[] = [];
  for (const root of roots) {
    const place = root === "self" ? frame.self : placeOf(frame, root);
    const target = place?.kind === "local" ? targetOf(place.slot.value) : undefined;
    if (place) used.push({ root, place });
    if (target) used.push({ root, place: target });
  }
  return used;
}

const isLocal = (place: Place): place is LocalPlace => place.kind === "local";

export function runOrSkipLoop(
  machine: Machine,
  loop: TypedLoop,
  run: (machine: Machine, loop: TypedLoop) => void,
): void {
  const shortcut = shortcutFor(machine, loop.syntax, loop, "");
  if (shortcut.isBarred || jumpsOutOf(loop) !== 0) {
    run(machine, loop);
    return;
  }
  const uses = usesOf(loop);
  const used = placesOf(machine, uses);
  if (shortcut.spent >= LOOP_ALLOWANCE) {
    const inputs = used.map(({ place }) => place);
    const written = used.filter(({ root }) => uses.written.has(root)).map(({ place }) => place);
    const outputs = [...new Set(written)].filter(isLocal);
    if (takeShortcut(machine, shortcut, { inputs, outputs, at: loop.syntax.span })) return;
  }
  const { written } = learn(machine, shortcut, () => run(machine, loop));
  for (const slot of written) {
    const owners = used.filter(({ place }) => isLocal(place) && place.slot === slot);
    for (const { root } of owners) uses.written.add(root);
    shortcut.isBarred ||= owners.length === 0;
  }
  shortcut.changesIndices ||= used.some(({ root, place }) => uses.conditional.has(root) && isInteger(place.type));
}
