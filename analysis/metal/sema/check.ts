// Turns an instance of a function into its typed body, once, when it is first asked for.
import type { Span } from "../../../core/source.js";
import type {
  Declaration,
  IfStatement,
  LoopStatement,
  MemberInitializer,
  RangeLoopStatement,
  ReturnStatement,
  Statement,
  SwitchStatement,
  VariableDeclaration,
} from "../../../grammars/metal/tree.js";
import { checkAssertion } from "./assertions.js";
import {
  type Body,
  constant,
  type MemberInitialization,
  type TypedBlock,
  type TypedExpression,
  type TypedStatement,
} from "./body.js";
import { constantOf } from "./constants.js";
import { entityOf, namesDeclaredBy, withDefinition } from "./declarations.js";
import { checkExpression, expressionFor } from "./expressions.js";
import { type FunctionInstance, genericInstance, selfOf } from "./functions.js";
import { asCondition, construct, initialize } from "./initialization.js";
import { resolveName } from "./lookup.js";
import { elementExpression, fieldExpression } from "./members.js";
import { asBuiltIn } from "./operators.js";
import { requireConstant } from "./run-time.js";
import { type LocalVariable, type Placed, type Scope, type TypeEntity, typeEntity, unresolved } from "./scope.js";
import { isInteger, referenceType, SCALARS, THREAD, type Type, UNKNOWN, VOID } from "./types.js";
import {
  deduceAuto,
  deduceWritten,
  define,
  hasInitializer,
  holdsAuto,
  localVariable,
  restsOnInitializer,
  writtenType,
} from "./variables.js";

const needsInitializer = ({ type, isConst, space }: TypeEntity): boolean =>
  holdsAuto(type) ||
  type.kind === "reference" ||
  (isConst && space === "thread" && (type.kind === "scalar" || type.kind === "vector"));

/** A jump to a label may not pass the initialiser of a variable that is still in scope there. */
function refuseSkippedInitializers({ cases }: SwitchStatement, scope: Scope): void {
  for (const [index, { statements }] of cases.entries()) {
    const next = cases[index + 1];
    if (!next) return;
    const skipped = statements
      .flatMap((statement) => (statement.kind === "declarations" ? statement.declarations : []))
      .find((it) => it.kind === "variable" && it.specifiers.length === 0 && hasInitializer(it));
    if (skipped?.kind === "variable")
      scope.fail({ kind: "skipped-initializer", at: skipped.nameAt, name: skipped.name, label: next.span });
  }
}

class BodyChecker {
  readonly variables: LocalVariable[] = [];
  readonly localStructs: Placed<Declaration>[] = [];
  /** For a loop's outermost block, the scope of the loop's variables, which it may not declare again. */
  private readonly loopHeads = new Map<Scope, Scope>();
  /** Undefined until a `return` gives `auto` a type. */
  returns: Type | undefined;
  /** Inside the arm of an `if constexpr` that the compiler leaves out. */
  private isDiscarded = false;
  /** How many statements around this one `break` or `continue` could leave. */
  private readonly targets = { break: 0, continue: 0 };

  constructor(private readonly instance: FunctionInstance) {
    this.returns = holdsAuto(instance.returns) ? undefined : instance.returns;
  }

  check(syntax: NonNullable<FunctionInstance["declaration"]["body"]>): Body {
    const { instance } = this;
    const { declaration } = instance;
    const scope = instance.scope.child();
    scope.function = instance;
    if (instance.memberOf) scope.self = selfOf(declaration);
    const parameters = declaration.parameters.map((parameter, index) =>
      this.add(parameter, parameter.isPack ? typeEntity(UNKNOWN) : (instance.parameters[index] as TypeEntity), scope),
    );
    const initializers = declaration.initializers.flatMap((initializer) => this.memberInitializer(initializer, scope));
    const block = this.block(syntax, syntax.statements, scope);
    const { variables, localStructs, returns = VOID } = this;
    return { instance, parameters, variables, localStructs, initializers, block, returns, faults: scope.faults };
  }

  private add(declaration: LocalVariable["declaration"], declared: TypeEntity, scope: Scope): LocalVariable {
    const variable = localVariable(declaration, declared, this.instance, this.variables.length);
    this.variables.push(variable);
    const { name, at } = variable;
    const earlier = scope.own(name) ?? this.loopHeads.get(scope)?.own(name);
    if (earlier?.kind === "local") scope.fail({ kind: "redefinition", of: "name", at, name, earlier: earlier.at });
    if (name) scope.declare(name, variable);
    return variable;
  }

  private memberInitializer({ name, arguments: given, span }: MemberInitializer, scope: Scope): MemberInitialization[] {
    const operands = given.map((argument) => checkExpression(argument, scope));
    const entity = resolveName(name, this.instance.scope);
    const [only] = operands;
    if (entity.kind === "field") {
      const { type } = entity.field;
      const isBound = type.kind === "reference" && only;
      const value = isBound
        ? initialize(only, type, scope)
        : construct(type, operands, span, scope, operands.length > 1 || type.kind === "array");
      return [{ target: entity.field, value }];
    }
    const target = entity.kind === "type" && entity.type.kind === "struct" ? entity.type : undefined;
    return target ? [{ target, value: construct(target, operands, span, scope, true) }] : [];
  }

  private variable(declaration: VariableDeclaration, scope: Scope): LocalVariable {
    const written = writtenType(declaration, scope);
    // A name is declared before its initialiser, unless that gives it its type.
    const early = restsOnInitializer(declaration, written) ? undefined : this.add(declaration, written, scope);
    const { declared, initializer } = define(declaration, written, scope);
    const variable = early ?? this.add(declaration, declared, scope);
    variable.initializer = initializer;
    if (!initializer && needsInitializer(written))
      scope.fail({ kind: "no-initializer", at: variable.at, name: variable.name, type: written.type });
    return variable;
  }

  /** The names of `auto [a, b] = value`, or the members of an anonymous union: references into one variable. */
  private parts(whole: LocalVariable, declaration: VariableDeclaration, scope: Scope): LocalVariable[] {
    const object = expressionFor(whole, "", whole.at, scope);
    const fields = object.type.kind === "struct" ? object.type.fields() : undefined;
    const names = declaration.bindings ?? fields?.map(({ name }) => name) ?? [];
    return names.map((name, index) => {
      const field = fields?.[index];
      const part = field
        ? fieldExpression(object, field, whole.at)
        : elementExpression(object, constant(SCALARS.int, index, whole.at), whole.at, scope);
      const variable = this.add(
        { ...declaration, name },
        typeEntity(referenceType(part.type, part.lvalue ?? THREAD)),
        scope,
      );
      variable.initializer = part;
      return variable;
    });
  }

  private declare(declaration: Declaration, scope: Scope): LocalVariable[] {
    if (declaration.kind === "variable" && declaration.name && declaration.type.kind === "named-type")
      return [this.variable(declaration, scope)];
    if (declaration.kind === "static-assert") checkAssertion(declaration, scope);
    if (declaration.kind === "using" && declaration.form === "directive") {
      const target = resolveName(declaration.target, scope);
      if (target.kind === "namespace") scope.directives = [...scope.directives, target.path];
    }
    for (const inner of withDefinition(declaration).toReversed()) {
      if (inner.kind === "struct") this.localStructs.push({ declaration: inner, scope });
      for (const name of inner.kind === "variable" ? [] : namesDeclaredBy(inner)) {
        if (name) scope.declare(name, entityOf(name, [{ declaration: inner, scope }]) ?? unresolved(UNKNOWN));
      }
    }
    if (declaration.kind !== "variable") return [];
    const variable = this.variable(declaration, scope);
    return declaration.name ? [variable] : [variable, ...this.parts(variable, declaration, scope)];
  }

  private block(syntax: Statement, statements: readonly Statement[], scope: Scope): TypedBlock {
    return { kind: "block", syntax, statements: statements.map((statement) => this.statement(statement, scope)) };
  }

  /** A statement that is no block still has a scope of its own under `if` or a loop. */
  private nested(syntax: Statement, scope: Scope, isDiscarded = false): TypedStatement {
    const wasDiscarded = this.isDiscarded;
    this.isDiscarded ||= isDiscarded;
    const statement = this.statement(
      syntax,
      isDiscarded ? scope.tentative() : syntax.kind === "declarations" ? scope.child() : scope,
    );
    this.isDiscarded = wasDiscarded;
    return statement;
  }

  private loopBody(syntax: Statement, head: Scope): TypedStatement {
    const scope = syntax.kind === "block" ? head.child() : head;
    if (scope !== head) this.loopHeads.set(scope, head);
    this.targets.break++;
    this.targets.continue++;
    const body = syntax.kind === "block" ? this.block(syntax, syntax.statements, scope) : this.nested(syntax, scope);
    this.targets.break--;
    this.targets.continue--;
    return body;
  }

  private condition(syntax: IfStatement["condition"], scope: Scope): TypedExpression {
    return asCondition(checkExpression(syntax, scope), scope);
  }

  private if(syntax: IfStatement, scope: Scope): TypedStatement {
    const condition = this.condition(syntax.condition, scope);

    const value = syntax.isConstexpr ? constantOf(condition) : undefined;
    const whenTrue = this.nested(syntax.whenTrue, scope, value === 0);
    const whenFalse = syntax.whenFalse && this.nested(syntax.whenFalse, scope, value !== undefined && value !== 0);
    if (syntax.isConstexpr && value === undefined && holdsAuto(this.instance.returns) && this.returns)
      this.returns = UNKNOWN;
    const discarded = value === undefined ? undefined : value ? whenFalse : whenTrue;
    return { kind: "if", syntax, condition, whenTrue, whenFalse, discarded };
  }

  private loop(syntax: LoopStatement, outer: Scope): TypedStatement {
    const scope = outer.child();
    const init = syntax.init && this.statement(syntax.init, scope);
    const condition = syntax.condition && this.condition(syntax.condition, scope);
    const step = syntax.step && checkExpression(syntax.step, scope);
    return { kind: "loop", syntax, form: syntax.form, init, condition, step, body: this.loopBody(syntax.body, scope) };
  }

  private rangeLoop(syntax: RangeLoopStatement, outer: Scope): TypedStatement {
    const scope = outer.child();
    const range = checkExpression(syntax.range, scope);
    const element = { type: range.type.kind === "array" ? range.type.of : UNKNOWN, lvalue: range.lvalue };
    const written = writtenType(syntax.variable, scope);
    const type = holdsAuto(written.type) ? deduceAuto(written.type, element) : written.type;
    const variable = this.add(syntax.variable, typeEntity(type, written), scope);
    for (const name of syntax.variable.bindings ?? []) scope.declare(name, unresolved(UNKNOWN));
    return { kind: "range-loop", syntax, variable, range, body: this.loopBody(syntax.body, scope) };
  }

  private switch(syntax: SwitchStatement, outer: Scope): TypedStatement {
    const subject = asBuiltIn(checkExpression(syntax.subject, outer), SCALARS.int, outer);
    const scope = outer.child();
    this.targets.break++;
    const cases = syntax.cases.map((branch) => ({
      syntax: branch,
      value: branch.value && asBuiltIn(checkExpression(branch.value, scope), SCALARS.int, scope),
      body: this.block({ kind: "block", span: branch.span, statements: branch.statements }, branch.statements, scope),
    }));
    this.targets.break--;
    refuseSkippedInitializers(syntax, scope);
    if (!isInteger(subject.type) && !subject.type.isDependent) {
      scope.fail({ kind: "operands", at: subject.span, operator: "switch", operands: [subject] });
    }
    const labels = new Map<number | undefined, Span>();
    for (const { value } of cases) {
      const number = value && constantOf(value);
      const earlier = labels.get(number);
      if (value && number === undefined) requireConstant(value, "case", scope);
      if (!value || number === undefined) continue;
      if (earlier) scope.fail({ kind: "redefinition", of: "case", at: value.span, name: String(number), earlier });
      else labels.set(number, value.span);
    }
    return { kind: "switch", syntax, subject, cases };
  }

  private return(syntax: ReturnStatement, scope: Scope): TypedStatement {
    const given = syntax.value && checkExpression(syntax.value, scope);
    const { declaration, returns } = this.instance;
    if (!this.isDiscarded) this.returns ??= given ? deduceWritten(declaration.returns, returns, given) : VOID;
    const type = declaration.role === "constructor" ? VOID : (this.returns ?? UNKNOWN);
    if (!given && type !== VOID && !type.isDependent) scope.fail({ kind: "no-result", at: syntax.span, type });
    return { kind: "return", syntax, value: given && initialize(given, type, scope) };
  }

  private statement(syntax: Statement, scope: Scope): TypedStatement {
    switch (syntax.kind) {
      case "expression":
        return { kind: "expression", syntax, expression: checkExpression(syntax.expression, scope) };
      case "declarations": {
        const only = syntax.declarations.length === 1 ? syntax.declarations[0] : undefined;
        // A list that has grown holds room for many more, and bodies are kept.
        const variables = only
          ? this.declare(only, scope)
          : syntax.declarations.flatMap((it) => this.declare(it, scope));
        return { kind: "declarations", syntax, variables };
      }
      case "block":
        return this.block(syntax, syntax.statements, scope.child());
      case "if":
        return this.if(syntax, scope);
      case "loop":
        return this.loop(syntax, scope);
      case "range-loop":
        return this.rangeLoop(syntax, scope);
      case "switch":
        return this.switch(syntax, scope);
      case "return":
        return this.return(syntax, scope);
      case "break":
      case "continue":
        if (this.targets[syntax.kind] === 0) scope.fail({ kind: "stray-jump", at: syntax.span, word: syntax.kind });
        return { kind: syntax.kind, syntax };
      case "other-statement":
        return { ...this.block(syntax, syntax.statements, scope), kind: "other-statement", what: syntax.what };
    }
  }
}

const bodies = new WeakMap<FunctionInstance, Body | BodyChecker>();

/** Undefined for a function with no definition in sight, and for one whose own check is asking. */
export function bodyOf(instance: FunctionInstance): Body | undefined {
  const known = bodies.get(instance);
  const { body: syntax } = instance.declaration;
  if (known || !syntax) return known instanceof BodyChecker ? undefined : known;
  const checker = new BodyChecker(instance);
  bodies.set(instance, checker);
  let body: Body | undefined;
  try {
    body = instance.scope.program.nested(() => checker.check(syntax));
  } finally {
    if (body) bodies.set(instance, body);
    else bodies.delete(instance);
  }
  return body;
}

/** What a call gives. For `auto` this checks the function's body. */
export function returnTypeOf(instance: FunctionInstance): Type {
  if (!holdsAuto(instance.returns)) return instance.returns;
  return (bodyOf(instance) ?? bodies.get(instance))?.returns ?? UNKNOWN;
}

/** The body of a lambda of this type, with nothing known of its `auto` parameters; undefined for any other type. */
export function lambdaBodyOf(type: Type): Body | undefined {
  const placed = type.kind === "function" && type.isLambda ? type.functions?.overloads[0] : undefined;
  return placed && bodyOf(genericInstance(placed));
}
