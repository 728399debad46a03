// The jumps that can leave a statement.
import { memoizeWeakly } from "../../../core/memo.js";
import type { TypedStatement } from "../sema/index.js";

export const Jump = { Break: 1, Continue: 2, Return: 4 } as const;

const jumpsOutOfAll = (statements: readonly TypedStatement[]): number =>
  statements.reduce((jumps, statement) => jumps | jumpsOutOf(statement), 0);

function findJumps(statement: TypedStatement): number {
  switch (statement.kind) {
    case "break":
      return Jump.Break;
    case "continue":
      return Jump.Continue;
    case "return":
      return Jump.Return;
    case "block":
      return jumpsOutOfAll(statement.statements);
    case "if":
      return jumpsOutOf(statement.whenTrue) | jumpsOutOf(statement.whenFalse);
    case "loop":
    case "range-loop":
      return jumpsOutOf(statement.body) & Jump.Return;
    case "switch":
      return jumpsOutOfAll(statement.cases.map(({ body }) => body)) & ~Jump.Break;
    default:
      return 0;
  }
}

const knownJumps = memoizeWeakly(findJumps);

/** The kinds of jump that can leave this statement, as bits. */
export const jumpsOutOf = (statement: TypedStatement | undefined): number => (statement ? knownJumps(statement) : 0);

/** Whether the statement is a jump, or a block whose last statement ends in one. */
export function endsInJump(statement: TypedStatement | undefined): boolean {
  if (statement?.kind === "block") return endsInJump(statement.statements.at(-1));
  return statement?.kind === "return" || statement?.kind === "break" || statement?.kind === "continue";
}
