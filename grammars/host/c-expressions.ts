// The types and expressions of C, C++ and Objective-C.
import type { Span } from "../../core/source.js";
import { wordSet } from "../../core/words.js";
import { numberAt } from "./literals.js";
import { Reader } from "./reader.js";
import type { Argument, HostType, Node, Parameter, StringLiteral } from "./syntax.js";

const MACRO = /^[A-Z_][A-Z\d_]*$/;
const QUALIFIER =
  /^(?:const|constexpr|constinit|static|extern|inline|virtual|explicit|friend|volatile|mutable|register|thread_local|typename|struct|class|union|enum|restrict|nullable|nonnull|_Null\w+|_Nonnull|__(?:restrict_*|block|weak|strong|bridge\w*|unused|unsafe_unretained|autoreleasing|kindof))$/;
const ATTRIBUTE = /^(?:__attribute__|alignas|_Alignas|__declspec|API_\w*AVAILABLE)$/;
const PARTS_OF_NUMBER_TYPES = wordSet("unsigned signed long short int char double");
const POINTERS = wordSet("* & &&");
const ACCESSORS = wordSet(". -> ::");
const PREFIXES = wordSet("- + ! ~ & * ++ -- new delete");
const NO_TYPE = /^(?:return|new|delete|throw|else|goto|sizeof|case|operator|in|co_\w+|@\w+)$/;
const CONSTANTS = new Map<string, boolean | null>([
  ...["true", "YES"].map((word) => [word, true] as const),
  ...["false", "NO"].map((word) => [word, false] as const),
  ...["nil", "NULL", "nullptr"].map((word) => [word, null] as const),
]);

/** The expression that names a type, as the callee of its constructor. */
export function nodeOfType({ name, arguments: typeArguments, at }: HostType): Node {
  if (!name.includes(".")) return { kind: "name", at, name, typeArguments };
  const [head = "", ...rest] = name.split(".");
  const first: Node = { kind: "name", at, name: head, typeArguments };
  return rest.reduce<Node>((object, part) => ({ kind: "member", at, object, name: part, typeArguments }), first);
}

export abstract class CExpressions extends Reader {
  protected qualifiers(found: string[] = []): string[] {
    for (let first = this.at; ; first = this.at) {
      if (this.word(1) === "(" && ATTRIBUTE.test(this.word())) this.skip();
      else if (this.peek()?.kind === "word" ? !QUALIFIER.test(this.word()) : !this.isStandardAttribute()) return found;
      this.skip();
      found.push(this.written(first));
    }
  }

  /** `[[a]]`, as against the nested message `[[a b] c]`. */
  private isStandardAttribute(): boolean {
    return this.word() === "[" && this.word(1) === "[" && this.peek()?.close === (this.peek(1)?.close ?? 0) + 1;
  }

  /** A type without its pointers. */
  protected baseType(modifiers?: string[]): HostType | undefined {
    this.qualifiers(modifiers);
    const first = this.at;
    const words: string[] = [];
    while (PARTS_OF_NUMBER_TYPES.has(this.word())) words.push(this.skip());
    let name = words.join(" ");
    let parts: HostType[] = [];
    if (!name) {
      this.eat("::");
      do {
        if (this.peek()?.kind !== "word" || NO_TYPE.test(this.word())) return undefined;
        words.push(this.skip());
        parts = this.typeArguments() ?? [];
      } while (this.peek(1)?.kind === "word" && this.eat("::"));
      name = words.join(".");
    }
    const type = { name, arguments: parts, at: this.from(first) };
    this.qualifiers(modifiers);
    return type;
  }

  protected pointersTo(base: HostType, modifiers?: string[]): HostType {
    let type = base;
    while (POINTERS.has(this.word())) {
      type = { name: "*", arguments: [type], at: { ...base.at, end: this.peek()?.end ?? 0 } };
      this.skip();
      this.qualifiers(modifiers);
    }
    return type;
  }

  protected arraysOf(element: HostType): HostType {
    if (this.word() !== "[" || this.isStandardAttribute()) return element;
    const [length] = this.items(() => this.expression());
    return { name: "[]", arguments: [this.arraysOf(element)], length, at: element.at };
  }

  protected type(): HostType | undefined {
    const base = this.baseType();
    return base && this.pointersTo(base);
  }

  protected parameters(): Parameter[] {
    const parameters = this.items(() => {
      const first = this.at;
      const type = this.type();
      // A block or a pointer to a function: `void (^name)(…)`.
      if (this.word() === "(" && /^[\^*]$/.test(this.word(1)))
        return { name: this.word(2), type: undefined, at: this.from(first) };
      const name = this.name() ?? "";
      const whole = type && this.arraysOf(type);
      return { name, type: whole, value: this.eat("=") ? this.expression() : undefined, at: this.from(first) };
    });
    return parameters.filter(({ type }) => type?.name !== "void");
  }

  protected arguments(): Argument[] {
    return this.items(() => {
      const isDesignated = this.word() === "." && this.word(2) === "=";
      const label = isDesignated ? this.word(1) : undefined;
      if (isDesignated) this.at += 3;
      return { label, value: this.expression() };
    });
  }

  private message(): Node {
    const first = this.at;
    const [callee, given] = this.inside((): [Node, Argument[]] => {
      const object = this.expression();
      const name = this.name() ?? "";
      const selector: Node = { kind: "member", at: this.from(first + 1), object, name };
      const found: Argument[] = [];
      for (let label: string | undefined; this.eat(":") || this.eat(","); label = this.name()) {
        found.push({ label, value: this.expression() });
      }
      return [selector, found];
    });
    return { kind: "call", at: this.from(first), form: "message", callee, arguments: given };
  }

  /** A lambda after its captures, or a block after its caret. */
  private closure(): Node {
    const first = this.at;
    this.skip();
    this.skipTo("(", "{");
    const parameters = this.word() === "(" ? this.parameters() : [];
    this.skipTo("{");
    const body = this.block();
    return { kind: "function", at: this.from(first), name: undefined, parameters, modifiers: [], body };
  }

  private boxed(): Node {
    const first = this.at++;
    if (this.word() !== "[" && this.word() !== "{") return this.primary();
    const isList = this.word() === "[";
    const pairs = this.items(
      () => [this.expression(), this.eat(":") ? this.expression() : this.other(this.at)] as const,
    );
    const at = this.from(first);
    return isList
      ? { kind: "list", at, items: pairs.map(([value]) => ({ value })) }
      : { kind: "dictionary", at, entries: pairs };
  }

  /** Adjacent literals, and the macros between them. */
  private strings(): Node {
    const first = this.at;
    const parts: StringLiteral["parts"][number][] = [];
    const isMacro = (): boolean => MACRO.test(this.word()) && !/^[:(]$/.test(this.word(1));
    while (this.peek()?.kind === "string" || isMacro()) {
      const start = this.at;
      const name = this.name();
      const at: Span = this.from(start);
      if (name) parts.push({ kind: "interpolation", at, value: { kind: "name", at, name } });
      else for (const part of this.stringParts()) parts.push(part);
    }
    return { kind: "string", at: this.from(first), parts };
  }

  /** Passes the bracket in hand, and gives its type if it holds nothing else. */
  private bracketedType(): HostType | undefined {
    return this.inside(() => {
      const type = this.type();
      return this.peek() ? undefined : type;
    });
  }

  private parenthesized(): Node {
    const first = this.at;
    const type = this.attempt(() => {
      const found = this.bracketedType();
      const next = this.peek();
      const isPlainlyType = found?.name === "*" || /_t$|^(?:unsigned|int|float|id|NS\w+)\b/.test(found?.name ?? "");
      const startsOperand =
        next?.kind === "mark" ? /^[({@!~]$/.test(next.text) || (isPlainlyType && /^[-&*[]$/.test(next.text)) : !!next;
      // In a message, a label may follow an argument in parentheses.
      return startsOperand && (isPlainlyType || this.word(1) !== ":") ? found : undefined;
    });
    if (type) {
      const value = this.operand();
      return { kind: "cast", at: this.from(first), value, type };
    }
    const items = this.items(() => this.expression());
    return this.asOne(first, items);
  }

  private primary(): Node {
    const first = this.at;
    const token = this.peek();
    const word = this.word();
    // Two operands meet only where they are strings.
    const next = this.peek(1)?.kind;
    const isJoined =
      (next === "string" || (next === "word" && MACRO.test(this.word(1)) && this.word(2) !== "(")) && MACRO.test(word);
    if (token?.kind === "string" || isJoined) return this.strings();
    if (word === "(") return this.parenthesized();
    if (word === "@") return this.boxed();
    if (word === "^") return this.closure();
    if (word === "[")
      return /^[({]$/.test(this.tokens[(token?.close ?? 0) + 1]?.text ?? "") ? this.closure() : this.message();
    if (word === "{") {
      const items = this.arguments();
      return { kind: "list", at: this.from(first), items };
    }
    if (token?.kind === "number" && this.skip()) return numberAt(this.from(first), "c");
    if (token?.kind === "character") this.skip();
    else this.eat("::");
    const name = token?.kind === "character" ? undefined : this.name();
    if (name === undefined) return this.other(first);
    const at = this.from(first);
    const value = CONSTANTS.get(name);
    return value === undefined ? { kind: "name", at, name, typeArguments: undefined } : { kind: "constant", at, value };
  }

  private postfix(node: Node, first: number): Node | undefined {
    const word = this.word();
    const isNamed = node.kind === "name" || node.kind === "member";
    if (ACCESSORS.has(word) && this.peek(1)?.kind === "word") {
      this.skip();
      const name = this.skip();
      return { kind: "member", at: this.from(first), object: node, name, typeArguments: undefined };
    }
    if (word === "<" && isNamed) {
      const typeArguments = this.attempt(() => {
        const found = this.typeArguments();
        return /^(?:[({]|::)$/.test(this.word()) ? found : undefined;
      });
      return typeArguments && { ...node, at: this.from(first), typeArguments };
    }
    // A brace after a macro opens the statement that the macro governs.
    if (word === "(" || (word === "{" && isNamed && !/^[A-Z\d_]{3,}$/.test(node.name))) {
      const given = this.arguments();
      const at = this.from(first);
      const type = node.kind === "name" && node.name.endsWith("_cast") ? node.typeArguments?.[0] : undefined;
      if (type && given[0]) return { kind: "cast", at, value: given[0].value, type };
      return { kind: "call", at, form: word === "(" ? "call" : "braces", callee: node, arguments: given };
    }
    if (word === "[") {
      const index = this.inside(() => this.expression());
      return { kind: "index", at: this.from(first), object: node, index };
    }
    return word === "++" || word === "--" ? this.increment(first, this.skip(), node) : undefined;
  }

  private increment(first: number, operator: string, target: Node): Node {
    const at = this.from(first);
    return {
      kind: "assignment",
      at,
      operator: operator[0],
      target,
      value: { kind: "number", at, value: 1, isInteger: true },
    };
  }

  /** `sizeof(T)` is a call of `sizeof` whose type argument is `T`. A lone name may be a variable's all the same. */
  private sizeOf(): Node | undefined {
    const first = this.at++;
    const type = this.bracketedType();
    const at = this.from(first);
    return (
      type && {
        kind: "call",
        at,
        form: "call",
        callee: { kind: "name", at, name: "sizeof", typeArguments: [type] },
        arguments: [],
      }
    );
  }

  protected operand(): Node {
    const first = this.at;
    const operator = this.word();
    if (PREFIXES.has(operator)) {
      this.skip();
      const operand = this.operand();
      if (operator === "++" || operator === "--") return this.increment(first, operator, operand);
      return operator === "new" ? operand : { kind: "unary", at: this.from(first), operator, operand };
    }
    if (operator === "sizeof" && this.word(1) !== "(" && this.skip()) {
      const callee: Node = { kind: "name", at: this.from(first), name: operator };
      const value = this.operand();
      return { kind: "call", at: this.from(first), form: "call", callee, arguments: [{ value }] };
    }
    let node = (operator === "sizeof" && this.word(1) === "(" && this.attempt(() => this.sizeOf())) || this.primary();
    if (this.at === first) return node;
    for (let next = this.postfix(node, first); next; next = this.postfix(node, first)) node = next;
    return node;
  }
}
