// V8's defaults suit a server. A run of seconds ends before much of the optimiser's work can pay, and waits for it.
import { allowV8Flags } from "../../grammars/metal/parser.js";
import { dependency } from "../../workspace/package.js";

/**
 * Call once the program is loaded: a changed flag makes V8 refuse the code cache. Node's own modules have such a cache
 * too, so `modules` names those that the run is likely to need.
 */
export function tuneEngine(isHook: boolean, modules: readonly ("node:child_process" | "node:crypto")[]): void {
  allowV8Flags();
  for (const name of modules) dependency(name);
  const { setFlagsFromString } = dependency("node:v8");
  // Without inlining, optimised code is ready much sooner and is hardly slower.
  setFlagsFromString("--no-turbo-inlining");
  // Optimise only code that stays hot. V8 complains of a flag that it lacks, so each goes to versions known to have it.
  const version = Number.parseFloat(process.versions.v8);
  if (version === 11.3) setFlagsFromString(`--interrupt-budget=${isHook ? 250_000 : 100_000}`);
  else if (version >= 12 && version < 15) setFlagsFromString("--invocation-count-for-turbofan=30000");
}
