// What a variable would hold after more passes of a loop, from what it held in the last three.

import { Operator } from "../sema/index.js";
import { binary, convertNumber, sameNumbers } from "./arithmetic.js";
import { CHANGED, WHOLE } from "./induction.js";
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

  of([first, second, last]: History<Value | undefined>): Value | undefined {
    if (!last || second === last) return last;
    if (last.kind === "number" && first?.kind === "number" && second?.kind === "number") {
      return this.ofNumber([first, second, last]) ?? this.lost(last);
    }
    if (last.kind === "aggregate" && second?.kind === "aggregate") {
      const older = first?.kind === "aggregate" ? first.parts : [];
      // A part that only the last pass changed belongs to an array that is being filled.
      const isFilling = last.parts.some((part, at) => part !== second.parts[at] && second.parts[at] === older[at]);
      if (isFilling && last.type.kind !== "struct") return this.lost(last);
      const parts = Array.from(last.parts, (part, at) => this.of([older[at], second.parts[at], part]));
      return aggregate(last.type, parts, last.rest);
    }
    if (last.kind === "pointer" && first?.kind === "pointer" && second?.kind === "pointer") {
      const [a, b, c] = [first.place, second.place, last.place];
      if (a.kind !== "memory" || b.kind !== "memory" || c.kind !== "memory" || a.region !== c.region)
        return this.lost(last);
      if (sameNumbers(a.offset, c.offset, this.threads)) return last;
      const offset = b.region === c.region ? this.ofNumber([a.offset, b.offset, c.offset]) : undefined;
      if (!offset && c.region.space === "threadgroup") this.isLossy = true;
      return { ...last, place: { ...c, offset: offset ?? c.offset.tainted(Taint.Opaque) } };
    }
    return this.lost(last);
  }

  /** As `of`, but nothing is known of the `uneven` parts. */
  except(history: History<Value | undefined>, uneven: ReadonlySet<number>): Value | undefined {
    const [first, second, last] = history;
    if (uneven.has(WHOLE)) return this.unforeseen(last);
    if (last?.kind !== "aggregate") return first === last ? last : this.unforeseen(last);
    const partOf = (whole: Value | undefined, at: number): Value | undefined =>
      whole?.kind === "aggregate" ? whole.parts[at] : undefined;
    const parts = Array.from(last.parts, (part, at) =>
      uneven.has(at) || (uneven.has(CHANGED) && part !== partOf(first, at))
        ? this.unforeseen(part)
        : this.of([partOf(first, at), partOf(second, at), part]),
    );
    return aggregate(last.type, parts, last.rest);
  }

  private unforeseen(value: Value | undefined): Value | undefined {
    if (value?.kind === "aggregate")
      return aggregate(
        value.type,
        value.parts.map((part) => this.unforeseen(part)),
        value.rest,
      );
    if (value?.kind !== "pointer" || value.place.kind !== "memory")
      return value && holdsIndex(value) ? this.lost(value) : value;
    if (value.place.region.space === "threadgroup") this.isLossy = true;
    return { ...value, place: { ...value.place, offset: value.place.offset.tainted(Taint.Opaque) } };
  }

  private ofNumber([first, second, last]: History<Num>): Num | undefined {
    if (last.fuzz) return last;
    if (first.fuzz || second.fuzz || last.type.isFloat) return undefined;
    if (sameNumbers(first, last, this.threads)) return last;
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
