// One static pass over an entry point and its helpers, which works out how each value varies between threads.

import type { Span } from "../../../../core/source.js";
import {
  type Body,
  bodyOf,
  constantOf,
  type GlobalVariable,
  isIndirect,
  isReadOnly,
  isUnresolved,
  isVariadic,
  type LocalVariable,
  lambdaBodyOf,
  type Type,
  type TypedBinary,
  type TypedCall,
  type TypedExpression,
  type TypedLibraryCall,
  type TypedLoop,
  type TypedRangeLoop,
  type TypedStatement,
  VOID,
  withoutImplicit,
} from "../../sema/index.js";
import { effectOf } from "../../stdlib/index.js";
import { isOrdering } from "../comparisons.js";
import { hasOutParameter } from "../expressions.js";
import { addressOf, asNumber, inputValue, isWider, join, joinAll, UNIFORM, type Value, valueAt } from "./levels.js";
import { type Observer, type Region, State } from "./state.js";

const MOST_CALL_DEPTH = 12;

/** A comparison with a constant up to this picks a few threads or passes, and is no bounds check. */
const FEW = 32;

const unknownAt = (at: Span): Value => valueAt("unknown", at);

const holdsNoPointer = ({ kind }: Type): boolean => kind === "scalar" || kind === "vector" || kind === "matrix";

/** What all threads read alike from the same place, which an imageblock or a ray's query does not give. */
const isTexture = (type: Type): boolean =>
  type.kind === "struct" && type.scope.isLibrary && /^(?:texture|depth)/.test(type.declaration.name);

function isBoundsCheck(given: TypedExpression): boolean {
  const test = withoutImplicit(given);
  if (test.kind === "unary" && test.operator === "!") return isBoundsCheck(test.operand);
  if (test.kind !== "binary") return false;
  const sides = [test.left, test.right];
  if (test.operator === "&&" || test.operator === "||") return sides.every(isBoundsCheck);
  return isOrdering(test.operator) && sides.every((side) => (constantOf(side) ?? Infinity) > FEW);
}

class Pass extends State {
  /** The expression whose value the present statement throws away. */
  private discarded: TypedExpression | undefined;

  enter({ instance, parameters, block }: Body): void {
    this.within({ kind: "call", at: instance.declaration.nameAt }, () => {
      for (const parameter of parameters) this.frame.places.set(parameter, this.argumentAddress(parameter));
      this.run(block);
    });
  }

  private argumentAddress(argument: LocalVariable): Value {
    const { type, declaration, at } = argument;
    if (!isIndirect(type)) return this.allocate(join(inputValue(declaration), this.elsewhere.held));
    // An entry point takes nothing in `thread` memory, so the space is missing or comes with a template's argument.
    const space = type.space === "thread" ? "device" : type.space;
    const held = space === "device" || space === "constant" ? this.elsewhere.held : valueAt("threadgroup", at);
    const memory = addressOf({ space, depth: 0, argument, held });
    return type.kind === "reference" ? memory : this.allocate(memory);
  }

  // Expressions.

  private globalAddress(variable: GlobalVariable): Value {
    const { type } = variable.declared();
    const held = join(inputValue(variable.declaration), this.elsewhere.held);
    return this.allocate(held, type.kind === "reference" ? type.space : "constant");
  }

  /** Where the elements of an array, a vector or a pointer are. Of an unknown type, both readings are taken. */
  private elementsOf(object: TypedExpression): Value {
    const { type, span } = object;
    if (type.kind === "pointer") return this.evaluate(object);
    const address = this.locate(object);
    return isUnresolved(type) || type.kind === "struct" ? join(address, this.load(address, span)) : address;
  }

  /** Undefined for an expression that names no object. */
  private addressOf(node: TypedExpression): Value | undefined {
    switch (node.kind) {
      case "local":
        return this.placeOf(node.variable) ?? this.allocate(unknownAt(node.span));
      case "global":
        return this.globalAddress(node.variable);
      case "self":
        return this.frame.self ?? this.allocate(unknownAt(node.span));
      case "swizzle":
        return this.locate(node.object);
      case "field": {
        const owner = this.locate(node.object);
        return node.field.type.kind === "reference" ? this.load(owner, node.span) : owner;
      }
      case "element":
        return join(this.elementsOf(node.object), asNumber(this.evaluate(node.index)));
      case "unary":
        return node.operator === "*" ? this.elementsOf(node.operand) : undefined;
      case "convert":
        return node.lvalue && this.locate(node.operand);
      case "call":
        return this.call(node);
      case "unresolved":
        return node.form === "member" && node.operands[0] ? this.locate(node.operands[0]) : undefined;
      default:
        return undefined;
    }
  }

  /** The address of the object that an expression names; for any other expression, that of a temporary. */
  private locate(node: TypedExpression): Value {
    if (!this.step()) return unknownAt(node.span);
    this.nesting++;
    const isChoice = node.kind === "conditional" && node.lvalue;
    const address = isChoice
      ? this.choose(node.condition, () => join(this.locate(node.whenTrue), this.locate(node.whenFalse)))
      : (this.addressOf(node) ?? this.allocate(this.evaluate(node)));
    this.nesting--;
    return address;
  }

  private read(node: TypedExpression, address: Value): Value {
    const { type } = node;
    if (type.kind === "array" && !type.isClass) return address;
    const value = this.load(address, node.span);
    if (holdsNoPointer(type)) return asNumber(value);
    // A member of unknown type may be an array, which stands for its address.
    return isUnresolved(type) && (node.kind === "field" || node.kind === "unresolved") ? join(value, address) : value;
  }

  private write(target: TypedExpression, operand: Value, readsFirst: boolean): Value {
    const address = this.locate(target);
    const value = readsFirst ? join(this.load(address, target.span), asNumber(operand)) : operand;
    this.store(address, value, target.kind === "local" && target.variable.type.kind !== "reference");
    return value;
  }

  private branch<Result>(test: TypedExpression, condition: Value, work: () => Result): Result {
    const isFixed = condition.level === "grid" && condition.loop === 0;
    const isWatched = this.observer.libraryCall !== undefined;
    const isSelective = isWatched && !isFixed && (condition.isData || !isBoundsCheck(test));
    return this.within({ kind: "branch", at: test.span, condition, isSelective }, work);
  }

  private choose(test: TypedExpression, either: () => Value): Value {
    const condition = asNumber(this.evaluate(test));
    return join(condition, this.branch(test, condition, either));
  }

  private binary({ operator, left, right }: TypedBinary): Value {
    if (operator === "&&" || operator === "||") return asNumber(this.choose(left, () => this.evaluate(right)));
    const [first, second] = [this.evaluate(left), this.evaluate(right)];
    if (operator === ",") return second;
    return operator === "+" || operator === "-" ? join(first, second) : asNumber(join(first, second));
  }

  /** What an object of this type holds once it is given the expression: for a reference, an address. */
  private bind(type: Type | undefined, given: TypedExpression): Value {
    return type?.kind === "reference" ? this.locate(given) : this.evaluate(given);
  }

  private compute(node: TypedExpression): Value {
    const address = this.addressOf(node);
    if (address) return this.read(node, address);
    switch (node.kind) {
      case "unary":
        return node.operator === "&" ? this.locate(node.operand) : asNumber(this.evaluate(node.operand));
      case "update":
        return this.write(node.operand, UNIFORM, true);
      case "assign":
        return this.write(node.target, this.evaluate(node.value), node.operator !== undefined);
      case "binary":
        return this.binary(node);
      case "conditional":
        return this.choose(node.condition, () => join(this.evaluate(node.whenTrue), this.evaluate(node.whenFalse)));
      case "convert":
        return this.evaluate(node.operand);
      case "aggregate": {
        const fields = node.type.kind === "struct" ? node.type.fields() : [];
        return joinAll(node.elements.map((part, at) => (part ? this.bind(fields[at]?.type, part) : UNIFORM)));
      }
      case "library-call":
        return this.callLibrary(node);
      case "unresolved":
        // A name that nothing declares is a constant from a header that was not found.
        return node.form === "name" ? UNIFORM : join(this.passToUnseen(node.operands), unknownAt(node.span));
      default:
        return UNIFORM;
    }
  }

  private evaluate(node: TypedExpression): Value {
    if (!this.step()) return unknownAt(node.span);
    this.nesting++;
    const value = this.compute(node);
    this.nesting--;
    this.observer.value?.(node, value);
    return value;
  }

  // Calls.

  /** Unseen code may take any object by reference, write to it unless it is constant, and call any lambda. */
  private passToUnseen(operands: readonly (TypedExpression | undefined)[]): Value {
    const values = operands.map((operand) => {
      if (!operand) return UNIFORM;
      const { span, type, lvalue } = operand;
      const address = this.locate(operand);
      const value = this.load(address, span);
      if (type.kind !== "scalar") this.lose(value, span);
      if (type.kind !== "scalar" || !lvalue || !isReadOnly(lvalue)) this.lose(address, span);
      const lambda = lambdaBodyOf(type);
      const calledBy = { at: span, condition: unknownAt(span), isSelective: true };
      if (lambda && !this.isTooDeep) this.lose(this.runBody(lambda, [], this.frame.self, calledBy), span);
      return join(asNumber(value), unknownAt(span));
    });
    return joinAll(values);
  }

  private callLibrary(node: TypedLibraryCall): Value {
    const { name, object, arguments: given, span } = node;
    const isOpaque = object ? !isTexture(object.type) && object.type.kind !== "array" : hasOutParameter(name);
    const effect = object ? undefined : effectOf(name);
    const mayReachArray = object?.type.kind === "array" && node.type.kind !== "scalar";
    if (mayReachArray || (isOpaque && effect?.kind !== "atomic"))
      return join(this.passToUnseen([object, ...given]), unknownAt(span));
    const isDiscarded = this.discarded === node;
    const operands = given.map((operand) => this.evaluate(operand));
    const all = asNumber(joinAll(object ? [this.evaluate(object), ...operands] : operands));
    if (object) return { ...all, isData: all.isData || all.level !== "grid" };
    this.observer.libraryCall?.({ node, operands, isDiscarded, regions: this.regions });
    for (const operand of effect ? operands : []) if (operand.targets.length > 0) this.lose(operand, span);
    const operation = effect?.kind === "lanes" ? effect.operation : undefined;
    if (effect?.kind === "atomic" || operation === "prefix" || operation === "query")
      return { ...join(all, valueAt("thread", span)), isData: true };
    const isShared = effect?.kind === "lanes" && effect.group === "simd" && operation !== "shuffle";
    return isShared && isWider("simdgroup", all.level) ? { ...all, level: "simdgroup" } : all;
  }

  private get isTooDeep(): boolean {
    return this.regions.filter(({ kind }) => kind === "call").length >= MOST_CALL_DEPTH;
  }

  /** Gives what it returns: for a reference, an address. A parameter with no value in `passed` is unknown. */
  private runBody(
    body: Body,
    passed: readonly Value[],
    self: Value | undefined,
    start: Pick<Region, "at"> & Partial<Region>,
  ): Value {
    const caller = this.frame;
    const { returns } = body;
    const frame = { caller, places: new Map(), self, returns, depth: this.regions.length, returned: UNIFORM };
    this.frame = frame;
    this.within({ ...start, kind: "call" }, () => {
      for (const [at, value] of passed.entries()) {
        const parameter = body.parameters[at];
        if (parameter) frame.places.set(parameter, parameter.type.kind === "reference" ? value : this.allocate(value));
      }
      for (const { target, value } of body.initializers)
        this.store(self ?? UNIFORM, this.bind("kind" in target ? target : target.type, value));
      this.run(body.block);
    });
    this.frame = caller;
    return frame.returned;
  }

  /** The address of its result. */
  private call({ callee, object, arguments: given, span }: TypedCall): Value {
    const body = this.isTooDeep || isVariadic(callee) ? undefined : bodyOf(callee);
    if (!body) return this.allocate(join(this.passToUnseen([object, ...given]), unknownAt(span)));
    const made = callee.declaration.role === "constructor" ? this.allocate(UNIFORM) : undefined;
    // A lambda has the `this` of the code around it.
    const owner = object && object.type.kind !== "function" ? this.locate(object) : this.frame.self;
    const passed = given.map((operand, at) => this.bind(body.parameters[at]?.type, operand));
    const returned = this.runBody(body, passed, made ?? owner, { at: span });
    return made ?? (body.returns.kind === "reference" ? returned : this.allocate(returned));
  }

  // Statements.

  private declare(variable: LocalVariable, isCounter: boolean): void {
    const { type, space, initializer, at } = variable;
    const start = initializer ? this.bind(type, initializer) : UNIFORM;
    const isShared = space === "threadgroup";
    const address =
      type.kind === "reference" && initializer
        ? start
        : this.allocate(isShared ? valueAt("threadgroup", at) : start, isShared ? space : "thread");
    // A counter keeps what earlier runs of its loop found, or each level of nesting would double the passes.
    const earlier = isCounter && type.kind === "scalar" ? this.frame.places.get(variable) : undefined;
    for (const slot of earlier?.targets ?? []) slot.held = join(slot.held, this.load(address, at));
    this.frame.places.set(variable, earlier ?? address);
  }

  private discard(expression: TypedExpression): void {
    this.discarded = expression.kind === "convert" && expression.type === VOID ? expression.operand : expression;
    this.evaluate(expression);
  }

  /** Runs passes until one changes nothing. Threads that leave early keep older values, which shows after the loop. */
  private repeat(loop: TypedLoop | TypedRangeLoop, test: () => Value): void {
    const { written, exit } = this.within({ kind: "loop", at: loop.syntax.span }, (region) => {
      do {
        region.hasChanged = false;
        region.condition = join(region.condition, asNumber(test()));
        this.within({ kind: "pass", at: loop.body.syntax.span }, () => this.run(loop.body));
        if (loop.kind === "loop" && loop.step) this.discard(loop.step);
      } while (region.hasChanged && this.step());
      return region;
    });
    for (const slot of written) this.store(addressOf(slot), exit);
  }

  private loop(loop: TypedLoop): void {
    const { init, condition, body, form } = loop;
    if (init?.kind === "declarations") for (const counter of init.variables) this.declare(counter, true);
    else if (init) this.run(init);
    // `do { ... } while (0)` is how a macro makes one statement.
    const isOnce = form === "do" && condition?.kind === "constant" && condition.value === 0;
    if (isOnce) this.within({ kind: "once", at: body.syntax.span }, () => this.run(body));
    else this.repeat(loop, () => (condition ? this.evaluate(condition) : UNIFORM));
  }

  private rangeLoop(loop: TypedRangeLoop): void {
    const { variable } = loop;
    const range = this.locate(loop.range);
    this.repeat(loop, () => {
      const element = { ...range, loop: this.regions.length };
      const isBound = variable.type.kind === "reference";
      this.frame.places.set(variable, isBound ? element : this.allocate(this.load(element, variable.at)));
      return UNIFORM;
    });
  }

  /** The rest of the region at `depth` is run only by the threads that did not jump. */
  private skipRest(depth: number): void {
    const region = this.regions[depth];
    if (!region) return;
    region.condition = join(region.condition, this.controlSince(depth + 1));
    region.isSelective ||= this.regions.slice(depth + 1).some(({ isSelective }) => isSelective);
  }

  private break(): void {
    const depth = this.regions.findLastIndex(({ kind }) => kind === "loop" || kind === "once" || kind === "switch");
    const left = this.regions[depth];
    if (left?.kind === "loop") left.exit = join(left.exit, this.controlSince(depth + 1));
    else this.skipRest(depth);
  }

  private return(given: TypedExpression | undefined): void {
    const { frame } = this;
    const value = given ? this.bind(frame.returns, given) : UNIFORM;
    frame.returned = joinAll([frame.returned, value, this.controlSince(frame.depth)]);
    this.skipRest(frame.depth);
  }

  private runAll(statements: readonly (TypedStatement | undefined)[]): void {
    for (const statement of statements) if (statement) this.run(statement);
  }

  private execute(statement: TypedStatement): unknown {
    switch (statement.kind) {
      case "block":
      case "other-statement":
        return this.runAll(statement.statements);
      case "expression":
        return this.discard(statement.expression);
      case "declarations":
        for (const variable of statement.variables) this.declare(variable, false);
        return;
      case "if": {
        const { condition, whenTrue, whenFalse } = statement;
        return this.branch(condition, asNumber(this.evaluate(condition)), () => this.runAll([whenTrue, whenFalse]));
      }
      case "switch": {
        const { subject, cases, syntax } = statement;
        const runCases = (): void => this.runAll(cases.map(({ body }) => body));
        return this.branch(subject, asNumber(this.evaluate(subject)), () =>
          this.within({ kind: "switch", at: syntax.span }, runCases),
        );
      }
      case "loop":
        return this.loop(statement);
      case "range-loop":
        return this.rangeLoop(statement);
      case "return":
        return this.return(statement.value);
      case "break":
        return this.break();
      case "continue":
        return this.skipRest(this.regions.findLastIndex(({ kind }) => kind === "pass" || kind === "once"));
    }
  }

  private run(statement: TypedStatement): void {
    if (!this.step() || this.observer.isDone?.()) return;
    this.nesting++;
    this.execute(statement);
    this.nesting--;
  }
}

/** False where the work ran out, so that what the observer saw is incomplete. */
export function trace(entry: Body, observer: Observer): boolean {
  const pass = new Pass(observer);
  pass.enter(entry);
  return !pass.isExhausted;
}

/** How each expression varies, over all the times that it is reached. Undefined where the work ran out. */
export function valuesIn(entry: Body): ReadonlyMap<Span, Value> | undefined {
  const values = new Map<Span, Value>();
  const value = ({ span }: TypedExpression, seen: Value): void => {
    values.set(span, join(values.get(span) ?? UNIFORM, seen));
  };
  return trace(entry, { value }) ? values : undefined;
}
