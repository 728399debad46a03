// How values vary between the threads of an entry point, under every launch.
import { type Analysis, type AnalysisContext, defineAnalysis } from "../../../../core/analysis.js";
import { memoize } from "../../../../core/memo.js";
import type { Expression } from "../../../../grammars/metal/tree.js";
import type { EntryPoint } from "../../kernels/entry-points.js";
import { bodyOfEntry } from "../body-index.js";
import type { Uniformity } from "./levels.js";
import { valuesIn } from "./pass.js";

export interface Uniformities {
  /** How an expression's value varies between the threads of an entry point that reaches it, directly or in a helper. */
  of(entry: EntryPoint, expression: Expression): Uniformity;
}

export function noteTooLarge(context: AnalysisContext, { declaration: { name, nameAt } }: EntryPoint): void {
  context.noteGap({ at: nameAt, declaration: name, reason: "too large to follow uniformity" });
}

export const uniformity: Analysis<Uniformities> = defineAnalysis({
  name: "metal/uniformity",
  language: "metal",
  compute(context) {
    const valuesOf = memoize((entry: EntryPoint) => {
      const body = bodyOfEntry(entry);
      const values = body && valuesIn(body);
      if (!values) noteTooLarge(context, entry);
      return values;
    });
    return {
      of(entry: EntryPoint, expression: Expression): Uniformity {
        const { level = "unknown", cause } = valuesOf(entry)?.get(expression.span) ?? {};
        return { level, cause };
      },
    };
  },
});
