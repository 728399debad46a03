// What a variable would hold after more passes of a loop, from what it held in the last three.

import { Operator } from "../sema/index.js";
import { binary, convertNumber, sameNumbers } from "./arithmetic.js";
import { aggregate, holdsIndex, marked, type Num, opaque, provenanceOf, Taint, unknown, type Value } from "./values.js";

/** Oldest first. */
export type History<Item> = readonly [Item, Item, Item];

export class Extrapolation {
  /** Set once an integer or a pointer could not be followed. */
  isLossy = false;

  /** `passes` is even, so that a variable that alternates stays as it is. */
  constructor(
    private readonly passes: Num,
    private readonly threads: readonly number[],
  ) {}

  /** Only a variable that `isEven` is taken to keep its step. */
  of([first, second, last]: History<Value | undefined>, isEven: boolean): Value | undefined {
    if (!last || second === last) return last;
    if (last.kind === "number" && first?.kind === "number" && second?.kind === "number") {
      return this.ofNumber([first, second, last], isEven) ?? this.lost(last);
    }
    if (last.kind === "aggregate" && second?.kind === "aggregate") {
      const older = first?.kind === "aggregate" ? first.parts : [];
      // A part that only the last pass changed belongs to an array that is being filled.
      const isFilling = last.parts.some((part, at) => part !== second.parts[at] && second.parts[at] === older[at]);
      if (isFilling && last.type.kind !== "struct") return this.lost(last);
      const parts = Array.from(last.parts, (part, at) => this.of([older[at], second.parts[at], part], isEven));
      return aggregate(last.type, parts, last.rest);
    }
    if (last.kind === "pointer" && first?.kind === "pointer" && second?.kind === "pointer") {
      const [a, b, c] = [first.place, second.place, last.place];
      if (a.kind !== "memory" || b.kind !== "memory" || c.kind !== "memory" || a.region !== c.region)
        return this.lost(last);
      if (sameNumbers(a.offset, c.offset, this.threads)) return last;
      const offset = b.region === c.region ? this.ofNumber([a.offset, b.offset, c.offset], isEven) : undefined;
      if (!offset && c.region.space === "threadgroup") this.isLossy = true;
      return { ...last, place: { ...c, offset: offset ?? c.offset.tainted(Taint.Opaque) } };
    }
    return this.lost(last);
  }

  private ofNumber([first, second, last]: History<Num>, isEven: boolean): Num | undefined {
    if (last.fuzz) return last;
    if (first.fuzz || second.fuzz || last.type.isFloat) return undefined;
    if (sameNumbers(first, last, this.threads)) return last;
    if (!isEven) return undefined;
    const step = binary(Operator.Subtract, last, second);
    if (!sameNumbers(binary(Operator.Subtract, second, first), step, this.threads)) return undefined;
    return convertNumber(binary(Operator.Add, last, binary(Operator.Multiply, step, this.passes)), last.type);
  }

  private lost(value: Value): Value {
    if (!holdsIndex(value)) return unknown(value.type, marked(provenanceOf(value), Taint.Data));
    this.isLossy = true;
    return opaque(provenanceOf(value), value.type);
  }
}
