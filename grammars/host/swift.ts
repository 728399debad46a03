// Swift, from tokens to the host syntax.
import type { SourceFile, Span } from "../../core/source.js";
import { lexHost } from "./lexer.js";
import { numberAt } from "./literals.js";
import { Reader } from "./reader.js";
import type { Argument, Arm, Block, HostFile, HostType, Node, Parameter, TypeDeclaration } from "./syntax.js";

const MODIFIER =
  /^(?:@\w+|public|private|fileprivate|internal|package|open|static|final|override|mutating|nonmutating|lazy|weak|unowned|required|convenience|indirect|nonisolated|dynamic)$/;
const TYPE_FORMS = new Map<string, TypeDeclaration["form"]>([
  ["struct", "struct"],
  ["class", "class"],
  ["actor", "class"],
  ["protocol", "class"],
  ["enum", "enum"],
  ["extension", "extension"],
]);
const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["nil", null],
]);

class SwiftReader extends Reader {
  /** The bracket in which a brace opens a statement's body, and no trailing closure. */
  private headOf: number | undefined;

  private continuesLine(): boolean {
    return this.peek()?.startsLine === false && this.word() !== ";";
  }

  private head<Result>(read: () => Result): Result {
    const outer = this.headOf;
    this.headOf = this.limit;
    const result = read();
    this.headOf = outer;
    return result;
  }

  protected type(): HostType | undefined {
    while (/^(?:@\w+|inout|some|any|borrowing|consuming)$/.test(this.word())) this.skip();
    const first = this.at;
    const bracket = this.word();
    let name = bracket === "[" ? "[]" : "()";
    let parts: (HostType | undefined)[] = [];
    if (bracket === "[" || bracket === "(") {
      parts = this.items(() => {
        if (bracket === "(") this.label();
        return this.type();
      });
    } else {
      const path: string[] = [];
      do {
        path.push(this.name() ?? "");
        parts = this.typeArguments() ?? [];
      } while (this.isAttached() && this.eat("."));
      name = path.join(".");
    }
    const type = { name, arguments: parts.filter((part) => part !== undefined), at: this.from(first) };
    while (this.continuesLine() && /^(?:\?\??|!|\.\.\.|async|throws)$/.test(this.word())) {
      if (this.peek()?.kind === "mark" && !this.isAttached()) break;
      this.skip();
    }
    if (bracket === "(" && this.eat("->")) this.type();
    return name ? type : undefined;
  }

  private label(): string | undefined {
    const label = this.word(1) === ":" ? this.name() : undefined;
    if (label) this.skip();
    return label;
  }

  private arguments(): Argument[] {
    return this.items(() => ({ label: this.label(), value: this.expression() }));
  }

  private collection(): Node {
    const first = this.at;
    const pairs = this.items(() => [this.expression(), this.eat(":") ? this.expression() : undefined] as const);
    const entries = pairs.flatMap(([key, value]) =>
      value && key.at.end > key.at.start ? [[key, value] as const] : [],
    );
    if (pairs.some(([, value]) => value)) return { kind: "dictionary", at: this.from(first), entries };
    return { kind: "list", at: this.from(first), items: pairs.map(([value]) => ({ value })) };
  }

  private closure(): Node {
    const first = this.at;
    let parameters: Parameter[] = [];
    const body = this.inside(() => {
      const signature = this.attempt(() => {
        if (this.word() === "[") this.skip();
        const names = this.word() === "(" ? this.items(() => this.parameter()) : [];
        while (this.peek()?.kind === "word" && !/^(?:in|for)$/.test(this.word()) && !this.eat("throws")) {
          names.push(this.parameter());
          if (!this.eat(",")) break;
        }
        if (this.eat("->")) this.type();
        return this.eat("in") ? names : undefined;
      });
      parameters = (signature ?? []).map((parameter) => ({ ...parameter, label: undefined }));
      return this.statements();
    });
    return { kind: "function", at: this.from(first), name: undefined, parameters, modifiers: [], body };
  }

  private primary(): Node {
    const first = this.at;
    const [token, word] = [this.peek(), this.word()];
    if (token?.kind === "string") {
      const interpolate = (code: Span): Node =>
        new SwiftReader(this.file, lexHost(code, "swift").tokens, "swift").expression();
      const parts = this.stringParts(interpolate);
      return { kind: "string", at: this.from(first), parts };
    }
    if (word === "if" || word === "switch") return word === "if" ? this.conditional() : this.match();
    if (word === "[") return this.collection();
    if (word === "{") return this.closure();
    if (word === "(") {
      const items = this.arguments();
      return items.length === 1 && items[0] ? items[0].value : { kind: "list", at: this.from(first), items };
    }
    if (token?.kind === "number" && this.skip()) return numberAt(this.from(first), "swift");
    const isImplicit = this.eat(".");
    const name = this.name();
    if (name === undefined) return this.other(first);
    const [at, value] = [this.from(first), CONSTANTS.get(name)];
    if (isImplicit) return { kind: "member", at, object: undefined, name };
    return value === undefined ? { kind: "name", at, name } : { kind: "constant", at, value };
  }

  private postfix(node: Node, first: number): Node | undefined {
    const word = this.word();
    if (word === "." && this.peek(1)) {
      this.skip();
      const name = this.name() ?? this.skip();
      return { kind: "member", at: this.from(first), object: node, name };
    }
    if (!this.continuesLine()) return undefined;
    if ((word === "?" || word === "!") && this.isAttached()) return this.skip() ? node : undefined;
    if (word === "<" && this.isAttached() && (node.kind === "name" || node.kind === "member")) {
      const typeArguments = this.typeArguments();
      return typeArguments && { ...node, at: this.from(first), typeArguments };
    }
    if (word === "[") {
      const indices = this.arguments().map(({ value }) => value);
      const index = this.asOne(first, indices);
      return { kind: "index", at: this.from(first), object: node, index };
    }
    const isClosure = word === "{" && this.headOf !== this.limit && !/^(?:willSet|didSet)$/.test(this.word(1));
    if (word === "(" || isClosure) {
      const extended = isClosure && node.kind === "call" ? node : undefined;
      const given = isClosure ? [...(extended?.arguments ?? []), { value: this.closure() }] : this.arguments();
      return { kind: "call", at: this.from(first), form: "call", callee: extended?.callee ?? node, arguments: given };
    }
    if (word !== "as" && word !== "is") return undefined;
    this.skip();
    if (this.isAttached()) this.skip();
    const type = this.type();
    return type && word === "as"
      ? { kind: "cast", at: this.from(first), value: node, type }
      : this.other(first, [node]);
  }

  protected operand(): Node {
    const first = this.at;
    const operator = this.word();
    if (/^(?:try|await|let|var)$/.test(operator)) {
      this.skip();
      if (this.isAttached() && /^[?!]$/.test(this.word())) this.skip();
      return this.operand();
    }
    if (/^[-+!~&\\]$/.test(operator)) {
      this.skip();
      const operand = this.operand();
      return { kind: "unary", at: this.from(first), operator, operand };
    }
    let node = this.primary();
    if (this.at === first) return node;
    for (let next = this.postfix(node, first); next; next = this.postfix(node, first)) node = next;
    return node;
  }

  private pattern(): Node {
    const first = this.at;
    if (this.word() === "(") return this.primary();
    const name = this.name();
    return name ? { kind: "name", at: this.from(first), name } : this.other(first);
  }

  private condition(): Node {
    const first = this.at;
    const keyword = this.word();
    let left: Node;
    if (/^(?:let|var|case)$/.test(keyword)) {
      this.skip();
      const target = keyword === "case" ? this.operand() : this.pattern();
      const type = this.eat(":") ? this.type() : undefined;
      const value = this.eat("=") ? this.expression() : { ...target };
      left = { kind: "variable", at: this.from(first), target, type, value, modifiers: [keyword] };
    } else left = this.expression();
    if (!this.eat(",")) return left;
    const right = this.condition();
    return { kind: "binary", at: this.from(first), operator: "&&", left, right };
  }

  private conditional(): Node {
    const first = this.at;
    const isGuard = this.skip() === "guard";
    const condition = this.head(() => this.condition());
    const whenTrue: Block = isGuard ? { kind: "block", at: condition.at, statements: [] } : this.block();
    const whenFalse = !this.eat("else") ? undefined : this.word() === "if" ? this.conditional() : this.block();
    return { kind: "if", at: this.from(first), condition, whenTrue, whenFalse };
  }

  private arm(): Arm {
    this.eat("@unknown");
    const patterns: Node[] = [];
    if (this.skip() === "case") {
      do patterns.push(this.binary());
      while (this.eat(","));
    }
    const guard = this.eat("where") ? this.binary() : undefined;
    this.skipTo(":");
    this.skip();
    return { patterns, guard, body: this.statements("case", "default", "@unknown") };
  }

  private match(): Node {
    const first = this.at++;
    const subject = this.head(() => this.expression());
    const arms: Arm[] = [];
    this.inside(() => {
      while (this.peek()) arms.push(this.arm());
    });
    return { kind: "match", at: this.from(first), subject, arms };
  }

  private loop(): Node {
    const first = this.at;
    const keyword = this.skip();
    const head = this.head(() => {
      if (keyword !== "for") return { condition: keyword === "while" ? this.condition() : undefined };
      while (/^(?:try|await|case|let|var)$/.test(this.word())) this.skip();
      const target = this.pattern();
      this.skipTo("in", "{");
      this.eat("in");
      return { target, sequence: this.expression(), condition: this.eat("where") ? this.expression() : undefined };
    });
    const body = this.block();
    const condition = keyword === "repeat" && this.eat("while") ? this.expression() : head.condition;
    return { kind: "loop", at: this.from(first), ...head, condition, body };
  }

  private parameter(): Parameter {
    const first = this.at;
    while (this.word().startsWith("@")) this.skip();
    const label = this.name();
    const name = (this.word(1) === ":" ? this.name() : label) ?? "";
    const type = this.eat(":") ? this.type() : undefined;
    const value = type && this.eat("=") ? this.expression() : undefined;
    return { name, label: label === "_" ? undefined : label, type, value, at: this.from(first) };
  }

  private routine(first: number, modifiers: readonly string[]): Node {
    this.eat("func");
    const name = this.skip();
    this.skipTo("(", "{");
    const parameters = this.word() === "(" ? this.items(() => this.parameter()) : [];
    while (/^(?:async|throws|rethrows)$/.test(this.word())) this.skip();
    const result = this.eat("->") ? this.type() : undefined;
    if (this.word() === "where") this.skipTo("{");
    if (this.word() !== "{") return this.other(first);
    const body = this.block();
    return { kind: "function", at: this.from(first), name, parameters, result, modifiers, body };
  }

  private variable(first: number, modifiers: readonly string[]): Node {
    const target = this.pattern();
    if (modifiers.includes("case") && this.word() === "(") this.skip();
    const type = this.eat(":") ? this.type() : undefined;
    const value = this.eat("=") ? this.expression() : undefined;
    const isStored = /^(?:willSet|didSet)$/.test(this.word(1));
    if (this.word() === "{" && !isStored && target.kind === "name") {
      const body =
        this.word(1) === "get" ? this.inside(() => (this.eat("get") ? this.block() : this.statements())) : this.block();
      const at = this.from(first);
      return {
        kind: "function",
        at,
        name: target.name,
        parameters: [],
        result: type,
        modifiers: [...modifiers, "get"],
        body,
      };
    }
    if (this.word() === "{") this.skip();
    return { kind: "variable", at: this.from(first), target, type, value, modifiers };
  }

  private typeDeclaration(first: number, form: TypeDeclaration["form"], modifiers: readonly string[]): Node {
    this.skip();
    const name = this.type()?.name ?? "";
    const bases: (HostType | undefined)[] = [];
    while (this.eat(":") || this.eat(",")) bases.push(this.type());
    this.skipTo("{");
    const body = this.block();
    return {
      kind: "type",
      at: this.from(first),
      form,
      name,
      bases: bases.filter((it) => it !== undefined),
      modifiers,
      body,
    };
  }

  private modifiers(): string[] {
    const modifiers: string[] = [];
    const isModifier = (): boolean =>
      MODIFIER.test(this.word())
        ? this.word().startsWith("@") || this.peek(1)?.kind === "word" || /^(?:set|unsafe)$/.test(this.word(2))
        : this.word() === "class" && /^(?:func|var|let)$/.test(this.word(1));
    while (isModifier()) {
      const first = this.at++;
      if (this.word() === "(" && this.isAttached()) this.skip();
      modifiers.push(this.written(first));
    }
    return modifiers;
  }

  protected statement(): Node | readonly Node[] {
    const first = this.at;
    const modifiers = this.modifiers();
    const keyword = this.word();
    const form = this.peek(1)?.kind === "word" ? TYPE_FORMS.get(keyword) : undefined;
    if (form) return this.typeDeclaration(first, form, modifiers);
    switch (keyword) {
      case "let":
      case "var":
      case "case": {
        this.skip();
        const variables = [this.variable(first, [...modifiers, keyword])];
        while (this.eat(",")) variables.push(this.variable(this.at, [...modifiers, keyword]));
        return variables;
      }
      case "func":
      case "init":
      case "deinit":
      case "subscript":
        return this.routine(first, modifiers);
      case "import":
      case "typealias": {
        this.skip();
        const name = this.type()?.name ?? "";
        const type = this.eat("=") ? this.type() : undefined;
        const at = this.from(first);
        return type ? { kind: "alias", at, name, type } : { kind: "import", at, module: name };
      }
      case "if":
      case "guard":
        return this.conditional();
      case "for":
      case "while":
      case "repeat":
        return this.loop();
      case "do":
        this.skip();
        return this.block();
      case "catch":
      case "defer":
        this.skipTo("{");
        return this.other(first, [this.block()]);
      case "return":
      case "throw":
      case "break":
      case "continue": {
        this.skip();
        const hasValue = this.continuesLine() || (keyword === "return" && this.peek()?.kind === "string");
        const value = hasValue ? this.expression() : undefined;
        return { kind: "jump", at: this.from(first), form: keyword, value };
      }
      default:
        return this.label() ? this.statement() : this.expression();
    }
  }
}

export function parseSwift(file: SourceFile): HostFile {
  const at = { file, start: 0, end: file.text.length };
  const { tokens, comments, faults } = lexHost(at, "swift");
  return {
    file,
    language: "swift",
    root: { ...new SwiftReader(file, tokens, "swift").statements(), at },
    comments,
    faults,
  };
}
