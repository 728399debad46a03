// Runs a typed body for all threads at once. Expressions, statements and calls all lead back to each other, so they
// stand together here; what they do to values, memory and masks is in the other files, which never call back.
import type { Span } from "../../../core/source.js";
import {
  type Body,
  bodyOf,
  constantOf,
  type Field,
  type FunctionInstance,
  fieldDefault,
  type GlobalVariable,
  isVariadic,
  isWritableReference,
  LIST,
  type LocalVariable,
  OPERATORS,
  Operator,
  SCALARS,
  type StructType,
  type Type,
  type TypedAggregate,
  type TypedAssignment,
  type TypedBinary,
  type TypedCall,
  type TypedConditional,
  type TypedConversion,
  type TypedElement,
  type TypedExpression,
  type TypedIf,
  type TypedLocal,
  type TypedLoop,
  type TypedRangeLoop,
  type TypedReturn,
  type TypedStatement,
  type TypedSwitch,
  type TypedSwizzle,
  type TypedUnary,
  type TypedUnresolved,
  type TypedUpdate,
  UNKNOWN,
  VOID,
  withinConstant,
} from "../sema/index.js";
import { binary, binaryIn, convertNumber, isConstant, ONE, ZERO } from "./arithmetic.js";
import { choiceOf, controlOf, divide, doubtJump, reportBranch, runFork, settle } from "./branching.js";
import { asStoredIn, settleField } from "./fields.js";
import { noteAssignment, noteBitField, noteBranch } from "./induction.js";
import { endsInJump, Jump, jumpsOutOf } from "./jumps.js";
import { hashText } from "./lanes.js";
import { callLibrary, valueOfConstant } from "./library.js";
import { LoopProgress } from "./loop-progress.js";
import { type Frame, type JumpTarget, type Machine, placeOf } from "./machine.js";
import { type Mask, NOBODY } from "./mask.js";
import { choiceBy, mergeValues } from "./merging.js";
import {
  arrayOf,
  bind,
  closureOf,
  eitherPlace,
  fieldOf,
  holding,
  inPlace,
  suppliedValue,
  threadgroupVariable,
  vectorOf,
} from "./objects.js";
import { componentsOf, convert, operate, reinterpret, toNumber } from "./operations.js";
import { addressOf, dereference, load, MAX_TRACKED_PARTS, offsetPlace, partOfPlace, store } from "./places.js";
import { runOrSkipCall, runOrSkipLoop } from "./shortcuts.js";
import { callUnresolved, callUnseen, callWithoutBody, runUnseen, unknownMember } from "./unseen.js";
import { unsettled, unsettleWrites } from "./unsettled.js";
import { dropUnusedCells } from "./unused-arguments.js";
import {
  aggregate,
  combine,
  exact,
  integer,
  isPlace,
  marked,
  NOTHING,
  type Num,
  opaque,
  type Place,
  provenanceOf,
  provenanceOfAll,
  type Result,
  Taint,
  UNCERTAIN,
  unknown,
  type Value,
} from "./values.js";

const MAX_CALL_DEPTH = 40;
/** A loop of unknown length runs this often, so that its tail meets its head. */
const UNKNOWN_PASSES = 2;

// Expressions.

/** An expression's value, or the place that it names. */
function evaluate(machine: Machine, expression: TypedExpression): Result {
  machine.steps++;
  switch (expression.kind) {
    case "local":
      return placeOf(machine.frame, expression.variable) ?? outOfReach(expression);
    case "constant":
      return valueOfConstant(expression);
    case "binary":
      return evaluateBinary(machine, expression);
    case "element":
      return evaluateElement(machine, expression);
    case "convert":
      return evaluateConversion(machine, expression);
    case "field":
      return fieldOf(machine, evaluate(machine, expression.object), expression.field, expression.span);
    case "swizzle":
      return evaluateSwizzle(machine, expression);
    case "self":
      // It is mostly implied, and steps are counted by what is written.
      machine.steps--;
      return machine.frame.self ?? opaque(NOTHING, expression.type);
    case "global":
      return globalPlace(machine, expression.variable);
    case "call":
      return evaluateCall(machine, expression);
    case "library-call": {
      const object = expression.object && evaluate(machine, expression.object);
      return callLibrary(machine, expression, object, evaluateAll(machine, expression.arguments));
    }
    case "assign":
      return evaluateAssignment(machine, expression);
    case "update":
      return evaluateUpdate(machine, expression);
    case "unary":
      return evaluateUnary(machine, expression);
    case "conditional":
      return evaluateConditional(machine, expression);
    case "aggregate":
      return evaluateAggregate(machine, expression);
    case "function":
      return closureOf(machine, expression.type, expression.span);
    case "unresolved":
      return evaluateUnresolved(machine, expression);
  }
}

const evaluateAll = (machine: Machine, expressions: readonly TypedExpression[]): Result[] =>
  expressions.map((expression) => evaluate(machine, expression));

function evaluateValue(machine: Machine, expression: TypedExpression): Value {
  const result = evaluate(machine, expression);
  return result.kind === "number" ? result : load(machine, result, expression.span);
}

const evaluateNumber = (machine: Machine, expression: TypedExpression): Num =>
  toNumber(evaluateValue(machine, expression));

/** A variable of a function that is not running, as a local struct's method may name a constant around it. */
function outOfReach(expression: TypedLocal): Value {
  const { type } = expression;
  const value = constantOf(expression);
  return value !== undefined && type.kind === "scalar" ? exact(type, value) : opaque(NOTHING, type);
}

function evaluateBinary(machine: Machine, expression: TypedBinary): Result {
  const { operator, within } = expression;
  if (operator === ",") {
    evaluate(machine, expression.left);
    return evaluate(machine, expression.right);
  }
  if (operator === "&&" || operator === "||") return evaluateLogical(machine, expression, OPERATORS[operator]);
  const left = evaluateValue(machine, expression.left);
  const right = evaluateValue(machine, expression.right);
  if (left.kind === "number" && right.kind === "number" && within.kind === "scalar") {
    return binaryIn(OPERATORS[operator], within, left, right);
  }
  return operate(machine, OPERATORS[operator], left, right, expression.type, expression.span);
}

function evaluateLogical(machine: Machine, expression: TypedBinary, operator: Operator): Value {
  const { left, right, span, type } = expression;
  const first = evaluateValue(machine, left);
  if (type.kind === "vector") return operate(machine, operator, first, evaluateValue(machine, right), type, span);
  const goesOnIf = operator === Operator.Both;
  const condition = settle(machine, toNumber(first), left.span, goesOnIf);
  if (isConstant(condition) && Boolean(condition.value) !== goesOnIf && !condition.term) return condition;
  let second: Num | undefined;
  const goOn = (): void => {
    second = settle(machine, evaluateNumber(machine, right), right.span, goesOnIf);
  };
  const stop = (): void => {};
  runFork(machine, {
    node: expression.syntax,
    test: left,
    arms: goesOnIf ? [right, undefined] : [undefined, right],
    condition,
    whenTrue: goesOnIf ? goOn : stop,
    whenFalse: goesOnIf ? stop : goOn,
  });
  return second ? binary(operator, condition, second) : condition;
}

function evaluateUnary(machine: Machine, { operator, operand, type, span }: TypedUnary): Result {
  if (operator === "&") {
    const object = evaluateTarget(machine, operand);
    return isPlace(object) ? addressOf(object) : opaque(provenanceOf(object));
  }
  const value = evaluateValue(machine, operand);
  if (operator === "*") return dereference(machine, value, span);
  if (operator === "!") return operate(machine, Operator.Equal, value, ZERO, type, span);
  if (operator === "~") return operate(machine, Operator.Xor, value, integer(-1), type, span);
  return operator === "-" ? operate(machine, Operator.Subtract, ZERO, value, type, span) : value;
}

/** Evaluates each arm of `?:` for its own threads. Gives the two results, and the threads that took the first. */
function evaluateArms(
  machine: Machine,
  { syntax: node, condition: test, whenTrue, whenFalse }: TypedConditional,
  condition: Num,
  evaluateArm: (arm: TypedExpression) => Result,
): readonly [Result | undefined, Result | undefined, Mask] {
  const arms = [whenTrue, whenFalse] as const;
  const results: (Result | undefined)[] = [];
  const take = (arm: 0 | 1) => (): void => {
    results[arm] = evaluateArm(arms[arm]);
  };
  const takers = runFork(machine, { node, test, arms, condition, whenTrue: take(0), whenFalse: take(1) });
  return [results[0], results[1], takers];
}

function evaluateConditional(machine: Machine, expression: TypedConditional): Result {
  const condition = settle(machine, evaluateNumber(machine, expression.condition), expression.condition.span);
  const taint = condition.taint & (UNCERTAIN | Taint.Mutable | Taint.Unsettled);
  if (isConstant(condition) && taint === 0)
    return evaluate(machine, condition.value ? expression.whenTrue : expression.whenFalse);
  const [first, second, takers] = evaluateArms(machine, expression, condition, (arm) => {
    const result = evaluate(machine, arm);
    // An array or struct that all threads choose stays a place; all else is read while only its threads are active.
    const staysPlace = isConstant(condition) && (result.type.kind === "array" || result.type.kind === "struct");
    return staysPlace ? result : load(machine, result, arm.span);
  });
  if (!first || !second || isPlace(first) || isPlace(second)) {
    const only = first ?? second ?? opaque(condition);
    return only.kind === "number" ? only.tainted(taint) : only;
  }
  return mergeValues(first, second, condition.fuzz ? condition : choiceBy(takers.flags, taint)) ?? first;
}

/** As `evaluate`, for an object that may be written: `=`, `++` and `?:` then give a place, and do not read it. */
function evaluateTarget(machine: Machine, expression: TypedExpression): Result {
  if (expression.kind === "assign") return evaluateAssignment(machine, expression, true);
  if (expression.kind === "update") return evaluateUpdate(machine, expression, true);
  if (expression.kind !== "conditional" || !expression.lvalue) return evaluate(machine, expression);
  const condition = settle(machine, evaluateNumber(machine, expression.condition), expression.condition.span);
  const [first, second, takers] = evaluateArms(machine, expression, condition, (arm) => evaluateTarget(machine, arm));
  if (!first || !second) return first ?? second ?? opaque(condition);
  const choice = condition.fuzz ? condition : choiceBy(takers.flags, condition.taint & UNCERTAIN);
  return eitherPlace(machine, first, second, choice, expression.span);
}

/** What something of this type is started from. */
const evaluateFor = (machine: Machine, type: Type | undefined, expression: TypedExpression): Result =>
  isWritableReference(type) ? evaluateTarget(machine, expression) : evaluate(machine, expression);

function evaluateConversion(machine: Machine, { operand, type, lvalue, span, isImplicit }: TypedConversion): Result {
  if (isImplicit) machine.steps--;
  const result = evaluate(machine, operand);
  if (type === VOID) return unknown(VOID, NOTHING);
  if (!lvalue) return convert(machine, load(machine, result, operand.span), type, span);
  const view = isPlace(result) ? reinterpret(machine, result, type, span) : provenanceOf(result);
  return "slot" in view || "region" in view ? view : unknown(type, view);
}

const hasElements = ({ kind }: Type): boolean => kind === "array" || kind === "vector" || kind === "matrix";

function evaluateElement(machine: Machine, expression: TypedElement): Result {
  const { span } = expression;
  const object = evaluate(machine, expression.object);
  const pointer = hasElements(object.type) ? undefined : load(machine, object, expression.object.span);
  const number = evaluateNumber(machine, expression.index);
  const index = number.type.isFloat ? convertNumber(number, SCALARS.int) : number;
  if (!pointer) return partOfPlace(inPlace(machine, object), index, span);
  if (pointer.kind === "pointer") return offsetPlace(pointer.place, index, span);
  return dereference(machine, unknown(pointer.type, combine(provenanceOf(pointer), index)), span);
}

function evaluateSwizzle(machine: Machine, { object, components, type, span }: TypedSwizzle): Result {
  const vector = inPlace(machine, evaluate(machine, object), object.type);
  if (components.length === 1) return partOfPlace(vector, integer(components[0] as number));
  return aggregate(
    type,
    components.map((component) => load(machine, partOfPlace(vector, integer(component)), span)),
  );
}

function assign(machine: Machine, target: Result, operator: Operator | undefined, operand: Value, at: Span): Value {
  const isCompound = operator !== undefined;
  const computed = isCompound
    ? operate(machine, operator, load(machine, target, at), operand, target.type, at)
    : operand;
  const value = convert(machine, computed, target.type, at);
  store(machine, target, value, at, isCompound ? provenanceOf(operand) : undefined);
  return value;
}

/** What a target holds once it has been given `value`: a bit-field keeps less. */
function keptBy(machine: Machine, target: TypedExpression, object: Result, value: Value): Value {
  if (target.kind !== "field" || !target.field.declaration.bitWidth) return value;
  noteBitField(machine, object);
  return asStoredIn(target.field, value);
}

function evaluateAssignment(machine: Machine, expression: TypedAssignment, wantsPlace = false): Result {
  const { target } = expression;
  const operator = expression.operator && OPERATORS[expression.operator];
  const operand = evaluateValue(machine, expression.value);
  if (target.kind !== "swizzle" || target.components.length === 1) {
    const object = evaluateTarget(machine, target);
    const value = keptBy(machine, target, object, assign(machine, object, operator, operand, target.span));
    noteAssignment(machine, expression, object, value);
    return wantsPlace ? object : value;
  }
  const object = inPlace(machine, evaluate(machine, target.object), target.object.type);
  const vector = convert(machine, operand, target.type, expression.span);
  for (const [index, part] of componentsOf(machine, vector, target.components.length, expression.span).entries()) {
    assign(machine, partOfPlace(object, integer(target.components[index] ?? 0)), operator, part, target.span);
  }
  noteAssignment(machine, expression, object, vector);
  return vector;
}

function evaluateUpdate(machine: Machine, { operand, operator, prefix }: TypedUpdate, wantsPlace = false): Result {
  const target = evaluateTarget(machine, operand);
  const at = operand.span;
  const old = load(machine, target, at);
  const stepped = operate(machine, operator === "++" ? Operator.Add : Operator.Subtract, old, ONE, target.type, at);
  const value = keptBy(machine, operand, target, convert(machine, stepped, target.type, at));
  store(machine, target, value, at, ONE);
  return prefix ? (wantsPlace ? target : value) : old;
}

function evaluateUnresolved(machine: Machine, expression: TypedUnresolved): Result {
  const { form, name, span, type } = expression;
  const operands = evaluateAll(machine, expression.operands);
  const [object] = operands;
  if (form === "name") return opaque(marked(NOTHING, 0, hashText(name)));
  if (form === "member" && object) return unknownMember(machine, object, name, span);
  if (form !== "other") return callUnresolved(machine, expression, operands);
  return opaque(provenanceOfAll(operands.map((operand) => load(machine, operand, span))), type);
}

// Objects.

/** The value that a field, an element or a function's result of this type takes from an expression. */
function valueFor(machine: Machine, type: Type, expression: TypedExpression): Value {
  const { span } = expression;
  if (type.kind !== "reference") return convert(machine, evaluateValue(machine, expression), type, span);
  return { ...addressOf(bind(machine, type, evaluateFor(machine, type, expression), span)), type };
}

function defaultOf(machine: Machine, self: Place, field: Field): Value | undefined {
  const initializer = fieldDefault(field);
  if (!initializer || machine.callDepth >= MAX_CALL_DEPTH) return undefined;
  machine.callDepth++;
  const value = machine.within(machine.newFrame(undefined, self), () => valueFor(machine, field.type, initializer));
  machine.callDepth--;
  return value;
}

function fillStruct(machine: Machine, type: StructType, elements: TypedAggregate["elements"]): Value {
  const self = machine.newVariable(type, aggregate(type, []));
  const parts: (Value | undefined)[] = [];
  for (const field of type.fields()) {
    const element = elements[field.index];
    const value = element ? valueFor(machine, field.type, element) : defaultOf(machine, self, field);
    // Another member of its union may have set it.
    parts[field.index] = value ?? parts[field.index];
    if (value) settleField(type, parts, field);
    self.slot.value = aggregate(type, [...parts]);
  }
  return self.slot.value ?? aggregate(type, parts);
}

function evaluateAggregate(machine: Machine, { type, elements, span }: TypedAggregate): Value {
  machine.step();
  if (type.kind === "struct") return fillStruct(machine, type, elements);
  const of = type.kind === "array" ? type.of : UNKNOWN;
  const values = elements.filter((element) => element !== undefined).map((element) => valueFor(machine, of, element));
  if (type.kind === "array") return arrayOf(type, values);
  if (type.kind === "vector") return vectorOf(machine, type, values, span);
  if (type === LIST) return aggregate(LIST, values);
  for (const value of values) {
    if (value.kind === "pointer" && value.place.kind === "memory") machine.observer.lose(value.place.region);
  }
  const from = provenanceOfAll(values);
  return type.isDependent ? opaque(from, type) : unknown(type, marked(from, Taint.Data));
}

/** Starts each field as the constructor says, in that constructor's frame. */
function initializeMembers(machine: Machine, self: Place, type: StructType, { initializers }: Body): void {
  const inherited = new Map<Field["declaration"], Value | undefined>();
  for (const { target, value } of initializers) {
    const built = "kind" in target ? evaluateValue(machine, value) : undefined;
    for (const field of "kind" in target ? target.fields() : []) {
      inherited.set(field.declaration, built?.kind === "aggregate" ? built.parts[field.index] : undefined);
    }
  }
  for (const field of type.fields()) {
    const own = initializers.find(({ target }) => target.declaration === field.declaration);
    const value = own
      ? valueFor(machine, field.type, own.value)
      : (inherited.get(field.declaration) ?? defaultOf(machine, self, field));
    if (value) store(machine, partOfPlace(self, integer(field.index)), value, field.declaration.span);
  }
}

const startAs = (machine: Machine, type: Type, initializer: TypedExpression | undefined): Place =>
  initializer
    ? bind(machine, type, evaluateFor(machine, type, initializer), initializer.span)
    : holding(machine, type, undefined);

function declare(machine: Machine, variable: LocalVariable): void {
  const { type, space, initializer, index } = variable;
  const place = space === "threadgroup" ? threadgroupVariable(machine, variable) : startAs(machine, type, initializer);
  machine.frame.places[index] = place;
  if (type.kind === "struct" && type.hasDestructorCode()) machine.toDestroy.push(variable.at);
}

function createGlobal(machine: Machine, variable: GlobalVariable): Place {
  const { type } = variable.declared();
  const { value, name, span } = variable.declaration;
  const isTable = value?.kind === "list" && value.elements.length > MAX_TRACKED_PARTS;
  if (isTable) return holding(machine, type, unknown(type, marked(NOTHING, Taint.Data, hashText(name))));
  const initializer = variable.initializer();
  if (initializer) return startAs(machine, type, initializer);
  const supplied = suppliedValue(machine, variable.declaration, type);
  const target = type.kind === "reference" ? dereference(machine, supplied, span) : undefined;
  return target && isPlace(target) ? target : holding(machine, type, supplied);
}

/** The globals that are true constants, and so the same in every run; "busy" while one is being made. */
const constantPlaces = new WeakMap<GlobalVariable, Place | "busy">();

function globalPlace(machine: Machine, variable: GlobalVariable): Result {
  const constant = constantPlaces.get(variable);
  if (constant) return constant === "busy" ? opaque(NOTHING) : constant;
  const { mask, control, suppliedReads } = machine;
  const known = machine.singletons.get(variable);
  if (known || !variable.declaration.value) machine.suppliedReads++;
  if (known) return known;
  Object.assign(machine, { mask: machine.whole, control: 0 });
  constantPlaces.set(variable, "busy");
  try {
    const make = (): Place => machine.within(machine.newFrame(), () => createGlobal(machine, variable));
    const place = withinConstant(variable.declaration, make);
    const value = place.kind === "local" ? place.slot.value : undefined;
    const { taint, inputs } = provenanceOf(value);
    const isFixed = !(taint & UNCERTAIN) && !inputs && machine.suppliedReads === suppliedReads;
    if (value && value.kind !== "pointer" && isFixed) constantPlaces.set(variable, place);
    else machine.singletons.set(variable, place);
    return place;
  } finally {
    if (constantPlaces.get(variable) === "busy") constantPlaces.delete(variable);
    Object.assign(machine, { mask, control });
  }
}

// Calls. A function's body runs in place of its call.

function runBody(machine: Machine, frame: Frame, body: Body, at: Span): Result {
  const { breakTarget, continueTarget, exitTests, control, lingering, returned, frame: caller } = machine;
  const { self } = frame;
  machine.enter({ kind: "call", span: at });
  machine.callDepth++;
  machine.breakTarget = machine.continueTarget = undefined;
  machine.exitTests = undefined;
  machine.frame = frame;
  if (body.instance.declaration.role === "constructor" && self?.type.kind === "struct")
    initializeMembers(machine, self, self.type, body);
  run(machine, body.block);
  machine.mask = frame.entry;
  machine.arriveAt(frame);
  machine.frame = caller;
  machine.callDepth--;
  machine.leave();
  machine.breakTarget = breakTarget;
  machine.continueTarget = continueTarget;
  machine.exitTests = exitTests;
  machine.control = control;
  machine.lingering = lingering;
  machine.returned = returned;
  const result = frame.result ?? (frame.returns === VOID ? unknown(VOID, NOTHING) : opaque(NOTHING, frame.returns));
  return frame.returns.kind === "reference" ? dereference(machine, result, at) : result;
}

/** Arguments are read by the caller, before the callee's frame exists. */
const bindParameters = (
  machine: Machine,
  body: Body,
  operands: readonly Result[],
  spanOf: (index: number) => Span,
): Place[] =>
  body.parameters.map(({ type }, index) => bind(machine, type, operands[index] ?? opaque(NOTHING), spanOf(index)));

const runnableBody = (machine: Machine, callee: FunctionInstance): Body | undefined =>
  isVariadic(callee) || machine.callDepth >= MAX_CALL_DEPTH ? undefined : bodyOf(callee);

function evaluateCall(machine: Machine, call: TypedCall): Result {
  const { callee, span: at, type } = call;
  const { declaration, memberOf } = callee;
  const object = call.object && evaluate(machine, call.object);
  const operands = call.arguments.map((argument, at) => evaluateFor(machine, callee.parameters[at]?.type, argument));
  dropUnusedCells(declaration, operands);
  const body = runnableBody(machine, callee);
  if (!body) return callWithoutBody(machine, call, operands);
  const places = bindParameters(machine, body, operands, (index) => call.arguments[index]?.span ?? at);
  if (object && call.object?.type.kind === "function") {
    const closure = load(machine, object, at);
    const outer = closure.kind === "closure" ? closure.frame : undefined;
    return runBody(machine, machine.newFrame(body, outer?.self, places, outer), body, at);
  }
  const made = declaration.role === "constructor" ? machine.newVariable(type, aggregate(type, [])) : undefined;
  const self = made ?? (memberOf && object && inPlace(machine, object));
  const result = runOrSkipCall(machine, { body, places, self, at }, () =>
    runBody(machine, machine.newFrame(body, self, [...places]), body, at),
  );
  return made?.slot.value ?? result;
}

/** Runs an entry point, or a helper on its own, with these arguments. */
export function runEntry(machine: Machine, instance: FunctionInstance, operands: readonly Result[]): void {
  const { name, nameAt: at } = instance.declaration;
  const body = runnableBody(machine, instance);
  if (body)
    runBody(
      machine,
      machine.newFrame(
        body,
        undefined,
        bindParameters(machine, body, operands, () => at),
      ),
      body,
      at,
    );
  else callUnseen(machine, name, operands, at, false);
}

// Statements.

function run(machine: Machine, statement: TypedStatement): void {
  machine.step();
  machine.enter(statement.syntax);
  switch (statement.kind) {
    case "expression":
      evaluate(machine, statement.expression);
      break;
    case "declarations":
      for (let at = 0; at < statement.variables.length; at++)
        declare(machine, statement.variables[at] as LocalVariable);
      break;
    case "block":
      runBlock(machine, statement.statements);
      break;
    case "if":
      runIf(machine, statement);
      break;
    case "loop":
      runOrSkipLoop(machine, statement, runLoop);
      break;
    case "range-loop":
      runRangeLoop(machine, statement);
      break;
    case "switch":
      runSwitch(machine, statement);
      break;
    case "return":
      runReturn(machine, statement);
      break;
    case "break":
      jump(machine, machine.breakTarget);
      break;
    case "continue":
      jump(machine, machine.continueTarget);
      break;
    case "other-statement":
      runUnseen(machine, statement.syntax.span, "a statement is not modelled", statement.what);
      break;
  }
  machine.leave();
}

function runAll(machine: Machine, statements: readonly TypedStatement[]): void {
  for (let at = 0; at < statements.length && !machine.mask.isEmpty; at++)
    run(machine, statements[at] as TypedStatement);
}

function runBlock(machine: Machine, statements: readonly TypedStatement[]): void {
  const { toDestroy } = machine;
  const outer = toDestroy.length;
  runAll(machine, statements);
  while (toDestroy.length > outer) runUnseen(machine, toDestroy.pop() as Span, "a destructor is not run");
}

function jump(machine: Machine, target: JumpTarget | undefined): void {
  if (!target) return;
  target.left = target.entry.rejoin(target.left, machine.mask);
  if (machine.doubt) machine.jumpedTo.push(target);
  machine.mask = NOBODY;
}

function runReturn(machine: Machine, statement: TypedReturn): void {
  const { frame, mask, currentDoubt: doubt } = machine;
  const isDoubtful = doubt !== undefined && doubt !== frame.doubt;
  const isEarly = isDoubtful || mask !== frame.entry;
  if (machine.ignoresEarlyReturns && isEarly && frame.returns === VOID && !statement.value) return;
  if (statement.value) {
    const given = valueFor(machine, frame.returns, statement.value);
    const value = frame.mayReturnElsewhere ? unsettled(given) : given;
    const choice = isDoubtful ? doubt.condition : frame.result && choiceBy(mask.flags, mask.parting?.taint);
    frame.result = choice ? mergeValues(value, frame.result, choice) : value;
  }
  if (isEarly && !machine.doubt) {
    const endsThread = machine.callDepth === 1;
    machine.returned = [...machine.returned, { mask, at: statement.syntax.span, endsThread }];
    if (endsThread) machine.finished += mask.threads.length;
  }
  jump(machine, frame);
}

function runIf(machine: Machine, statement: TypedIf): void {
  const { whenTrue, whenFalse, condition: test } = statement;
  const condition = settle(machine, evaluateNumber(machine, test), test.span, !endsInJump(whenTrue));
  const { mask: entry } = machine;
  if (condition.taint || condition.inputs || condition.lanes) machine.openBranches++;
  runFork(machine, {
    node: statement.syntax,
    test,
    arms: [whenTrue, whenFalse],
    condition,
    whenTrue: () => run(machine, whenTrue),
    whenFalse: () => whenFalse && run(machine, whenFalse),
  });
  const jumps = jumpsOutOf(statement);
  if (jumps === 0) return;
  if (jumps & Jump.Continue) noteBranch(machine, test, condition, machine.continueTarget?.body);
  if (machine.mask.isEmpty) unsettleWrites(machine, condition, machine.continueTarget?.body, NOBODY);
  // Outside the function's own loops, a `return` ends only a part of some caller's pass.
  if (jumps & Jump.Return && !machine.exitTests && machine.frame.instance)
    noteBranch(machine, test, condition, bodyOf(machine.frame.instance)?.block);
  if (jumps & (Jump.Break | Jump.Return)) machine.exitTests?.push({ test, condition });
  // A guard that lets every thread pass says nothing about what follows, unless it limits a counter.
  const isMereGuard = jumps === Jump.Return && machine.mask === entry && !(condition.taint & Taint.Mutable);
  if (!isMereGuard) machine.lingering |= controlOf(condition) & ~(jumps === Jump.Return ? Taint.Opaque : 0);
  machine.control |= machine.lingering;
}

/** The threads that each case starts, the default's among them. */
function threadsByCase(machine: Machine, statement: TypedSwitch, target: JumpTarget): readonly Mask[] {
  const subject = evaluateNumber(machine, statement.subject);
  const at = statement.subject.span;
  machine.openBranches++;
  const starts = statement.cases.map((branch) => {
    if (!branch.value || machine.mask.isEmpty) return NOBODY;
    const condition = settle(machine, binary(Operator.Equal, subject, evaluateNumber(machine, branch.value)), at);
    const sides = divide(machine, condition, at);
    reportBranch(machine, { node: branch.syntax, arms: [branch.body, undefined], condition }, sides);
    noteBranch(machine, statement.subject, condition, statement);
    unsettleWrites(machine, condition, branch.body, sides.yes);
    machine.control |= controlOf(condition) | choiceOf(condition);
    // Any thread may take any case, so the cases run one after the other, and none of them is evidence.
    if (condition.fuzz) doubtJump(machine, target, condition.tainted(Taint.Opaque), at);
    machine.mask = sides.no;
    return sides.yes;
  });
  const fallback = statement.cases.findIndex(({ value }) => !value);
  if (fallback === -1) target.left = machine.mask;
  return starts.map((mask, index) => (index === fallback ? machine.mask : mask));
}

function runSwitch(machine: Machine, statement: TypedSwitch): void {
  const { mask: entry, breakTarget, control } = machine;
  const target: JumpTarget = { entry, left: NOBODY };
  const starts = threadsByCase(machine, statement, target);
  machine.breakTarget = target;
  machine.mask = NOBODY;
  for (const [index, branch] of statement.cases.entries()) {
    machine.mask = entry.rejoin(machine.mask, starts[index] ?? NOBODY);
    runAll(machine, branch.body.statements);
  }
  machine.mask = entry.rejoin(machine.mask, target.left);
  machine.arriveAt(target);
  machine.breakTarget = breakTarget;
  machine.control = control | machine.lingering;
}

function inLoop(machine: Machine, passes: (target: JumpTarget) => void): void {
  const { mask: entry, breakTarget, continueTarget, exitTests, control, lingering } = machine;
  const target: JumpTarget = { entry, left: NOBODY };
  machine.breakTarget = target;
  machine.exitTests = [];
  machine.openLoops++;
  passes(target);
  if (--machine.openLoops === 0) machine.bends.length = 0;
  machine.mask = entry.rejoin(machine.mask, target.left);
  machine.arriveAt(target);
  machine.breakTarget = breakTarget;
  machine.continueTarget = continueTarget;
  machine.exitTests = exitTests;
  if (machine.mask === entry) machine.lingering = lingering;
  machine.control = control | machine.lingering;
}

function runPass(machine: Machine, body: TypedStatement): void {
  const target: JumpTarget = { entry: machine.mask, left: NOBODY, body };
  const { passBegan } = machine;
  machine.continueTarget = target;
  machine.passBegan = machine.clock;
  run(machine, body);
  machine.passBegan = passBegan;
  machine.mask = target.entry.rejoin(machine.mask, target.left);
  machine.arriveAt(target);
}

/** Lets the threads leave for which the loop's condition fails. */
function testCondition(machine: Machine, loop: TypedLoop, target: JumpTarget, pass: number): void {
  if (!loop.condition) return;
  const at = loop.condition.span;
  const condition = settle(machine, evaluateNumber(machine, loop.condition), at, pass < UNKNOWN_PASSES);
  const sides = divide(machine, condition, at);
  const { yes: staying, no: leaving } = sides;
  // Its last test tells the loops around it how long it ran.
  if (staying.isEmpty) noteBranch(machine, loop.condition, condition, loop);
  if (staying.isEmpty && pass === 0) unsettleWrites(machine, condition, loop, staying);
  reportBranch(machine, { node: loop.syntax, arms: [loop.body, undefined], condition }, sides, pass);
  machine.control |= controlOf(condition);
  machine.exitTests?.push({ test: loop.condition, condition });
  const isDoubtful = condition.fuzz && !staying.isEmpty && !leaving.isEmpty;
  if (isDoubtful) doubtJump(machine, target, condition, at);
  const givesUp = isDoubtful && pass >= UNKNOWN_PASSES;
  target.left = target.entry.rejoin(target.left, givesUp ? machine.mask : leaving);
  machine.mask = givesUp ? NOBODY : staying;
}

function runLoop(machine: Machine, loop: TypedLoop): void {
  inLoop(machine, (target) => {
    if (loop.init) run(machine, loop.init);
    const progress = new LoopProgress(machine, loop.syntax.span);
    for (let pass = 0; ; pass++) {
      if (pass > 0 || loop.form !== "do") testCondition(machine, loop, target, pass);
      if (machine.mask.isEmpty || !progress.beforePass()) return;
      runPass(machine, loop.body);
      if (machine.mask.isEmpty) return;
      if (loop.step) evaluate(machine, loop.step);
    }
  });
}

function runRangeLoop(machine: Machine, loop: TypedRangeLoop): void {
  const range = evaluate(machine, loop.range);
  const array = inPlace(machine, range);
  const length = array.type.kind === "array" ? array.type.length : undefined;
  const isKnown = length !== undefined && length <= MAX_TRACKED_PARTS;
  inLoop(machine, () => {
    for (let pass = 0; pass < (isKnown ? length : UNKNOWN_PASSES) && !machine.mask.isEmpty; pass++) {
      const element = length
        ? partOfPlace(array, integer(pass))
        : opaque(provenanceOf(isPlace(range) ? undefined : range));
      machine.frame.places[loop.variable.index] = bind(machine, loop.variable.type, element, loop.range.span);
      runPass(machine, loop.body);
    }
  });
  if (!isKnown && array.kind === "memory") machine.observer.lose(array.region);
}
