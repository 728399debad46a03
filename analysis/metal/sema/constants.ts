// Compile-time constants: array lengths, template arguments, binding indices. Worked out on typed code.
import type { Expression } from "../../../grammars/metal/tree.js";
import { numericLimit } from "../stdlib/index.js";
import { apply, FOLDING_FUNCTIONS, OPERATORS, Operator, operationType, UNARY_FUNCTIONS, wrapTo } from "./arithmetic.js";
import type {
  TypedAggregate,
  TypedBinary,
  TypedCall,
  TypedExpression,
  TypedLibraryCall,
  TypedLoop,
  TypedStatement,
  TypedSwitch,
  TypedUnary,
} from "./body.js";
import { bodyOf } from "./check.js";
import { checkExpression } from "./expressions.js";
import { type FunctionInstance, selfOf } from "./functions.js";
import { fieldDefault } from "./initialization.js";
import { asBuiltIn } from "./operators.js";
import type { GlobalVariable, LocalVariable, Scope } from "./scope.js";
import {
  componentOf,
  type Field,
  fieldIndexIn,
  isReadOnly,
  partType,
  type Qualifiers,
  SCALARS,
  type StructType,
  type Type,
} from "./types.js";
import { withinConstant } from "./variables.js";

const MAX_STEPS = 20_000;
const MAX_CALL_DEPTH = 64;

/** A number, or the parts of a vector, array or struct. Undefined where it is no constant. */
type Value = number | Value[] | undefined;

/** An object: a place in the list that holds it. */
type Cell = readonly [holder: Value[], index: number];

interface Frame {
  readonly owner: FunctionInstance | undefined;
  readonly cells: Cell[];
  readonly self: Cell | undefined;
  result: Value;
}

/** How a statement ends. After `stuck`, nothing is known of what the function gives. */
type Completion = "normal" | "break" | "continue" | "return" | "stuck";

const cellOf = (value: Value): Cell => [[value], 0];
const read = ([holder, index]: Cell): Value => holder[index];
const copyOf = (value: Value): Value => (Array.isArray(value) ? value.map(copyOf) : value);
const numberIn = (value: Value): number | undefined => (typeof value === "number" ? value : undefined);

const newFrame = (owner?: FunctionInstance, self?: Cell): Frame => ({ owner, cells: [], self, result: undefined });

/** Applies a function of numbers to each component. A scalar stands for all of them. */
function pointwise(type: Type, values: readonly Value[], compute: (...numbers: number[]) => number | undefined): Value {
  const at = (index: number): number | undefined => {
    const numbers = values.map((value) => numberIn(Array.isArray(value) ? value[index] : value));
    return numbers.every((number) => number !== undefined) ? compute(...numbers) : undefined;
  };
  if (type.kind === "vector") return Array.from({ length: type.length }, (_, index) => at(index));
  return type.kind === "scalar" && !values.some(Array.isArray) ? at(0) : undefined;
}

function convertValue(value: Value, type: Type): Value {
  const number = componentOf(type);
  return number
    ? pointwise(type, [value], (given) => wrapTo(number, given))
    : type.kind === "pointer"
      ? undefined
      : value;
}

function operate(operator: Operator, within: Type, left: Value, right: Value): Value {
  const type = componentOf(within);
  const divides = operator === Operator.Divide || operator === Operator.Remainder;
  return (
    type && pointwise(within, [left, right], (a, b) => (divides && b === 0 ? undefined : apply(operator, type, a, b)))
  );
}

/** The library's `numeric_limits<T>`, if a function is a member of it. */
export const numericLimitsOf = (callee: FunctionInstance | undefined): StructType | undefined =>
  callee?.scope.struct?.declaration.name.includes("numeric_limits") ? callee.scope.struct : undefined;

const knownValues = {
  near: new WeakMap<GlobalVariable | LocalVariable, Value>(),
  exact: new WeakMap<GlobalVariable | LocalVariable, Value>(),
};

/** Fractions are not rounded as their type would round them, and 64-bit integers keep only 53 bits. */
type Precision = keyof typeof knownValues;

function isExact(value: Value, type: Type): boolean {
  const number = componentOf(type);
  if (!number || value === undefined) return true;
  if (Array.isArray(value)) return value.every((part) => isExact(part, number));
  return !number.isFloat && Number.isSafeInteger(value) && (number.isSigned || value >= 0);
}

/** The value of a variable that never changes. */
function valueOfVariable(variable: GlobalVariable | LocalVariable, precision: Precision): Value {
  const values = knownValues[precision];
  if (values.has(variable)) return values.get(variable);
  values.set(variable, undefined);
  const isGlobal = variable.kind === "global";
  const declared = isGlobal ? variable.declared() : variable;
  const isFixed = isReadOnly(declared.type.kind === "reference" ? declared.type : declared);
  const initializer = isFixed ? (isGlobal ? variable.initializer() : variable.initializer) : undefined;
  const value = initializer && withinConstant(variable.declaration, () => new Evaluation(precision).value(initializer));
  values.set(variable, value);
  return value;
}

class Evaluation {
  private frame = newFrame();
  private steps = 0;
  private depth = 0;

  constructor(private readonly precision: Precision) {}

  private within<Result>(frame: Frame, work: () => Result): Result {
    const outer = this.frame;
    this.frame = frame;
    this.depth++;
    const result = work();
    this.depth--;
    this.frame = outer;
    return result;
  }

  private part(whole: Cell, index: number | undefined): Cell {
    const parts = read(whole);
    return Array.isArray(parts) && index !== undefined && index >= 0 && index < parts.length
      ? [parts, index]
      : cellOf(undefined);
  }

  /** The object that an expression names, or a new one that holds its value. */
  private cell(expression: TypedExpression): Cell {
    switch (expression.kind) {
      case "local": {
        const { variable } = expression;
        const own = variable.owner === this.frame.owner ? this.frame.cells[variable.index] : undefined;
        return own ?? cellOf(valueOfVariable(variable, this.precision));
      }
      case "global":
        return cellOf(valueOfVariable(expression.variable, this.precision));
      case "self":
        return this.frame.self ?? cellOf(undefined);
      case "field":
        return this.part(this.cell(expression.object), fieldIndexIn(expression.object.type, expression.field));
      case "element":
        return this.part(this.cell(expression.object), this.number(expression.index));
      case "swizzle": {
        const whole = this.cell(expression.object);
        const parts = expression.components.map((component) => this.part(whole, component));
        return parts.length === 1 ? (parts[0] as Cell) : cellOf(parts.map(read));
      }
      default:
        return cellOf(this.value(expression));
    }
  }

  private number(expression: TypedExpression): number | undefined {
    return numberIn(this.value(expression));
  }

  /** Whether `cell` gives the very object that an expression names, and not a copy of it. */
  private isFollowed(expression: TypedExpression): boolean {
    switch (expression.kind) {
      case "local":
        return expression.variable.owner === this.frame.owner;
      case "field":
        return expression.field.type.kind !== "reference" && this.isFollowed(expression.object);
      case "element":
        return expression.object.type.kind !== "pointer" && this.isFollowed(expression.object);
      case "swizzle":
        return expression.components.length === 1 && this.isFollowed(expression.object);
      default:
        return expression.kind === "self";
    }
  }

  /** The object of a reference or of `this`. Writes to a mere copy would be lost, so that ends the evaluation. */
  private bind(expression: TypedExpression, as: Qualifiers): Cell {
    if (this.frame.owner && expression.lvalue && !isReadOnly(as) && !this.isFollowed(expression))
      this.steps = MAX_STEPS;
    return this.cell(expression);
  }

  /** A write that cannot be followed may have changed anything, so it ends the evaluation. */
  private write(target: TypedExpression, compute: (old: Value) => Value): Value {
    if (!this.frame.owner || !this.isFollowed(target)) {
      this.steps = MAX_STEPS;
      return undefined;
    }
    const [holder, index] = this.cell(target);
    holder[index] = convertValue(compute(holder[index]), target.type);
    return holder[index];
  }

  private unary({ operator, operand, type }: TypedUnary): Value {
    if (operator === "*" && operand.kind === "unary" && operand.operator === "&") return this.value(operand.operand);
    const value = operator === "*" || operator === "&" ? undefined : this.value(operand);
    if (operator === "!") return pointwise(type, [value], (number) => Number(number === 0));
    if (operator === "+") return value;
    return operator === "-" ? operate(Operator.Subtract, type, 0, value) : operate(Operator.Xor, type, value, -1);
  }

  private binary({ operator, left, right, within }: TypedBinary): Value {
    const first = this.value(left);
    if (operator === ",") return this.value(right);
    if ((operator !== "&&" && operator !== "||") || within.kind === "vector") {
      return operate(OPERATORS[operator], within, first, this.value(right));
    }
    const settles = (value: Value): boolean => typeof value === "number" && (value !== 0) === (operator === "||");
    const second = settles(first) ? first : this.value(right);
    const isKnown = settles(second) || (typeof first === "number" && typeof second === "number");
    return isKnown ? Number(second !== 0) : undefined;
  }

  /** An object with every number zero, or not yet set. */
  private blank(type: Type, number: Value): Value {
    const length = type.kind === "struct" ? type.fields().length : "length" in type ? type.length : undefined;
    this.steps += length ?? 0;
    if (length === undefined || this.steps >= MAX_STEPS) return type.kind === "scalar" ? number : undefined;
    return Array.from({ length }, (_, index) => this.blank(partType(type, index) as Type, number));
  }

  private fillStruct(type: StructType, self: Cell, given: (field: Field) => Value | "default"): void {
    const parts = read(self);
    for (const field of Array.isArray(parts) ? type.fields() : []) {
      const value = given(field);
      const initializer = value === "default" ? fieldDefault(field) : undefined;
      if (initializer)
        (parts as Value[])[field.index] = this.within(newFrame(undefined, self), () => this.value(initializer));
      else if (value !== "default") (parts as Value[])[field.index] = value;
    }
  }

  private aggregate({ type, elements }: TypedAggregate): Value {
    const self = cellOf(this.blank(type, 0));
    const parts = read(self);
    if (!Array.isArray(parts) || type.kind === "matrix") return undefined;
    const given = elements.map((element) => element && this.value(element));
    if (type.kind === "struct")
      this.fillStruct(type, self, ({ index }) => (elements[index] ? given[index] : "default"));
    else if (type.kind === "array") parts.splice(0, given.length, ...given);
    else if (given.includes(undefined)) return undefined;
    else return convertValue([...given.flat(), ...parts], type);
    return parts;
  }

  private call({ callee, object, arguments: given, type }: TypedCall): Value {
    const body = this.depth < MAX_CALL_DEPTH ? bodyOf(callee) : undefined;
    if (!body) return undefined;
    const builds = callee.declaration.role === "constructor" && type.kind === "struct" ? type : undefined;
    const frame = newFrame(
      callee,
      builds ? cellOf(this.blank(type, undefined)) : object && this.bind(object, selfOf(callee.declaration)),
    );
    for (const [index, argument] of given.entries()) {
      const wanted = body.parameters[index]?.type;
      frame.cells[index] = wanted?.kind === "reference" ? this.bind(argument, wanted) : cellOf(this.value(argument));
    }
    return this.within(frame, () => {
      if (builds && frame.self) {
        const set = (field: Field): Value | "default" => {
          const own = body.initializers.find(({ target }) =>
            "kind" in target ? fieldIndexIn(target, field) >= 0 : target.declaration === field.declaration,
          );
          const value = own ? this.value(own.value) : "default";
          return own && "kind" in own.target
            ? read(this.part(cellOf(value as Value), fieldIndexIn(own.target, field)))
            : value;
        };
        this.fillStruct(builds, frame.self, set);
      }
      if (this.run(body.block) !== "stuck") return builds && frame.self ? read(frame.self) : frame.result;
      // It may have changed its arguments.
      if (this.depth > 1) this.steps = MAX_STEPS;
      return undefined;
    });
  }

  private libraryCall({ name, callee, object, arguments: given, type }: TypedLibraryCall): Value {
    if (name === "size" && object?.type.kind === "array") return object.type.length;
    const [limited] = numericLimitsOf(callee)?.arguments ?? [];
    if (limited?.kind === "type" && limited.type.kind === "scalar") return numericLimit(limited.type.name, name);
    const number = componentOf(type);
    const unary = UNARY_FUNCTIONS.get(name);
    const operators = FOLDING_FUNCTIONS.get(name);
    if (!number || object || (!unary && !operators)) return undefined;
    return pointwise(
      type,
      given.map((argument) => this.value(argument)),
      (first, ...rest) =>
        unary
          ? unary(first, number.size * 8)
          : rest.reduce((sum, next, at) => apply(operators?.[at] ?? Operator.Add, number, sum, next), first),
    );
  }

  value(expression: TypedExpression): Value {
    const value = this.compute(expression);
    if (this.precision === "near") return value;
    // Past 63 bits, a product leaves zero.
    const mayOverflow = expression.kind === "binary" && (expression.operator === "<<" || expression.operator === "*");
    const isLost = mayOverflow && value === 0 && componentOf(expression.type)?.size === 8;
    return !isLost && isExact(value, expression.type) ? value : undefined;
  }

  private compute(expression: TypedExpression): Value {
    if (expression.kind === "constant") return expression.value;
    if (++this.steps >= MAX_STEPS) return undefined;
    switch (expression.kind) {
      case "local":
      case "global":
      case "self":
      case "field":
      case "element":
      case "swizzle":
        return copyOf(read(this.cell(expression)));
      case "unary":
        return this.unary(expression);
      case "binary":
        return this.binary(expression);
      case "conditional": {
        const condition = this.number(expression.condition);
        return condition === undefined ? undefined : this.value(condition ? expression.whenTrue : expression.whenFalse);
      }
      case "convert":
        return convertValue(this.value(expression.operand), expression.type);
      case "aggregate":
        return this.aggregate(expression);
      case "call":
        return this.call(expression);
      case "library-call":
        return this.libraryCall(expression);
      case "assign": {
        const { operator, target } = expression;
        const value = this.value(expression.value);
        if (!operator) return this.write(target, () => value);
        const given = componentOf(expression.value.type);
        const within =
          given && target.type.kind === "scalar" ? operationType(OPERATORS[operator], target.type, given) : target.type;
        return this.write(target, (old) => operate(OPERATORS[operator], within, old, value));
      }
      case "update": {
        const { operand, operator, prefix } = expression;
        const old = this.value(operand);
        const now = this.write(operand, () => operate(Operator.Add, operand.type, old, operator === "++" ? 1 : -1));
        return prefix ? now : old;
      }
      default:
        return undefined;
    }
  }

  private loop({ form, init, condition, step, body }: TypedLoop): Completion {
    if (init) this.run(init);
    for (let pass = 0; ; pass++) {
      const holds = condition && (pass > 0 || form !== "do") ? this.number(condition) : 1;
      if (!holds) return holds === 0 ? "normal" : "stuck";
      const end = this.run(body);
      if (end !== "normal" && end !== "continue") return end === "break" ? "normal" : end;
      if (step) this.value(step);
    }
  }

  private switch({ subject, cases }: TypedSwitch): Completion {
    const chosen = this.number(subject);
    const labels = cases.map(({ value }) => (value ? this.number(value) : "default"));
    if (chosen === undefined || labels.includes(undefined)) return "stuck";
    const start = labels.indexOf(labels.includes(chosen) ? chosen : "default");
    const end = this.runAll(start < 0 ? [] : cases.slice(start).map(({ body }) => body));
    return end === "break" ? "normal" : end;
  }

  private runAll(statements: readonly TypedStatement[]): Completion {
    for (const statement of statements) {
      const end = this.run(statement);
      if (end !== "normal") return end;
    }
    return this.steps < MAX_STEPS ? "normal" : "stuck";
  }

  private run(statement: TypedStatement): Completion {
    if (++this.steps >= MAX_STEPS) return "stuck";
    switch (statement.kind) {
      case "block":
        return this.runAll(statement.statements);
      case "expression":
        this.value(statement.expression);
        return "normal";
      case "declarations":
        for (const { index, type, initializer } of statement.variables) {
          const isBound = initializer && type.kind === "reference";
          this.frame.cells[index] = isBound
            ? this.bind(initializer, type)
            : cellOf(initializer ? this.value(initializer) : this.blank(type, undefined));
        }
        return "normal";
      case "if": {
        const condition = this.number(statement.condition);
        const arm = condition ? statement.whenTrue : statement.whenFalse;
        return condition === undefined ? "stuck" : arm ? this.run(arm) : "normal";
      }
      case "loop":
        return this.loop(statement);
      case "switch":
        return this.switch(statement);
      case "return":
        this.frame.result = statement.value && this.value(statement.value);
        return "return";
      case "break":
      case "continue":
        return statement.kind;
      default:
        return "stuck";
    }
  }
}

/** The number that a typed expression always has; undefined where it is no constant, or not a known one. */
export function constantOf(expression: TypedExpression, precision: Precision = "near"): number | undefined {
  if (expression.kind === "constant") return expression.value;
  const { type } = expression;
  const number = type.kind === "struct" ? asBuiltIn(expression, SCALARS.int, type.scope.tentative()) : expression;
  return numberIn(new Evaluation(precision).value(number));
}

/** The same, from syntax. */
export const constantValue = (expression: Expression, scope: Scope): number | undefined =>
  expression.kind === "number" ? expression.value : constantOf(checkExpression(expression, scope));
