// Calls into Metal's standard library. Integer functions are computed; the rest give data.

import { type Span, textOf } from "../../../core/source.js";
import { functionConstantKey } from "../kernels/value-keys.js";
import {
  FOLDING_FUNCTIONS,
  isReadOnly,
  Operator,
  SCALARS,
  type TypedConstant,
  type TypedLibraryCall,
  UNARY_FUNCTIONS,
  withoutImplicit,
} from "../sema/index.js";
import { effectOf, factsOf, libraryDeclarations } from "../stdlib/index.js";
import { binary, convertNumber, isConstant, isTrue, mapNumber, ONE, ZERO } from "./arithmetic.js";
import { callAtomic } from "./atomics.js";
import { callCollective } from "./collectives.js";
import { columnOf } from "./lane-arithmetic.js";
import { hashText } from "./lanes.js";
import type { Machine } from "./machine.js";
import { choiceBy, mergeValues } from "./merging.js";
import { componentsOf, convert, operate, toNumber } from "./operations.js";
import { forget, load } from "./places.js";
import { callMatrixFunction } from "./simd-matrices.js";
import { callUnseen, sharedRegionsIn } from "./unseen.js";
import {
  aggregate,
  exact,
  integer,
  isPlace,
  marked,
  NOTHING,
  type Num,
  opaque,
  provenanceOfAll,
  type Result,
  Taint,
  unknown,
  type Value,
} from "./values.js";

export function valueOfConstant({ type, value, name }: TypedConstant): Value {
  if (value === undefined) return opaque(marked(NOTHING, 0, hashText(name)), type);
  if (type === SCALARS.int || type.kind !== "scalar") return integer(value);
  // `INFINITY` and its kin stand for data that has not come yet, and arithmetic on lanes cannot hold them.
  const isPlaceholder = type.isFloat && name !== "" && libraryDeclarations("", name).length > 0;
  return isPlaceholder ? unknown(type, marked(NOTHING, Taint.Data, hashText(name))) : exact(type, value);
}

/** The operators that the library defines for its sets of flags. */
const FLAG_OPERATORS = new Map([
  ["operator|", [Operator.Or]],
  ["operator&", [Operator.And]],
]);

function fold(
  machine: Machine,
  operators: readonly Operator[],
  [first, ...rest]: readonly Value[],
  { type, span }: TypedLibraryCall,
): Value | undefined {
  if (!first || rest.length !== operators.length) return undefined;
  const step = (sum: Value, value: Value, index: number): Value =>
    operate(machine, operators[index] ?? Operator.Add, sum, value, type, span);
  return convert(machine, rest.reduce(step, first), type, span);
}

function select(machine: Machine, [whenFalse, whenTrue, test]: readonly Value[], at: Span): Value | undefined {
  if (!whenFalse || !whenTrue || !test) return undefined;
  const { type } = test;
  if (type.kind === "vector") {
    const columns = [whenFalse, whenTrue, test].map((value) => componentsOf(machine, value, type.length, at));
    const parts = Array.from({ length: type.length }, (_, index) =>
      select(
        machine,
        columns.map((column) => column[index] ?? ZERO),
        at,
      ),
    );
    return whenTrue.type.kind === "vector" ? aggregate(whenTrue.type, parts) : undefined;
  }
  const condition = isTrue(toNumber(test));
  const chosen = isConstant(condition) ? (condition.value ? whenTrue : whenFalse) : undefined;
  if (chosen) return chosen.kind === "number" ? chosen.tainted(condition.taint) : chosen;
  return mergeValues(
    whenTrue,
    whenFalse,
    condition.lanes && !condition.fuzz ? choiceBy(columnOf(condition, machine.size), condition.taint) : condition,
  );
}

function extractBits([value, offset, count]: readonly Value[]): Num | undefined {
  if (value?.kind !== "number" || offset?.kind !== "number" || count?.kind !== "number") return undefined;
  const mask = binary(Operator.Subtract, binary(Operator.ShiftLeft, ONE, count), ONE);
  return convertNumber(binary(Operator.And, binary(Operator.ShiftRight, value, offset), mask), value.type);
}

function computed(machine: Machine, call: TypedLibraryCall, values: readonly Value[]): Value | undefined {
  const { name, span: at } = call;
  const [first] = values;
  const operators = FOLDING_FUNCTIONS.get(name) ?? FLAG_OPERATORS.get(name);
  if (operators) return fold(machine, operators, values, call);
  const unary = UNARY_FUNCTIONS.get(name);
  if (unary && first?.kind === "number")
    return mapNumber(first, hashText(name), (value) => unary(value, first.type.size * 8));
  if (name === "select") return select(machine, values, at);
  if (name === "extract_bits") return extractBits(values);
  if ((name !== "all" && name !== "any") || !first) return undefined;
  const length = first.type.kind === "vector" ? first.type.length : 1;
  return componentsOf(machine, first, length, at)
    .map((part) => isTrue(toNumber(part)))
    .reduce((sum, part) => binary(name === "all" ? Operator.Both : Operator.Either, sum, part));
}

/** A maximum of one's own value and of shared data is the same for all, where the shared data covers everyone's own. */
const mayConverge = (values: readonly Value[]): readonly Value[] =>
  values.map((value) =>
    value.kind === "number" && value.fuzz && !value.inputs && value.taint & Taint.Shared
      ? value.tainted(Taint.Exchanged)
      : value,
  );

const IDENTITIES: ReadonlySet<string> = new Set(["move", "forward", "as_const", "make_uniform"]);

const EXTREMES: ReadonlySet<string> = new Set(["min", "max", "fmin", "fmax"]);

/** Whether all that the function does is described, so that it leaves its arguments' memory alone. */
function isDescribed({ callee, object }: TypedLibraryCall, operands: readonly Result[]): boolean {
  const type = object?.type ?? callee?.memberOf;
  const isOpen = type?.kind === "struct" ? factsOf(type.declaration)?.isOpen : type?.kind === "array";
  const takesShared = operands.some(
    (operand) =>
      operand.type.kind !== "scalar" && operand.type.kind !== "vector" && sharedRegionsIn(operand).length > 0,
  );
  return !isOpen && !(type && takesShared) && !(callee && factsOf(callee.declaration)?.isOpen);
}

/** A method of a texture, an array or another of the library's classes. */
function callMethod(machine: Machine, call: TypedLibraryCall, object: Result, operands: readonly Result[]): Result {
  const { name, span: at } = call;
  const { type } = object;
  if (type.kind === "array" && name === "size" && type.length !== undefined) return exact(SCALARS.ulong, type.length);
  if (type.kind === "array" && name === "data" && isPlace(object)) {
    return load(machine, { ...object, type: { ...type, isClass: false } }, at);
  }
  if (!isDescribed(call, operands)) return callUnseen(machine, name, [object, ...operands], at, false, call.type);
  const values = [object, ...operands].map((operand) => load(machine, operand, at));
  const from = marked(provenanceOfAll(values), Taint.Data, hashText(name));
  // A texture's size is the host's choice, like an argument.
  const isSize = name.startsWith("get_") && call.type === SCALARS.uint && !from.inputs;
  const guessed = isSize && machine.guess({ key: `${name} ${from.id}`, at, type: SCALARS.uint });
  return guessed || unknown(call.type, from);
}

/** The host's choice, and at first "no": the kernel's own fallback is a better value than a guess. */
function isConstantSet(machine: Machine, { arguments: [constant], span: at }: TypedLibraryCall): Num | undefined {
  const named = constant && withoutImplicit(constant);
  const name = named?.kind === "global" ? named.variable.declaration.name : named ? textOf(named.span) : "";
  if (machine.observer.given?.(functionConstantKey(name)) !== undefined) return exact(SCALARS.bool, 1);
  return machine.guess({ key: `defined ${name}`, at, type: SCALARS.bool }, 0);
}

export function callLibrary(
  machine: Machine,
  call: TypedLibraryCall,
  object: Result | undefined,
  operands: readonly Result[],
): Result {
  if (object) return callMethod(machine, call, object, operands);
  const { name, type, span, callee } = call;
  const effect = effectOf(name);
  if (effect?.kind === "simd-matrix") return callMatrixFunction(machine, effect, operands, call);
  const isSet = name === "is_function_constant_defined" && isConstantSet(machine, call);
  if (isSet) return isSet;
  if (IDENTITIES.has(name) && operands[0]) return operands[0];
  if (!effect && !isDescribed(call, operands)) return callUnseen(machine, name, operands, span, false, type);
  const loaded = operands.map((operand, index) => load(machine, operand, call.arguments[index]?.span ?? span));
  if (effect)
    return effect.kind === "atomic"
      ? callAtomic(machine, effect, loaded, call)
      : callCollective(machine, effect, loaded, call);
  const values = EXTREMES.has(name) ? mayConverge(loaded) : loaded;
  const known = computed(machine, call, values);
  if (known) return known;
  const from = provenanceOfAll(values);
  // An integer that follows from known ones is no data: the analysis just does not compute it.
  const isUncomputed = !(from.taint & Taint.Data) && !(type.kind === "scalar" && type.isFloat);
  const result = marked(from, isUncomputed ? Taint.Opaque : Taint.Data, hashText(name));
  for (const [index, { type: wanted }] of callee?.parameters.entries() ?? []) {
    const output = operands[index];
    if (wanted.kind === "reference" && !isReadOnly(wanted) && output?.kind === "local")
      forget(machine, output, result, span);
  }
  return unknown(type, result);
}
