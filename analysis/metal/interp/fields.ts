// What a struct in a variable holds after a write to a bit-field or to a member of a union.
import { bitsOf, type Field, isInteger, Operator, SCALARS, type StructType, sizeOf } from "../sema/index.js";
import { binary, convertNumber } from "./arithmetic.js";
import { exact, holdsIndex, marked, opaque, provenanceOf, Taint, unknown, type Value } from "./values.js";

/** A bit-field keeps the low bits of what it is given. */
export function asStoredIn(field: Field, value: Value): Value {
  if (!field.declaration.bitWidth || value.kind !== "number" || value.type === SCALARS.bool) return value;
  const bits = bitsOf(field);
  if (!isInteger(value.type) || bits === undefined || !Number.isInteger(bits) || bits < 1 || bits > 32)
    return opaque(value, value.type);
  const low = binary(Operator.And, convertNumber(value, SCALARS.long), exact(SCALARS.long, 2 ** bits - 1));
  const sign = exact(SCALARS.long, value.type.isSigned ? 2 ** (bits - 1) : 0);
  return convertNumber(binary(Operator.Subtract, binary(Operator.Xor, low, sign), sign), value.type);
}

const endsBefore = ({ offset, type }: Field, other: Field): boolean =>
  (offset ?? Number.NaN) + (sizeOf(type) ?? Number.NaN) <= (other.offset ?? Number.NaN);

/** Follows a write to one of the parts. Those that share bytes with it become unknown, since bytes are not modelled. */
export function settleField(type: StructType, parts: (Value | undefined)[], written: Field): void {
  const value = parts[written.index];
  if (value) parts[written.index] = asStoredIn(written, value);
  if (!value || !written.isOverlaid) return;
  const from = marked(provenanceOf(value), holdsIndex(value) ? Taint.Opaque : Taint.Data);
  for (const field of type.fields()) {
    if (field !== written && field.isOverlaid && !endsBefore(field, written) && !endsBefore(written, field))
      parts[field.index] = unknown(field.type, from);
  }
}
