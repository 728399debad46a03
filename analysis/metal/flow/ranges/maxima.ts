// Maxima that start from the smallest positive floating-point value.

import { type Analysis, defineAnalysis } from "../../../../core/analysis.js";
import { memoize } from "../../../../core/memo.js";
import type { Span } from "../../../../core/source.js";
import { wordSet } from "../../../../core/words.js";
import type { Item, TranslationUnit } from "../../../../grammars/metal/unit.js";
import {
  componentOf,
  type Field,
  type FunctionInstance,
  fieldDefault,
  functionsIn,
  type GlobalVariable,
  type LocalVariable,
  numericLimitsOf,
  type StructType,
  type TypedExpression,
  type TypedLibraryCall,
} from "../../sema/index.js";
import { checkedItems } from "../../units/checked-items.js";
import {
  type BodyIndex,
  enclosing,
  indexOf,
  indexOfFunction,
  is,
  type Located,
  type LocatedExpression,
  spanOf,
  variableAt,
} from "../body-index.js";
import { isOrdering } from "../comparisons.js";
import { isIn } from "../control.js";
import { argumentsOf, calleesOf, callsIn, castOperandOf, isSameExpression, rootOf } from "../expressions.js";
import { writesOf } from "../reaching-writes.js";
import { instancesMadeOf, methodsOf } from "../users.js";
import { rangeOf } from "./ranges.js";

export interface WrongStart {
  readonly start: Span;
  /** Where the maximum is taken. */
  readonly maximum: Span;
}

const SMALLEST = wordSet("FLT_MIN HALF_MIN BFLT_MIN FLT_TRUE_MIN");
const LIMITS = wordSet("numeric_limits");
const LEAST = wordSet("min denorm_min");
const SOURCES = new Set([...SMALLEST, ...LIMITS]);
/** The library's. A project's own overloads, and its methods of the same names, mean the same. */
const MAXIMA = wordSet("max max3 fmax fmax3 simd_max quad_max");
/** Constants that are copies of one another. */
const MOST_COPIES = 32;

function isSmallestLimit({ name, callee, type }: TypedLibraryCall): boolean {
  return numericLimitsOf(callee) !== undefined && LEAST.has(name) && componentOf(type)?.isFloat === true;
}

const rootIndexed = (expression: TypedExpression | undefined): LocatedExpression | undefined =>
  expression && indexOf(expression).at(expression);

/** Whether an expression is the smallest positive value, or its negation, which is just as close to zero. */
function isSmallest(located: LocatedExpression | undefined, copies = 0): boolean {
  if (!located || copies > MOST_COPIES) return false;
  const { node, index } = located;
  const inner = (part: TypedExpression | undefined): boolean => isSmallest(part && index.at(part), copies + 1);
  switch (node.kind) {
    case "constant":
    case "unresolved":
      return SMALLEST.has(node.name);
    case "library-call":
      return isSmallestLimit(node);
    case "unary":
      return node.operator === "-" && inner(node.operand);
    case "convert":
      return inner(node.operand);
    case "local":
      return writesOf(node.variable, index).length === 0 && inner(node.variable.initializer);
    case "global":
      return node.type.kind !== "array" && isSmallest(rootIndexed(node.variable.initializer()), copies + 1);
    default:
      return false;
  }
}

/** The two sides of an ordering, the greater one first. */
function ordered({ node, index }: Located): readonly LocatedExpression[] {
  if (node.kind !== "binary" || !isOrdering(node.operator)) return [];
  const sides = [index.at(node.left), index.at(node.right)];
  return node.operator.startsWith(">") ? sides : sides.reverse();
}

const choicesOf = (located: LocatedExpression): LocatedExpression[] =>
  is(located, "conditional")
    ? [located.node.whenTrue, located.node.whenFalse].map((it) => located.index.at(it))
    : [located];

/** The operands of `max(a, b)`, `simd_max(a)` or `a > b ? a : b`. */
function operandsOfMaximum(located: Located): readonly LocatedExpression[] {
  const { node, index } = located;
  if (node.kind !== "conditional") {
    const name = node.kind === "call" ? calleesOf(located)[0]?.declaration.name : "name" in node ? node.name : "";
    return MAXIMA.has(name ?? "") ? argumentsOf(located) : [];
  }
  const sides = ordered(index.at(node.condition));
  return sides.every((side, at) => isSameExpression(side.node, at === 0 ? node.whenTrue : node.whenFalse)) ? sides : [];
}

const maximaIn = (index: BodyIndex): Located[] =>
  [...callsIn(index), ...index.all("conditional")].filter((located) => operandsOfMaximum(located).length > 0);

/** A maximum of magnitudes may start from a tiny value, which then guards a division. */
const canBeNegative = (located: LocatedExpression): boolean => !isSmallest(located) && rangeOf(located).low < 0;

const rootVariableOf = (located: LocatedExpression): LocalVariable | undefined =>
  variableAt(rootOf(castOperandOf(located) ?? located));

/** The values that a variable or its parts are set to. */
const assignedTo = (variable: LocalVariable, index: BodyIndex): LocatedExpression[] =>
  writesOf(variable, index).flatMap(({ at }) => (is(at, "assign") ? index.at(at.node.value) : []));

const valuesOf = (variable: LocalVariable, index: BodyIndex): LocatedExpression[] =>
  [index.initializerOf(variable), ...assignedTo(variable, index)].filter((value) => value !== undefined);

/** A value, and where it is a temporary, what that is given. */
function throughTemporaries(value: LocatedExpression): LocatedExpression[] {
  const found = new Set([value]);
  for (const next of found) {
    const temporary = found.size < MOST_COPIES ? rootVariableOf(next) : undefined;
    if (temporary && next.node.lvalue?.space === "thread")
      for (const held of valuesOf(temporary, value.index)) found.add(held);
  }
  return [...found];
}

/** The variable itself, or a temporary that starts as a copy of it. */
function isPartOf(variable: LocalVariable, located: LocatedExpression): boolean {
  const root = rootVariableOf(located);
  const first = root && located.index.initializerOf(root);
  return root === variable || (first !== undefined && rootVariableOf(first) === variable);
}

/** The `x > best` that decides whether `best` is given this value. */
function raisingTest(value: LocatedExpression, variable: LocalVariable): Located | undefined {
  const { index } = value;
  const test = enclosing(value, "if")?.node;
  if (!test || !isIn(test.whenTrue, value)) return undefined;
  return index.all("binary").find((located) => {
    const [greater, lesser] = isIn(test.condition, located) ? ordered(located) : [];
    return greater && lesser && isPartOf(variable, lesser) && canBeNegative(greater);
  });
}

/** Whether an expression takes the maximum of a variable and of data that can be negative, which may be in the variable. */
function raises(located: Located, variable: LocalVariable): boolean {
  const { index } = located;
  const operands = operandsOfMaximum(located);
  const others = operands.filter((operand) => !isPartOf(variable, operand));
  if (others.length === operands.length) return false;
  if (others.length > 0) return others.some(canBeNegative);
  const held = valuesOf(variable, index).flatMap(choicesOf);
  return held.some((value) => operandsOfMaximum(value).length === 0 && canBeNegative(value));
}

/** Where a variable that holds the starting value is raised to a maximum, or enters one across threads. */
function maximumOf(variable: LocalVariable, { last, index }: Located): Located | undefined {
  const isLater = ({ order }: Located): boolean => order > last;
  for (const value of assignedTo(variable, index).filter(isLater)) {
    const found =
      throughTemporaries(value).find((it) => isLater(it) && raises(it, variable)) ?? raisingTest(value, variable);
    if (found) return found;
  }
  return maximaIn(index).find((it) => isLater(it) && operandsOfMaximum(it).length === 1 && raises(it, variable));
}

type Member = Field | GlobalVariable | FunctionInstance;

const isUseOf = ({ declaration }: Member, { node }: Located): boolean =>
  declaration ===
  (node.kind === "field"
    ? node.field
    : node.kind === "global"
      ? node.variable
      : node.kind === "call"
        ? node.callee
        : undefined
  )?.declaration;

/**
 * A reduction's struct keeps its running result or its identity in a member, beside the method that takes the
 * maximum. A member that its methods compute with in any other way is a floor or an epsilon.
 */
function maximumBeside(member: Member): Located | undefined {
  const struct = member.scope.struct;
  const indices = struct ? methodsOf(struct).flatMap((method) => indexOfFunction(method) ?? []) : [];
  const maxima = indices.flatMap(maximaIn);
  const running = maxima.find((maximum) => {
    const { parent, index } = maximum;
    const [own, data] = [true, false].map((is) =>
      operandsOfMaximum(maximum).filter((it) => isUseOf(member, it) === is),
    );
    return (
      is(parent, "assign") && isUseOf(member, index.at(parent.node.target)) && own?.length && data?.some(canBeNegative)
    );
  });
  const uses = indices.flatMap((index) => [...index.all("field"), ...index.all("global"), ...index.all("call")]);
  const isOperand = ({ parent }: Located): boolean =>
    parent !== undefined && (is(parent, "binary") || argumentsOf(parent).length > 0);
  if (running || uses.some((use) => isUseOf(member, use) && isOperand(use))) return running;
  return maxima.find((maximum) => is(maximum.parent, "return") && operandsOfMaximum(maximum).every(canBeNegative));
}

/** `member` is the one whose initialiser or body holds the start. */
function maximumFrom(start: LocatedExpression, member: Member): Located | undefined {
  let value = start;
  while (is(value.parent, "aggregate") || (is(value.parent, "conditional") && choicesOf(value.parent).includes(value)))
    value = value.parent;
  const { parent, index } = value;
  if (!parent || is(parent, "return")) return enclosing(value, "function") ? undefined : maximumBeside(member);
  // As an operand it is a floor, unless it stands in for missing data.
  if (operandsOfMaximum(parent).length > 0) return choicesOf(value).some(canBeNegative) ? parent : undefined;
  const isAssigned = is(parent, "assign") && !parent.node.operator;
  const assigned = isAssigned ? variableAt(rootOf(index.at(parent.node.target))) : undefined;
  const variable = is(parent, "variable") ? parent.node.variable : assigned;
  return variable && maximumOf(variable, start);
}

const STARTS = ["constant", "local", "global", "library-call", "unresolved", "convert", "unary"] as const;

function wrongStartsIn(index: BodyIndex | undefined, member: Member): WrongStart[] {
  return STARTS.flatMap((kind): readonly LocatedExpression[] => index?.all(kind) ?? []).flatMap((start) => {
    const maximum = isSmallest(start) ? maximumFrom(start, member) : undefined;
    return maximum ? [{ start: start.node.span, maximum: spanOf(maximum) }] : [];
  });
}

const inFunction = (instance: FunctionInstance): WrongStart[] => wrongStartsIn(indexOfFunction(instance), instance);

function inDataMembers(struct: StructType): WrongStart[] {
  return (struct.declaration.members ?? []).flatMap((declaration) => {
    const entity = declaration.kind === "variable" ? struct.member(declaration.name) : undefined;
    if (entity?.kind === "field") return wrongStartsIn(rootIndexed(fieldDefault(entity.field))?.index, entity.field);
    return entity?.kind === "global" ? wrongStartsIn(rootIndexed(entity.initializer())?.index, entity) : [];
  });
}

/** A template is looked at with unknown arguments, and then with those that the unit gives it. */
function inItem(item: Item, unit: TranslationUnit): WrongStart[] {
  const functions = functionsIn(item, unit);
  const structs = new Set(functions.flatMap(({ scope }) => scope.struct ?? []));
  // Finding instances is slow, and only a limit of the template's own type can differ between them.
  const mayDiffer = item.isTemplate && functions.length > 0 && item.mentions(LIMITS) && item.mentions(LEAST);
  const made = mayDiffer ? instancesMadeOf(item, unit) : [];
  const found = [
    ...functions.flatMap(inFunction),
    ...[...structs].filter(({ scope }) => scope.position.item === item).flatMap(inDataMembers),
    ...made.flatMap((it) =>
      "kind" in it ? [...inDataMembers(it), ...methodsOf(it).flatMap(inFunction)] : inFunction(it),
    ),
  ];
  return [...new Map(found.map((it) => [it.start, it])).values()];
}

/** The names through which the smallest value can reach code: the library's, and constants that are made from them. */
function startWords(unit: TranslationUnit): ReadonlySet<string> {
  const constants = unit.items.filter((item) => item.kind === "other" && item.mentions(SOURCES));
  return new Set([...SOURCES, ...constants.flatMap(({ names }) => names)]);
}

export const wrongStarts: Analysis<readonly WrongStart[]> = defineAnalysis({
  name: "metal/wrong-starts",
  language: "metal",
  compute(context) {
    const wordsOf = memoize(startWords);
    return context
      .get(checkedItems)
      .flatMap(({ item, view: { unit } }) => (item.mentions(wordsOf(unit)) ? inItem(item, unit) : []));
  },
});
