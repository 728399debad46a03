// Read-only `device` arguments of which every thread reads the same parts.
import { type Analysis, type AnalysisContext, defineAnalysis } from "../../../../core/analysis.js";
import type { Parameter } from "../../../../grammars/metal/tree.js";
import { type EntryPoint, entryPoints } from "../../kernels/entry-points.js";
import { functionsIn, isIndirect, type LocalVariable, SCALARS, type Type, VOID } from "../../sema/index.js";
import { bodyOfEntry, indexOf, is, type LocatedExpression } from "../body-index.js";
import { argumentsOf, parameterTypesFor, partTakenOf } from "../expressions.js";
import { noteTooLarge } from "./index.js";
import type { Value } from "./levels.js";
import { trace } from "./pass.js";

export interface SharedArgument {
  readonly entry: EntryPoint;
  readonly parameter: Parameter;
  readonly isUsed: boolean;
  /** Whether other code spells out its address space too: a pointer, a helper or another declaration. */
  readonly isSpelledElsewhere: boolean;
}

const isReadOnlyDevice = ({ type }: { readonly type: Type }): boolean =>
  isIndirect(type) && type.space === "device" && type.isConst;

/** A loop to a length that the host chooses reads data of any size, which is what `device` is for. */
const isSharedPart = ({ level, loop, isLoaded }: Value): boolean => level === "grid" && !(loop > 0 && isLoaded);

/** Whether a use ends in a copy of the data, and not in a pointer or a reference to it. */
function isCopied(use: LocatedExpression): boolean {
  const { parent, node } = use;
  const part = partTakenOf(use);
  if (part) return isCopied(part);
  if (is(parent, "unary")) return parent.node.operator !== "&";
  if (node.type.kind === "pointer" || node.type.kind === "array") return is(parent, "binary") && isCopied(parent);
  if (is(parent, "variable")) return parent.node.variable.type.kind !== "reference";
  if (is(parent, "convert")) return !parent.node.lvalue;
  if (!is(parent, "call") && !is(parent, "unresolved")) return !is(parent, "range-loop");
  // The object of a method is no argument.
  return argumentsOf(parent).includes(use) && parameterTypesFor(use).every(({ kind }) => kind !== "reference");
}

function sharedIn(entry: EntryPoint, context: AnalysisContext): SharedArgument[] {
  const { unit } = entry.view;
  const body = functionsIn(entry.item, unit)[0]?.parameters.some(isReadOnlyDevice) ? bodyOfEntry(entry) : undefined;
  // A name that nothing declares is read as a constant, which is likely only where a header is missing.
  if (!body || body.faults.some(({ kind }) => kind !== "undeclared" || entry.view.isComplete)) return [];
  const index = indexOf(body);
  const isOnlyCopied = (argument: LocalVariable): boolean => index.usesOf(argument).every(isCopied);
  const isUsed = (argument: LocalVariable): boolean => index.usesOf(argument).length > 0;
  // Bytes that are cast or handed on are a buffer of any type and length.
  const isBytes = ({ type }: LocalVariable): boolean =>
    type.kind === "pointer" && (type.to === VOID || type.to === SCALARS.char);
  const candidates = body.parameters.filter((it) => isReadOnlyDevice(it) && (!isBytes(it) || isOnlyCopied(it)));
  const pending = new Set<LocalVariable | undefined>(candidates.filter(isUsed));
  const drop = ({ targets }: Value): void => {
    for (const { argument } of targets) pending.delete(argument);
  };
  const access = (address: Value): void => (isSharedPart(address) ? undefined : drop(address));
  const observer = {
    access,
    escape: drop,
    value: (_: unknown, value: Value) => access(value),
    isDone: () => pending.size === 0,
  };
  if (!trace(body, observer)) {
    noteTooLarge(context, entry);
    pending.clear();
  }
  const isDeclaredAgain = unit.named(entry.declaration.name).length > 1;
  return candidates
    .filter((argument) => !isUsed(argument) || pending.has(argument))
    .map((argument) => ({
      entry,
      parameter: argument.declaration as Parameter,
      isUsed: isUsed(argument),
      isSpelledElsewhere: isDeclaredAgain || !isOnlyCopied(argument),
    }));
}

export const sharedArguments: Analysis<readonly SharedArgument[]> = defineAnalysis({
  name: "metal/shared-arguments",
  language: "metal",
  compute: (context) => context.get(entryPoints).flatMap((entry) => sharedIn(entry, context)),
});
