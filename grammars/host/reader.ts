// What the parsers of Swift and the C family share. Brackets are matched first, so a fault costs only its own.
import type { SourceFile, Span } from "../../core/source.js";
import { wordSet } from "../../core/words.js";
import type { Token } from "./lexer.js";
import { literalOf, piecesIn } from "./literals.js";
import type { Block, HostType, Node, StringLiteral } from "./syntax.js";

const levels = (table: string): ReadonlyMap<string, number> =>
  new Map(table.split(" , ").flatMap((level, index) => level.split(" ").map((operator) => [operator, index + 1])));

const PRECEDENCE = {
  c: levels("|| , && , | , ^ , & , == != , < <= > >= , << >> , + - , * / %"),
  swift: levels("|| , && , == != === !== < <= > >= , ?? , ..< ... , + - | ^ , * / % & , << >>"),
};
const ASSIGNMENTS = wordSet("= += -= *= /= %= &= |= ^= <<= >>=");

export abstract class Reader {
  protected at = 0;
  /** The index of the bracket that closes the code in hand. */
  protected limit: number;

  constructor(
    protected readonly file: SourceFile,
    protected readonly tokens: readonly Token[],
    private readonly dialect: keyof typeof PRECEDENCE,
  ) {
    this.limit = tokens.length;
  }

  protected abstract statement(): Node | readonly Node[];
  /** An expression without binary operators. */
  protected abstract operand(): Node;
  protected abstract type(): HostType | undefined;

  protected peek(ahead = 0): Token | undefined {
    return this.at + ahead < this.limit ? this.tokens[this.at + ahead] : undefined;
  }

  protected word(ahead = 0): string {
    return this.at + ahead < this.limit ? (this.tokens[this.at + ahead]?.text ?? "") : "";
  }

  /** Passes one token, or all of a bracket. */
  protected skip(): string {
    const token = this.peek();
    if (token) this.at = (token.close ?? this.at) + 1;
    return token?.text ?? "";
  }

  protected skipTo(...texts: readonly string[]): void {
    while (this.peek() && !texts.includes(this.word())) this.skip();
  }

  protected eat(text: string): boolean {
    const isThere = this.word() === text;
    if (isThere) this.at++;
    return isThere;
  }

  protected name(): string | undefined {
    const word = this.peek()?.kind === "word" ? this.skip() : undefined;
    return word?.startsWith("`") ? word.slice(1, -1) : word;
  }

  /** Whether no space stands before the token. */
  protected isAttached(ahead = 0): boolean {
    return this.peek(ahead) !== undefined && this.peek(ahead)?.start === this.tokens[this.at + ahead - 1]?.end;
  }

  /** From the token at `first` to the last one passed. */
  protected from(first: number): Span {
    const start = this.tokens[first]?.start ?? this.tokens.at(-1)?.end ?? 0;
    return { file: this.file, start, end: Math.max(start, this.tokens[this.at - 1]?.end ?? 0) };
  }

  protected written(first: number): string {
    const { start, end } = this.from(first);
    return this.file.text.slice(start, end).replace(/\s+/g, "");
  }

  protected other(first: number, children: readonly Node[] = []): Node {
    return { kind: "other", at: this.from(first), children };
  }

  /** The one node of a list, or an `other` around them all. */
  protected asOne(first: number, nodes: readonly Node[]): Node {
    return nodes.length === 1 && nodes[0] ? nodes[0] : this.other(first, nodes);
  }

  /** Goes back if `read` finds nothing. */
  protected attempt<Result>(read: () => Result | undefined): Result | undefined {
    const first = this.at;
    const result = read();
    if (result === undefined) this.at = first;
    return result;
  }

  /** Reads the inside of the bracket in hand, and goes past its end whatever was read. */
  protected inside<Result>(read: () => Result): Result {
    const outer = this.limit;
    const close = Math.min(this.peek()?.close ?? outer, outer);
    this.at = Math.min(this.at + 1, close);
    this.limit = close;
    const result = read();
    this.limit = outer;
    this.at = Math.min(close + 1, outer);
    return result;
  }

  /** The items of the bracket in hand, parted by commas. */
  protected items<Item>(read: () => Item): Item[] {
    return this.inside(() => {
      const items: Item[] = [];
      while (this.peek()) {
        items.push(read());
        while (this.peek() && this.skip() !== ",");
      }
      return items;
    });
  }

  /** Up to the end of the code in hand, or to one of `stops`. */
  statements(...stops: readonly string[]): Block {
    const start = this.at;
    const statements: Node[] = [];
    while (this.peek() && !stops.includes(this.word())) {
      const first = this.at;
      const read = this.eat(";") ? [] : this.statement();
      if ("kind" in read) statements.push(read);
      else for (const statement of read) statements.push(statement);
      if (this.at === first) this.skip();
    }
    return { kind: "block", at: this.from(start), statements };
  }

  protected block(): Block {
    const first = this.at;
    const statements = this.word() === "{" ? this.inside(() => this.statements()).statements : [];
    return { kind: "block", at: this.from(first), statements };
  }

  /** The operator in hand, and how many tokens spell it. */
  private operator(): { readonly operator: string; readonly count: number } {
    let text = this.word();
    let count = 1;
    while ((text === ">" || text === ">>") && this.isAttached(count) && /^[>=]$/.test(this.word(count)))
      text += this.word(count++);
    // Swift's `&+` wraps around.
    const wraps = this.dialect === "swift" && text === "&" && this.isAttached(1) && /^[-+*<]/.test(this.word(1));
    return wraps ? { operator: this.word(1), count: 2 } : { operator: text, count };
  }

  protected binary(above = 0): Node {
    const first = this.at;
    let left = this.operand();
    for (;;) {
      const { operator, count } = this.operator();
      const level = PRECEDENCE[this.dialect].get(operator) ?? 0;
      const isPrefix = this.dialect === "swift" && this.peek()?.startsLine && this.isAttached(count);
      if (level <= above || isPrefix) return left;
      this.at += count;
      const right = this.binary(level);
      left = { kind: "binary", at: this.from(first), operator, left, right };
    }
  }

  expression(): Node {
    const first = this.at;
    const left = this.binary();
    if (this.eat("?")) {
      const whenTrue = this.word() === ":" ? undefined : this.expression();
      this.eat(":");
      const right = this.expression();
      const at = this.from(first);
      if (!whenTrue) return { kind: "binary", at, operator: "??", left, right };
      return { kind: "if", at, condition: left, whenTrue, whenFalse: right };
    }
    const { operator, count } = this.operator();
    if (!ASSIGNMENTS.has(operator)) return left;
    this.at += count;
    const value = this.expression();
    return {
      kind: "assignment",
      at: this.from(first),
      operator: operator.slice(0, -1) || undefined,
      target: left,
      value,
    };
  }

  /** `<A, 4>`, if that is what follows. A number is a type of that name. */
  protected typeArguments(): HostType[] | undefined {
    if (this.word() !== "<") return undefined;
    return this.attempt(() => {
      this.at++;
      const found: HostType[] = [];
      do {
        const first = this.at;
        const isNumber = this.peek()?.kind === "number";
        const type = isNumber ? { name: this.skip(), arguments: [], at: this.from(first) } : this.type();
        if (type) found.push(type);
        if (this.word() === "(") this.skip();
      } while (this.eat(","));
      return this.eat(">") ? found : undefined;
    });
  }

  /** The parts of the string in hand. */
  protected stringParts(interpolate?: (code: Span) => Node): StringLiteral["parts"] {
    const string = this.tokens[this.at++]?.string;
    if (!string) return [];
    const { quoting, stretches } = string;
    const literal = literalOf(quoting);
    return stretches.flatMap((stretch, index): StringLiteral["parts"] => {
      if (index % 2 === 0 || !interpolate) return piecesIn(stretch, quoting, literal);
      const [start, end] = [stretches[index - 1]?.end ?? 0, stretches[index + 1]?.start ?? 0];
      return [{ kind: "interpolation", at: { file: this.file, start, end }, value: interpolate(stretch) }];
    });
  }
}
