// What Metal code means: the one home of name lookup, types, overload resolution, templates and constants.
export * from "./arithmetic.js";
export * from "./body.js";
export { copiedBy } from "./captures.js";
export { bodyOf, lambdaBodyOf, returnTypeOf } from "./check.js";
export { constantOf, constantValue, numericLimitsOf } from "./constants.js";
export { asExpression, isComponent } from "./conversions.js";
export * from "./definitions.js";
export { checkExpression } from "./expressions.js";
export type { Fault, Rejected } from "./faults.js";
export {
  type FunctionInstance,
  genericInstance,
  hasSameParameters,
  instantiateFunction,
  isRefusal,
  isVariadic,
} from "./functions.js";
export { fieldDefault } from "./initialization.js";
export { libraryClassOf } from "./intrinsics.js";
export { lastPart, resolveName } from "./lookup.js";
export { resolveOverload } from "./overloads.js";
export { programOf } from "./program.js";
export { resolveArguments, resolveParameter, resolveType } from "./resolve.js";
export * from "./scope.js";
export { spell, spellInstance, spellSignature } from "./spelling.js";
export { bitsOf } from "./structs.js";
export { instantiate } from "./templates.js";
export * from "./types.js";
export { hasInitializer, isConstexpr, withinConstant } from "./variables.js";
