// The range of values that an expression can have, from the writes that reach it and the conditions around it.

import {
  constantOf,
  genericInstance,
  isConstexpr,
  isInteger,
  type LocalVariable,
  type Type,
  type TypedBinary,
  type TypedConstant,
  type TypedExpression,
  type TypedGlobal,
  withoutImplicit,
  withoutReference,
} from "../../sema/index.js";
import {
  type BodyIndex,
  contains,
  enclosing,
  indexOf,
  indexOfFunction,
  is,
  type Located,
  type LocatedExpression,
} from "../body-index.js";
import { isComparison } from "../comparisons.js";
import { returnedValuesIn } from "../control.js";
import { argumentsOf, calleesOf, libraryFunctionAt, ownerOf, rootOf } from "../expressions.js";
import { reachingWrites, repeatingLoop, type Write, writesOf } from "../reaching-writes.js";
import { callSitesOf } from "../users.js";
import { type Guard, guardsAt } from "./guards.js";
import {
  absolute,
  between,
  combine,
  FROM_HOST,
  FROM_INDEX,
  type Interval,
  magnitude,
  marked,
  negated,
  Origin,
  unbounded,
  union,
  within,
} from "./intervals.js";
import { inputRange, libraryRange } from "./library-ranges.js";

/** Past these a value is unknown, which keeps the work linear and the stack short. */
const MOST_USES = 400;
const MOST_WRITES = 64;
const MOST_DEPTH = 120;

const UNKNOWN = unbounded(Origin.Unknown);
/** A compile-time constant that rests on a template's arguments is taken for the side of a tile. */
const TILE = between(1, 128);
/** The size of a type that is not known. */
const SOME_SIZE = between(1, 16);

export const integerSize = (type: Type): number | undefined => (isInteger(type) ? type.size : undefined);

const unionOf = ([first, ...others]: readonly Interval[]): Interval => (first ? others.reduce(union, first) : UNKNOWN);

const exactly = (value: number | undefined): Interval | undefined =>
  value === undefined ? undefined : between(value, value);

// Variables.

function parameterRange(parameter: LocalVariable, index: BodyIndex): Interval {
  const { type, declaration, owner } = parameter;
  const isBuffer = type.kind === "reference" && (type.space === "constant" || type.space === "device");
  const supplied = isBuffer ? unbounded(Origin.Input) : inputRange(declaration.attributes);
  // A lambda's callers are not looked for.
  if (supplied || !owner || index.declarationOf(parameter)) return supplied ?? UNKNOWN;
  // A framework hands it colours and places on the screen.
  if (owner.declaration.attributes.some(({ name }) => name === "stitchable")) return UNKNOWN;
  const passed = callSitesOf(owner)
    .map(argumentsOf)
    .flatMap((given) => (given.length <= owner.parameters.length && given[parameter.index]) || []);
  return passed.length > 0 ? unionOf(passed.map(rangeOf)) : unbounded(Origin.Argument);
}

function initialRange(variable: LocalVariable, index: BodyIndex): Interval[] {
  const { initializer, declaration, type } = variable;
  if (!("kind" in declaration)) return [parameterRange(variable, index)];
  if (!initializer) return [];
  const isTile = isConstexpr(declaration) && isInteger(type);
  const own = isTile ? undefined : index.initializerOf(variable);
  return [own ? rangeOf(own) : (exactly(constantOf(initializer)) ?? (isTile ? TILE : UNKNOWN))];
}

function writtenRange({ at }: Write, variable: LocalVariable, use: Located): Interval {
  const { node, index } = at;
  if (node.kind !== "assign" && node.kind !== "update") return UNKNOWN;
  // When a lambda runs is not followed, so it may have replaced any value that seems to reach the use.
  const lambda = enclosing(at, "function");
  if (lambda && !contains(lambda, use)) return UNKNOWN;
  const operand = node.kind === "assign" ? rangeOf(index.at(node.value)) : between(1, 1);
  const operator = node.kind === "assign" ? node.operator : node.operator === "++" ? "+" : "-";
  if (!operator) return operand;
  const isWhole = isInteger(withoutReference(variable.type));
  if (repeatingLoop(at, variable)) {
    // A counter only moves away from where it started: up without limit, or down to zero.
    if (operator === "+" && (isWhole || operand.low >= 0)) return between(0, Infinity, operand.origins);
    if (isWhole && (operator === "-" || operator === "/" || operator === ">>")) return between(0, 0);
  }
  return combine(operator, rangeOf(index.at(node.kind === "assign" ? node.target : node.operand)), operand, isWhole);
}

function guarded(range: Interval, { operator, limit, isOfMagnitude }: Guard): Interval {
  if (operator === "!=") return range;
  const bound = rangeOf(limit);
  const most = operator[0] === ">" ? Infinity : bound.high;
  const least = isOfMagnitude ? -most : operator[0] === "<" ? -Infinity : bound.low;
  const [low, high] = [Math.max(range.low, least), Math.min(range.high, most)];
  const isUpTo = operator[0] === "<" && magnitude(bound) > magnitude(TILE);
  const origins = isUpTo ? bound.origins | (bound.high === Infinity ? Origin.Limited : 0) : 0;
  return low <= high ? between(low, high, range.origins | origins) : range;
}

/** A loop's step is written after its condition, and runs before it. */
function isStepOf(guard: Located, order: number): boolean {
  let loop = guard.parent;
  while (is(loop, "binary")) loop = loop.parent;
  return is(loop, "loop") && order < loop.index.at(loop.node.body).order;
}

/** What a variable, or any part of it, can hold at one of its uses. */
function variableRange(use: Located, variable: LocalVariable): Interval {
  const { index } = use;
  if (writesOf(variable, index).length > MOST_WRITES) return UNKNOWN;
  const { writes, isInitial } = reachingWrites(use, variable);
  const guards = index.usesOf(variable).length > MOST_USES ? [] : guardsAt(use, variable);
  // A guard says nothing of a write that comes between it and the use.
  const since = (order: number, range: Interval): Interval =>
    guards.filter(({ at }) => order < at.order || order > use.order || isStepOf(at, order)).reduce(guarded, range);
  return unionOf([
    ...(isInitial ? initialRange(variable, index) : []).map((range) => since(0, range)),
    ...writes.map((write) => since(write.at.order, writtenRange(write, variable, use))),
  ]);
}

// Expressions.

function constantRange({ value, name, type }: TypedConstant): Interval {
  return exactly(value) ?? (name ? TILE : isInteger(type) ? SOME_SIZE : UNKNOWN);
}

function globalRange(node: TypedGlobal): Interval {
  const { attributes, specifiers } = node.variable.declaration;
  const known = node.type.kind === "scalar" ? exactly(constantOf(node)) : undefined;
  const initializer = known ? undefined : node.variable.initializer();
  if (!initializer) return known ?? inputRange(attributes) ?? UNKNOWN;
  return specifiers.includes("constexpr") && isInteger(node.type)
    ? TILE
    : rangeOf(indexOf(initializer).at(initializer));
}

/** False for a member of one struct, such as `settings->size`. */
function isElement(node: TypedExpression): boolean {
  const owner = ownerOf(node);
  if (node.kind === "field")
    return owner?.kind === "element"
      ? constantOf(owner.index) === undefined
      : owner?.kind === "field" && isElement(owner);
  return owner !== undefined && (node.kind !== "swizzle" || isElement(owner));
}

/** An element, a member or what a pointer points to. */
function partRange(part: LocatedExpression): Interval {
  const root = rootOf(part);
  const space = part.node.lvalue?.space;
  if (space === "device" || space === "threadgroup")
    return unbounded(Origin.Input | (isElement(part.node) ? Origin.Data : 0));
  if (space === "constant" && root.node.kind === "local") return unbounded(Origin.Input);
  const { kind } = root.node.type;
  return kind === "struct" || kind === "pointer" ? UNKNOWN : rangeOf(root);
}

function factorsOf(given: TypedExpression): TypedExpression[] {
  const node = withoutImplicit(given);
  return node.kind === "binary" && node.operator === "*" ? [...factorsOf(node.left), ...factorsOf(node.right)] : [node];
}

const isStrided = (position: LocatedExpression, stride: LocatedExpression): boolean =>
  stride.node.kind !== "binary" &&
  (rangeOf(position).origins & FROM_INDEX) !== 0 &&
  (rangeOf(stride).origins & FROM_HOST) !== 0;

function productRange(node: TypedBinary, index: BodyIndex, range: Interval): Interval {
  const variables = factorsOf(node).map((factor) => (factor.kind === "local" ? factor.variable : undefined));
  const isPower = variables.some((variable, at) => variable && variables.indexOf(variable) < at);
  const [left, right] = [index.at(node.left), index.at(node.right)];
  const isWide = integerSize(node.type) === 8 && (isStrided(left, right) || isStrided(right, left));
  const signed = isPower && variables.length === 2 ? absolute(range) : range;
  return marked(signed, (isPower ? Origin.Power : 0) | (isWide ? Origin.WideProduct : 0));
}

function binaryRange(node: TypedBinary, index: BodyIndex): Interval {
  const { operator } = node;
  if (isComparison(operator) || operator === "&&" || operator === "||") return between(0, 1);
  const divisor = index.at(node.right);
  const right = rangeOf(divisor);
  if (operator === ",") return right;
  const range = combine(operator, rangeOf(index.at(node.left)), right, isInteger(node.type));
  if (operator === "*") return productRange(node, index, range);
  // As in `x / (1 + abs(x))`, a computed divisor may grow with what it divides.
  const isComputed = is(divisor, "binary") || argumentsOf(divisor).length > 0;
  return operator === "/" && magnitude(right) === Infinity && isComputed ? marked(range, Origin.Limited) : range;
}

function callRange(call: LocatedExpression): Interval {
  const library = libraryFunctionAt(call);
  if (library) return libraryRange(library.name, argumentsOf(call).map(rangeOf));
  const [callee, other] = calleesOf(call);
  if (callee?.declaration.role === "constructor") return unionOf(argumentsOf(call).map(rangeOf));
  // A lambda's variables may be those of the function around it.
  const index = callee && !other && !callee.scope.function ? indexOfFunction(genericInstance(callee)) : undefined;
  return unionOf(index ? returnedValuesIn(index).map(rangeOf) : []);
}

function computeRange(located: LocatedExpression): Interval {
  const { node, index } = located;
  const of = (part: TypedExpression): Interval => rangeOf(index.at(part));
  if (ownerOf(node)) return partRange(located);
  switch (node.kind) {
    case "constant":
      return constantRange(node);
    case "local":
      return variableRange(located, node.variable);
    case "global":
      return globalRange(node);
    case "unary":
      if (node.operator === "-") return negated(of(node.operand));
      return node.operator === "+" ? of(node.operand) : node.operator === "!" ? between(0, 1) : UNKNOWN;
    case "binary":
      return binaryRange(node, index);
    case "conditional":
      return union(of(node.whenTrue), of(node.whenFalse));
    case "call":
    case "library-call":
    case "unresolved":
      return callRange(located);
    case "convert":
    case "update":
      return of(node.operand);
    case "aggregate": {
      const parts = node.elements.flatMap((part) => (part ? of(part) : []));
      return parts.length === 0 ? between(0, 0) : unionOf(parts);
    }
    case "assign":
      return node.operator ? UNKNOWN : of(node.value);
    default:
      return UNKNOWN;
  }
}

const ranges = new WeakMap<Located, Interval>();
let depth = 0;

/** A value that depends on itself, round a loop, has no bound; one at the end of a very long chain is unknown. */
export function rangeOf(located: LocatedExpression): Interval {
  const known = ranges.get(located);
  if (known || depth >= MOST_DEPTH) return known ?? UNKNOWN;
  ranges.set(located, unbounded(0));
  depth++;
  try {
    const range = within(located.node.type, computeRange(located));
    ranges.set(located, range);
    return range;
  } finally {
    depth--;
  }
}
