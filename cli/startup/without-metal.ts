// In the bundle of the hook on a Lean file, this stands in for every module of a `metal` folder.
import type { Analysis } from "../../core/analysis.js";
import type { DriverSupport, LanguageSupport } from "../../core/language-support.js";
import type { Rule } from "../../core/rule.js";

/** Set by the build: all that the Metal rules hold but their code. */
declare const METAL_RULES: readonly Omit<Rule, "needs" | "check">[];

function unavailable(): never {
  throw new Error("a hook on a Lean file cannot analyse Metal");
}

const absent: Analysis<never> = { name: "metal/absent", language: "metal", compute: unavailable };

/** They never run on a Lean file, and a configuration or a suppression can still name them. */
export const metalRules: readonly Rule[] = METAL_RULES.map((rule) =>
  Object.assign(rule, { needs: { absent }, check: unavailable }),
);

export function allowV8Flags(): void {}

export const metalSupport: Pick<LanguageSupport, "mayRead"> = { mayRead: () => false };

export const driverSupport: Pick<DriverSupport, "driversAffectedBy"> = { driversAffectedBy: () => [] };

export { absent as units };
