import { callLabels } from "../../analysis/metal/races/explanation.js";
import { threads } from "../../analysis/metal/races/index.js";
import { defineRule } from "../../core/rule.js";
import { textOf } from "../../core/source.js";

export default defineRule({
  id: "metal/array-bounds",
  severity: "error",
  findings: ["array-access-is-unchecked"],
  docs: {
    summary: "An index that is certainly outside a fixed-size array.",
    why: "Nothing checks a subscript on the GPU. One past the end reads or overwrites a neighbouring variable.",
    limits:
      "Silent where the index, or a test that limits it, rests on an argument or on loaded data. An index that grows with the thread's id is reported only where the threadgroup size is stated: otherwise it is taken to limit that size. A position in the grid as the index of a threadgroup array is a warning, and only in a kernel that also uses its place in the threadgroup or the threadgroup's own: another may be meant for one threadgroup. Only code that the runs reach is checked.",
  },
  messages: {
    outside:
      "`{subscript}` uses index {index} of an array with {length} elements. Keep the index from 0 to {last}, or lengthen the array.",
    gridIndex:
      "`{subscript}` grows with the position in the grid: the second threadgroup uses index {index} of an array with {length} elements. Index it by the position in the threadgroup. This assumes more than one threadgroup.",
  },
  needs: { threads },

  check({ threads }, report) {
    for (const { at, index, length, loopAt, calls, isInLaterGroup, isInferred } of threads.hazards("out-of-bounds")) {
      const signed = index >= 2 ** 31 && index < 2 ** 32 ? index - 2 ** 32 : index;
      report({
        message: isInLaterGroup ? "gridIndex" : "outside",
        data: { subscript: textOf(at).replace(/\s+/g, " "), index: signed, length, last: length - 1 },
        at,
        related: [...(loopAt ? [{ at: loopAt, label: "this loop goes that far" }] : []), ...callLabels(calls)],
        ...((isInLaterGroup || isInferred) && { atMost: "warning" }),
      });
    }
  },
});
