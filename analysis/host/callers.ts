// Which calls are of a function, and which argument each parameter gets.
import { remember } from "../../core/memo.js";
import type { Argument, Call, HostFile, Node, Parameter, Routine } from "../../grammars/host/syntax.js";
import { lastName } from "../../grammars/host/walk.js";
import { enclosing, outlineOf, ownerOf } from "./outline.js";

export const isConstructor = ({ name }: Routine, type: string | undefined): boolean =>
  name === type || name === "init" || name === "__init__";

/** `unknown` where a spread list may hold it, and undefined where the call leaves it to its default. */
export function argumentFor(
  routine: Routine,
  parameter: Parameter,
  call: Call,
  from: HostFile,
): Node | "unknown" | undefined {
  if (parameter.name.startsWith("*")) return "unknown";
  const { parameters } = routine;
  const labelled = parameter.label && call.arguments.find(({ label }) => label === parameter.label);
  if (labelled) return labelled.value;
  const isPython = from.language === "python";
  if (parameter.label && !isPython) return undefined;
  const position = positionOf(parameter, parameters, isPython);
  for (let at = 0; at < position; at++) if (parameters[at]?.name.startsWith("*")) return "unknown";
  return unlabelledAt(position, call);
}

/** Among those that a call may give without a label. */
function positionOf(parameter: Parameter, parameters: readonly Parameter[], isPython: boolean): number {
  for (let at = 0, position = 0; at < parameters.length; at++) {
    if (parameters[at] === parameter) return position;
    if (isPython || !parameters[at]?.label) position++;
  }
  return 0;
}

function unlabelledAt(position: number, { arguments: given }: Call): Node | "unknown" | undefined {
  for (let at = 0, left = position; at < given.length; at++) {
    const { label, value } = given[at] as Argument;
    if (label) continue;
    if (value.kind === "unary" && value.operator === "...") return "unknown";
    if (left-- === 0) return value;
  }
  return undefined;
}

/** Whether a call's arguments are those that a function takes. */
export function fits(routine: Routine, call: Call, host: HostFile): boolean {
  const { parameters } = routine;
  const takesAny = parameters.some(({ name }) => name.startsWith("*"));
  const hasLabels = call.arguments.every(({ label }) => !label || parameters.some((it) => it.label === label));
  if (!takesAny && (!hasLabels || call.arguments.length > parameters.length)) return false;
  return parameters.every((it) => it.value !== undefined || argumentFor(routine, it, call, host) !== undefined);
}

const callers = new WeakMap<Routine, readonly Call[]>();

/** The calls in a function's own file that may be of it, by its name and its parameters. */
export const callersOf = (host: HostFile, routine: Routine): readonly Call[] =>
  remember(callers, routine, () => findCallers(host, routine));

function findCallers(host: HostFile, routine: Routine): Call[] {
  const { callsNamed, routinesNamed, parents } = outlineOf(host);
  const isMethod = routine.owner !== undefined || parents.get(parents.get(routine) ?? routine)?.kind === "type";
  const owner = isMethod ? (routine.owner ?? ownerOf(host, routine)) : undefined;
  const name = isConstructor(routine, owner) ? owner : routine.name;
  const isShared = (routinesNamed.get(name ?? "")?.length ?? 0) > 1;
  const outer = enclosing(host, routine, "function");
  const isOfIt = (call: Call): boolean => {
    const object = call.callee.kind === "member" ? lastName(call.callee.object) : undefined;
    if (name === owner) return true;
    if (!isMethod)
      return call.callee.kind === "name" && (!outer || (outer.at.start < call.at.start && call.at.end <= outer.at.end));
    const isOwn =
      (call.callee.kind === "name" || /^(?:self|Self|this|cls)$/.test(object ?? "")) && ownerOf(host, call) === owner;
    return isOwn || object === owner || (!isShared && call.callee.kind === "member");
  };
  const calls = name ? (callsNamed.get(name) ?? []) : [];
  return calls.filter(
    (call) => enclosing(host, call, "function") !== routine && isOfIt(call) && fits(routine, call, host),
  );
}
