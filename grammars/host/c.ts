// The statements and declarations of C, C++ and Objective-C, from tokens to the host syntax.
import { type SourceFile, type Span, textOf } from "../../core/source.js";
import { wordSet } from "../../core/words.js";
import { CExpressions, nodeOfType } from "./c-expressions.js";
import { lexHost } from "./lexer.js";
import type { Arm, Block, HostFile, HostType, Node, Parameter, TypeDeclaration } from "./syntax.js";

const AFTER_PARAMETERS = /^(?:const|noexcept|override|final|&&?|\(|[A-Z_][A-Z\d_]+|__attribute__)$/;
const CAPITALS = /^[A-Z\d_]+$/;
const STARTS_DEFINITION = wordSet("struct class union enum NS_ENUM NS_OPTIONS");

class CReader extends CExpressions {
  /** In a function, `T x(a)` makes a variable. Elsewhere it mostly declares a function. */
  private isInFunction = false;

  private body(): Block {
    const outer = this.isInFunction;
    this.isInFunction = true;
    const body = this.block();
    this.isInFunction = outer;
    return body;
  }

  private single(): Node {
    const first = this.at;
    const [only, ...more] = this.word() === ";" ? [] : [this.statement()].flat();
    this.eat(";");
    return only && more.length === 0
      ? only
      : { kind: "block", at: this.from(first), statements: only ? [only, ...more] : [] };
  }

  private head(): Node {
    this.eat("constexpr");
    return this.inside(() => {
      const first = this.at;
      const declared = this.attempt(() => {
        const [found] = this.declaration() ?? [];
        return found?.kind === "variable" && found.value ? found : undefined;
      });
      const left = declared ?? this.expression();
      if (!this.eat(";")) return left;
      const right = this.expression();
      return { kind: "binary", at: this.from(first), operator: "&&", left, right };
    });
  }

  private loop(): Node {
    const first = this.at;
    const keyword = this.skip();
    const head =
      keyword === "for"
        ? this.inside(() => this.forHead())
        : { condition: keyword === "while" ? this.head() : undefined };
    const body = this.single();
    const condition = keyword === "do" && this.eat("while") ? this.head() : head.condition;
    return { kind: "loop", at: this.from(first), ...head, condition, body };
  }

  private forHead(): Partial<Record<"target" | "sequence" | "start" | "condition" | "step", Node | undefined>> {
    const first = this.at;
    this.skipTo(";", ":", "in", "=");
    if (this.word() === ":" || this.word() === "in") {
      const target: Node = { kind: "name", at: this.from(this.at - 1), name: this.word(-1) };
      this.skip();
      return { target, sequence: this.expression() };
    }
    this.at = first;
    const start = this.single();
    const condition = this.word() === ";" ? undefined : this.expression();
    this.skipTo(";");
    this.skip();
    return { start, condition, step: this.statements() };
  }

  private arm(): Arm {
    const patterns: Node[] = [];
    let isDefault = false;
    while (this.word() === "case" || this.word() === "default") {
      if (this.skip() === "case") patterns.push(this.binary());
      else isDefault = true;
      this.skipTo(":");
      this.skip();
    }
    return { patterns: isDefault ? [] : patterns, body: this.statements("case", "default") };
  }

  /** A constructor's initialisers become assignments. */
  private initializers(): Node[] {
    const assignments: Node[] = [];
    while (this.eat(":") || this.eat(",")) {
      const first = this.at;
      const target = this.baseType();
      const values = this.arguments().map(({ value }) => value);
      const value = this.asOne(first, values);
      if (!target) continue;
      const object: Node = { kind: "name", at: target.at, name: "this" };
      assignments.push({
        kind: "assignment",
        at: this.from(first),
        target: { kind: "member", at: target.at, object, name: target.name },
        value,
      });
    }
    return assignments;
  }

  /** From the parameters on. Undefined unless a body follows them. */
  private routine(
    first: number,
    path: string,
    result: HostType | undefined,
    modifiers: readonly string[],
  ): Node | undefined {
    const open = this.at;
    this.skip();
    while (AFTER_PARAMETERS.test(this.word())) this.skip();
    if (this.eat("->")) this.type();
    const rest = this.at;
    this.at = open;
    if (!/^[{:]$/.test(this.tokens[rest]?.text ?? "") || rest >= this.limit) return undefined;
    const parameters = this.parameters();
    this.at = rest;
    const initializers = this.initializers();
    const { statements } = this.body();
    const body: Block = { kind: "block", at: this.from(rest), statements: [...initializers, ...statements] };
    const [name, owner] = path.split(".").reverse();
    return { kind: "function", at: this.from(first), name, owner, parameters, result, modifiers, body };
  }

  private declarators(first: number, base: HostType, shared: readonly string[]): Node[] | undefined {
    const found: Node[] = [];
    do {
      const modifiers = [...shared];
      const pointer = this.pointersTo(base, modifiers);
      const named = this.baseType(modifiers);
      if (!named) break;
      // What looked like the type was a macro before it.
      if (found.length === 0 && (this.peek()?.kind === "word" || this.word() === "*") && !CAPITALS.test(this.word())) {
        return pointer === base || CAPITALS.test(named.name)
          ? this.declarators(first, pointer === base ? named : pointer, modifiers)
          : undefined;
      }
      const routine = this.word() === "(" ? this.routine(first, named.name, pointer, modifiers) : undefined;
      if (routine) return [routine];
      const type = this.arraysOf(pointer);
      this.qualifiers(modifiers);
      if (this.word() === ":" && this.peek(1)?.kind === "number") modifiers.push(`${this.skip()}${this.skip()}`);
      const value = this.initializer(type);
      if (value === "prototype") {
        this.skipTo(";");
        return [];
      }
      const { start, end } = this.from(found.length === 0 ? first : this.at - 1);
      const at = { file: this.file, start: Math.min(start, named.at.start), end };
      found.push({ kind: "variable", at, target: nodeOfType(named), type, value, modifiers });
    } while (this.eat(","));
    return found.length > 0 && (!this.peek() || this.word() === ";") ? found : undefined;
  }

  private initializer(type: HostType): Node | "prototype" | undefined {
    if (this.eat("=")) return this.expression();
    const first = this.at;
    const bracket = this.word();
    if (bracket !== "(" && bracket !== "{") return undefined;
    if (bracket === "(" && !this.isInFunction && !/^(?:string|number)$/.test(this.peek(1)?.kind ?? ""))
      return "prototype";
    const given = this.arguments();
    const at = this.from(first);
    if (type.name === "[]") return { kind: "list", at, items: given };
    return { kind: "call", at, form: bracket === "(" ? "call" : "braces", callee: nodeOfType(type), arguments: given };
  }

  private declaration(): Node[] | undefined {
    const first = this.at;
    const modifiers: string[] = [];
    this.eat("~");
    const base = this.baseType(modifiers);
    if (!base) return undefined;
    if (this.word() === "::" && this.word(1) === "~") this.at += 3;
    if (this.word() !== "(") return this.declarators(first, base, modifiers);
    const routine = this.isInFunction ? undefined : this.routine(first, base.name, undefined, modifiers);
    return routine && [routine];
  }

  private enumerators(): Block {
    const first = this.at;
    const statements = this.items((): Node => {
      const start = this.at;
      const name = this.skip();
      const target: Node = { kind: "name", at: this.from(start), name };
      const value = this.eat("=") ? this.expression() : undefined;
      return { kind: "variable", at: this.from(start), target, value, modifiers: ["case"] };
    });
    return { kind: "block", at: this.from(first), statements };
  }

  /** A struct, class, union or enum with its body. */
  private definition(): TypeDeclaration | undefined {
    const first = this.at;
    const keyword = this.skip();
    const isMacro = keyword.startsWith("NS_");
    const form = isMacro ? "enum" : (keyword as TypeDeclaration["form"]);
    const isUnscoped = form === "enum" && !/^(?:class|struct)$/.test(this.word());
    const modifiers: string[] = isUnscoped ? ["unscoped"] : [];
    const types = isMacro ? this.items(() => this.type()).reverse() : [];
    while (!isMacro && this.peek()?.kind === "word" && !this.eat("final")) {
      types[0] = this.baseType(modifiers);
      if (!types[0]) break;
    }
    while (this.eat(":") || this.eat(",")) {
      while (/^(?:public|private|protected)$/.test(this.word())) this.skip();
      types[Math.max(types.length, 1)] = this.baseType();
    }
    if (this.word() !== "{") return undefined;
    const outer = this.isInFunction;
    this.isInFunction = false;
    const body = form === "enum" ? this.enumerators() : this.block();
    this.isInFunction = outer;
    const bases = types.slice(1).filter((it) => it !== undefined);
    return {
      kind: "type",
      at: this.from(first),
      form,
      name: types[0]?.name ?? "",
      bases,
      modifiers: this.qualifiers(modifiers),
      body,
    };
  }

  private withDefinition(): Node[] | undefined {
    const first = this.at;
    const isTypedef = this.eat("typedef");
    while (this.eat("static") || this.eat("const"));
    const defined = STARTS_DEFINITION.has(this.word()) ? this.attempt(() => this.definition()) : undefined;
    if (!defined && !isTypedef) return undefined;
    const named = defined && { ...defined, name: defined.name || (isTypedef ? this.word() : "") };
    const base = named ? { name: named.name, arguments: [], at: named.at } : this.baseType();
    const variables = (base && this.attempt(() => this.declarators(this.at, base, []))) ?? [];
    const declared = variables.flatMap((it): Node[] => {
      if (!isTypedef || it.kind !== "variable" || it.target.kind !== "name" || !it.type) return [it];
      return it.target.name === it.type.name ? [] : [{ kind: "alias", at: it.at, name: it.target.name, type: it.type }];
    });
    return named ? [{ ...named, at: { ...named.at, start: this.from(first).start } }, ...declared] : declared;
  }

  private method(): Node {
    const first = this.at;
    const modifiers = this.skip() === "+" ? ["static"] : [];
    const typeInParentheses = (): HostType | undefined =>
      this.word() === "(" ? this.inside(() => this.type()) : undefined;
    const result = typeInParentheses();
    const name = this.name();
    const parameters: Parameter[] = [];
    for (let label: string | undefined; this.eat(":"); label = this.name()) {
      const start = this.at;
      const type = typeInParentheses();
      parameters.push({ label, type, name: this.name() ?? "", at: this.from(start) });
    }
    this.skipTo("{", ";");
    if (this.word() !== "{") return this.other(first);
    const body = this.body();
    return { kind: "function", at: this.from(first), name, parameters, result, modifiers, body };
  }

  private objectiveClass(): Node {
    const first = this.at;
    const form = this.skip() === "@implementation" ? "extension" : "class";
    const name = this.name() ?? "";
    if (this.word() === ";") return this.other(first);
    const base = this.eat(":") ? this.baseType() : undefined;
    if (this.word() === "(") this.skip();
    this.typeArguments();
    const start = this.at;
    const statements = [...this.block().statements, ...this.statements("@end").statements];
    const body: Block = { kind: "block", at: this.from(start), statements };
    this.skip();
    return { kind: "type", at: this.from(first), form, name, bases: base ? [base] : [], modifiers: [], body };
  }

  protected statement(): Node | readonly Node[] {
    const first = this.at;
    const keyword = this.word();
    switch (keyword) {
      case "{":
        return this.block();
      case "if": {
        this.skip();
        const [condition, whenTrue] = [this.head(), this.single()];
        const whenFalse = this.eat("else") ? this.single() : undefined;
        return { kind: "if", at: this.from(first), condition, whenTrue, whenFalse };
      }
      case "for":
      case "while":
      case "do":
        return this.loop();
      case "switch": {
        this.skip();
        const [subject, arms]: [Node, Arm[]] = [this.head(), []];
        this.inside(() => {
          while (this.peek()) arms.push(this.arm());
        });
        return { kind: "match", at: this.from(first), subject, arms };
      }
      case "return":
      case "throw":
      case "break":
      case "continue": {
        this.skip();
        const value = this.word() === ";" ? undefined : this.expression();
        return { kind: "jump", at: this.from(first), form: keyword, value };
      }
      case "try":
      case "@try":
      case "@autoreleasepool":
      case "@synchronized":
        this.skipTo("{");
        return this.block();
      case "catch":
      case "@catch":
        this.skipTo("{");
        return this.other(first, [this.block()]);
      case "namespace": {
        this.skip();
        const name = this.baseType()?.name ?? "";
        const body = this.block();
        return name
          ? { kind: "type", at: this.from(first), form: "namespace", name, bases: [], modifiers: [], body }
          : body.statements;
      }
      case "using": {
        const [name, isAlias] = [this.word(1), this.word(2) === "="];
        this.at += isAlias ? 3 : 1;
        const type = isAlias ? this.type() : undefined;
        this.skipTo(";");
        return type ? { kind: "alias", at: this.from(first), name, type } : [];
      }
      case "template":
        this.skip();
        for (let depth = Number(this.eat("<")); depth > 0 && this.peek(); this.skip()) {
          depth += Number(this.word() === "<") - Number(this.word() === ">");
        }
        return [];
      case "@interface":
      case "@implementation":
      case "@protocol":
        return this.objectiveClass();
      case "@property":
        this.skip();
        if (this.word() === "(") this.skip();
        return [];
      default:
        return this.plainStatement();
    }
  }

  private plainStatement(): Node | readonly Node[] {
    const first = this.at;
    const keyword = this.word();
    if (!this.isInFunction && (keyword === "-" || keyword === "+")) return this.method();
    if (keyword === "extern" && this.peek(1)?.kind === "string") {
      this.at += 2;
      return this.block().statements;
    }
    // A label, `public:`, or a macro that stands alone on its line.
    const isLone = this.peek(1)?.startsLine && this.peek(1)?.kind === "word" && /^[A-Z_][A-Z\d_]+$/.test(keyword);
    if (isLone || (this.peek()?.kind === "word" && this.word(1) === ":")) {
      this.at += isLone ? 1 : 2;
      return [];
    }
    const declared = this.attempt(() => this.withDefinition()) ?? this.attempt(() => this.declaration());
    if (declared) return declared;
    const expression = this.expression();
    return this.at === first ? [] : expression;
  }
}

function directiveOf(at: Span): Node[] {
  const [, module] = /^#\s*(?:include|import)\s*["<]([^">]+)/.exec(textOf(at)) ?? [];
  if (module) return [{ kind: "import", at, module }];
  const [head, name, list] = /^#\s*define\s+(\w+)(?:\(([^)]*)\))?/.exec(textOf(at)) ?? [];
  if (!head || !name) return [];
  const rest = { ...at, start: at.start + head.length };
  const body = { ...new CReader(at.file, lexHost(rest, "c").tokens, "c").statements(), at: rest };
  const modifiers = ["define"];
  if (list !== undefined) {
    const parameters = (list.match(/\w+/g) ?? []).map((parameter) => ({ name: parameter, at }));
    return [{ kind: "function", at, name, parameters, modifiers, body }];
  }
  const target: Node = { kind: "name", at: { ...at, start: rest.start - name.length, end: rest.start }, name };
  return [
    { kind: "variable", at, target, value: body.statements.length === 1 ? body.statements[0] : undefined, modifiers },
  ];
}

/** Includes and macros come first, wherever they stand. */
export function parseC(file: SourceFile): HostFile {
  const at = { file, start: 0, end: file.text.length };
  const { tokens, directives, comments, faults } = lexHost(at, "c");
  const statements = [...directives.flatMap(directiveOf), ...new CReader(file, tokens, "c").statements().statements];
  return { file, language: "c", root: { kind: "block", at, statements }, comments, faults };
}
