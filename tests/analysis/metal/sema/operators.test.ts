import { expect, test } from "vitest";
import { typesAmong } from "./checking.js";

const typeOf = typesAmong(
  `bool b, int i, uint u, long l, uchar uc, half h, bfloat bf, float f, uchar4 uc4, int2 i2, uint2 u2, half3 h3, float2 f2,
  float3 f3, float4 f4, packed_float3 packed, float4x3 m, device float* out, const device float* in, constant float* table,
  threadgroup float* shared`,
);

const check = (expression, type) => expect(typeOf(expression)).toBe(type);

test.each([
  ["h + h", "half"],
  ["h * i", "half"],
  ["h + f", "float"],
  ["h * 2.0", "float"],
  ["h * 2.0h", "half"],
  ["bf + bf", "bfloat"],
  ["bf * f", "float"],
  ["uc + uc", "int"],
  ["u * l", "long"],
  ["f % 2", "!operands"],
])("of scalars, %s is %s", check);

test.each([
  ["uc4 + uc4", "uchar4"],
  ["h3 * f", "half3"],
  ["2 * f3", "float3"],
  ["packed + f3", "float3"],
  ["f3 < 0", "bool3"],
  ["!(f2 == f2)", "bool2"],
  ["u2 << 1", "uint2"],
  ["f3 + f4", "!operands"],
  ["i2 + u2", "!operands"],
  ["f3 * h3", "!operands"],
  ["f2 & f2", "!operands"],
  ["b ? f3 : 0", "float3"],
  ["b ? f3 : f4", "!operands"],
  ["f3 > 0 ? f3 : -f3", "!conversion"],
  ["f += f3", "!operands"],
])("of vectors, %s is %s", check);

test.each([
  ["m * f4", "float3"],
  ["f3 * m", "float4"],
  ["transpose(m) * m", "float4x4"],
  ["m * 2", "float4x3"],
  ["m[0]", "float3"],
  ["m[f]", "float3"],
  ["m * f3", "!operands"],
  ["m * m", "!operands"],
])("of matrices, %s is %s", check);

test.each([
  ["f4.wzy", "float3"],
  ["h3.r", "half"],
  ["f4.xy = f2", "float2"],
  ["f2.z", "!no-member"],
  ["f4.xg", "!no-member"],
  ["f.x", "!no-member"],
  ["f4.xx = f2", "!not-assignable"],
])("of components, %s is %s", check);

test.each([
  ["out + u", "device float*"],
  ["&shared[i]", "threadgroup float*"],
  ["out - in", "long"],
  ["b ? out : in", "const device float*"],
  ["b ? out : shared", "!operands"],
  ["out[f]", "!operands"],
  ["in[0] = f", "!not-assignable"],
  ["table[0]++", "!not-assignable"],
])("of pointers, %s is %s", check);

test("a vector has its halves, and no member that a JavaScript object has", () => {
  expect(["v.hi", "v.valueOf"].map(typesAmong("float4 v"))).toEqual(["float2", "!no-member"]);
});
