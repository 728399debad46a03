// The arithmetic of `#if`, on tokens whose macros are already expanded.
import { LimitExceeded } from "../../../core/limit.js";
import { LIMITS } from "../limits.js";
import { characterValue, integerValue } from "../literals.js";
import type { Token } from "../tokens.js";
import { asSymbol } from "../words.js";

interface Value {
  readonly value: bigint;
  readonly isUnsigned: boolean;
}

const PRECEDENCE = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"].flatMap((row, level) =>
    row.split(" ").map((operator) => [operator, level + 1] as const),
  ),
);

const OPERATIONS: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean>> = {
  "||": (a, b) => a !== 0n || b !== 0n,
  "&&": (a, b) => a !== 0n && b !== 0n,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "<<": (a, b) => a << (b & 63n),
  ">>": (a, b) => a >> (b & 63n),
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? 0n : a / b),
  "%": (a, b) => (b === 0n ? 0n : a % b),
};

function typed(result: bigint | boolean, isUnsigned = false): Value {
  if (typeof result === "boolean") return { value: BigInt(result), isUnsigned: false };
  return { value: isUnsigned ? BigInt.asUintN(64, result) : BigInt.asIntN(64, result), isUnsigned };
}

class Evaluator {
  at = 0;
  isMalformed = false;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly valueOfName: (name: string) => number,
  ) {}

  conditional(): Value {
    const condition = this.binary(1);
    if (!this.take("?")) return condition;
    const whenTrue = this.nested(() => this.conditional());
    this.expect(":");
    const whenFalse = this.nested(() => this.conditional());
    return typed((condition.value !== 0n ? whenTrue : whenFalse).value, whenTrue.isUnsigned || whenFalse.isUnsigned);
  }

  private take(text: string): boolean {
    if (this.tokens[this.at]?.text !== text) return false;
    this.at++;
    return true;
  }

  private expect(text: string): void {
    if (!this.take(text)) this.isMalformed = true;
  }

  private nested(read: () => Value): Value {
    if (++this.depth > LIMITS.nesting) {
      throw new LimitExceeded(`A condition is nested more than ${LIMITS.nesting} deep.`);
    }
    const value = read();
    this.depth--;
    return value;
  }

  private binary(lowest: number): Value {
    let left = this.nested(() => this.unary());
    for (;;) {
      const operator = asSymbol(this.tokens[this.at]?.text ?? "");
      const level = PRECEDENCE.get(operator) ?? 0;
      const operation = OPERATIONS[operator];
      if (level < lowest || !operation) return left;
      this.at++;
      const right = this.binary(level + 1);
      const isShift = operator === "<<" || operator === ">>";
      const isUnsigned = left.isUnsigned || (right.isUnsigned && !isShift);
      left = typed(operation(typed(left.value, isUnsigned).value, typed(right.value, isUnsigned).value), isUnsigned);
    }
  }

  private unary(): Value {
    const token = this.tokens[this.at++];
    const operator = asSymbol(token?.text ?? "");
    if (operator === "(") {
      const inner = this.conditional();
      this.expect(")");
      return inner;
    }
    if (!["!", "-", "+", "~"].includes(operator)) return this.primary(token);
    const { value, isUnsigned } = this.nested(() => this.unary());
    if (operator === "-") return typed(-value, isUnsigned);
    if (operator === "~") return typed(~value, isUnsigned);
    return typed(operator === "+" ? value : value === 0n, isUnsigned);
  }

  private primary(token: Token | undefined): Value {
    if (token?.kind === "character") return typed(BigInt(characterValue(token.text)));
    if (token?.text === "true" || token?.text === "false") return typed(token.text === "true");
    if (token?.kind === "word") {
      this.skipArguments();
      return typed(BigInt(this.valueOfName(token.text)));
    }
    const integer = token?.kind === "number" ? integerValue(token.text) : undefined;
    if (!integer) this.isMalformed = true;
    return integer ?? typed(0n);
  }

  /** A function-like macro from a header that was not found is as unknown as any other. */
  private skipArguments(): void {
    if (!this.take("(")) return;
    for (let depth = 1; depth > 0 && this.at < this.tokens.length; this.at++) {
      if (this.tokens[this.at]?.text === "(") depth++;
      else if (this.tokens[this.at]?.text === ")") depth--;
    }
  }
}

/** Undefined where the tokens are no expression. */
export function evaluateCondition(
  tokens: readonly Token[],
  valueOfName: (name: string) => number,
): boolean | undefined {
  const evaluator = new Evaluator(tokens, valueOfName);
  const { value } = evaluator.conditional();
  return evaluator.isMalformed || evaluator.at !== tokens.length ? undefined : value !== 0n;
}
