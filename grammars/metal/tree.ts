// The syntax tree: plain objects, which is all that the layers above see of Metal syntax.
import type { Span } from "../../core/source.js";

export interface Node {
  readonly span: Span;
}

export type AddressSpace =
  "device" | "constant" | "thread" | "threadgroup" | "threadgroup_imageblock" | "ray_data" | "object_data";

/** `[[buffer(0), function_constant(on)]]` gives two. The keyword `kernel` gives the same as `[[kernel]]`. */
export interface Attribute extends Node {
  readonly name: string;
  readonly arguments: readonly Expression[];
  /** The `[[...]]` around it, and the token of its declaration that this follows; empty where it comes first. */
  readonly list?: { readonly span: Span; readonly follows: string } | undefined;
}

/** A bare or qualified name could be either; it arrives as a named type, and lookup decides. */
export type TemplateArgument = TypeSyntax | Expression;

export interface NamePart {
  /** An operator is spelled without spaces: `operator()`, `operator+=`. */
  readonly text: string;
  readonly arguments?: readonly TemplateArgument[];
}

export interface Name extends Node {
  readonly parts: readonly NamePart[];
  /** Starts with `::`. */
  readonly global: boolean;
}

// Types. In `const device float* p`, the qualifiers stand on the named type that the pointer points to.

interface Qualified extends Node {
  readonly isConst: boolean;
  readonly isVolatile?: boolean;
  readonly space?: AddressSpace;
  readonly spaceAt?: Span;
}

/** A type of several keywords is one part: `unsigned int`, `long long`. `auto` is a name too. */
export interface NamedType extends Qualified {
  readonly kind: "named-type";
  readonly name: Name;
  /** Written as `struct S`, which declares `S` if nothing has. */
  readonly isElaborated?: true;
}

export interface PointerType extends Qualified {
  readonly kind: "pointer-type";
  readonly to: TypeSyntax;
}

export interface ReferenceType extends Node {
  readonly kind: "reference-type";
  readonly to: TypeSyntax;
  /** `&&`. */
  readonly isRvalue?: boolean;
}

/** `float a[4][8]` is an array of 4 arrays of 8. */
export interface ArrayType extends Node {
  readonly kind: "array-type";
  readonly of: TypeSyntax;
  readonly length?: Expression;
}

export interface FunctionType extends Node {
  readonly kind: "function-type";
  readonly returns: TypeSyntax;
  readonly parameters: readonly Parameter[];
}

export interface DecltypeType extends Qualified {
  readonly kind: "decltype-type";
  readonly of: Expression;
}

/** A struct or enum defined where it is used, as in `typedef struct { ... } Name`. */
export interface DefinedType extends Qualified {
  readonly kind: "defined-type";
  readonly definition: StructDeclaration | EnumDeclaration;
}

export type TypeSyntax =
  NamedType | PointerType | ReferenceType | ArrayType | FunctionType | DecltypeType | DefinedType;

// Expressions. Parentheses leave no node.

export interface NumberLiteral extends Node {
  readonly kind: "number";
  readonly value: number;
  /** By its form, size and suffix. A fraction with no suffix is a `float`. */
  readonly type: "bool" | "char" | "int" | "uint" | "long" | "ulong" | "half" | "bfloat" | "float";
}

/** Adjacent literals are joined. */
export interface StringLiteral extends Node {
  readonly kind: "string";
  readonly value: string;
}

/** Also `this` and `nullptr`. */
export interface NameExpression extends Node {
  readonly kind: "name";
  readonly name: Name;
}

export interface UnaryExpression extends Node {
  readonly kind: "unary";
  readonly operator: "+" | "-" | "!" | "~" | "*" | "&";
  readonly operand: Expression;
}

export interface UpdateExpression extends Node {
  readonly kind: "update";
  readonly operator: "++" | "--";
  readonly prefix: boolean;
  readonly operand: Expression;
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "<<" | ">>" | "&" | "|" | "^";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | "&&" | "||" | ",";

export interface BinaryExpression extends Node {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface AssignExpression extends Node {
  readonly kind: "assign";
  /** `+` for `+=`; undefined for `=`. */
  readonly operator?: ArithmeticOperator;
  readonly target: Expression;
  readonly value: Expression;
}

export interface ConditionalExpression extends Node {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

/** Also `float(x)`, `Tile<4>(a, b)` and `as_type<uint>(x)`: lookup tells a type from a function. */
export interface CallExpression extends Node {
  readonly kind: "call";
  readonly callee: Expression;
  readonly arguments: readonly Expression[];
}

export interface IndexExpression extends Node {
  readonly kind: "index";
  readonly object: Expression;
  readonly index: Expression;
}

export interface MemberExpression extends Node {
  readonly kind: "member";
  readonly object: Expression;
  readonly member: NamePart;
  readonly arrow: boolean;
}

export interface CastExpression extends Node {
  readonly kind: "cast";
  readonly style: "c" | "static_cast" | "reinterpret_cast" | "const_cast" | "dynamic_cast";
  readonly type: TypeSyntax;
  readonly operand: Expression;
}

export interface SizeofExpression extends Node {
  readonly kind: "sizeof";
  readonly operator: "sizeof" | "alignof";
  readonly of: TemplateArgument;
}

/** `{a, b}`, `T{a, b}` or `(T){.x = a}`. */
export interface ListExpression extends Node {
  readonly kind: "list";
  readonly type?: TypeSyntax;
  readonly elements: readonly Expression[];
  /** Where any element is designated: the field that each one names. */
  readonly designators?: readonly (string | undefined)[];
}

/** `[=, &sum]` copies by default, except for `sum`. `[&, step]` and `[step]` copy only `step`. */
export interface Captures {
  readonly copiesByDefault: boolean;
  readonly exceptions: readonly string[];
}

export interface LambdaExpression extends Node {
  readonly kind: "lambda";
  readonly captures?: Captures;
  readonly parameters: readonly Parameter[];
  /** The type after `->`. */
  readonly returns?: TypeSyntax;
  /** The variables that its captures declare, as in `[scale = 2]`. */
  readonly ownNames?: readonly string[];
  readonly body: Block;
}

/** Valid C++ that has no node of its own, such as `new`, `throw` or a pack expansion. */
export interface OtherExpression extends Node {
  readonly kind: "other-expression";
  readonly what: string;
  readonly operands: readonly Expression[];
}

export type Expression =
  | NumberLiteral
  | StringLiteral
  | NameExpression
  | UnaryExpression
  | UpdateExpression
  | BinaryExpression
  | AssignExpression
  | ConditionalExpression
  | CallExpression
  | IndexExpression
  | MemberExpression
  | CastExpression
  | SizeofExpression
  | ListExpression
  | LambdaExpression
  | OtherExpression;

// Statements. A declaration in a condition or an `if (init; test)` moves into a block around the statement.

export interface Block extends Node {
  readonly kind: "block";
  readonly statements: readonly Statement[];
}

export interface ExpressionStatement extends Node {
  readonly kind: "expression";
  readonly expression: Expression;
}

/** `int a, b;` holds two declarations. */
export interface DeclarationStatement extends Node {
  readonly kind: "declarations";
  readonly declarations: readonly Declaration[];
}

export interface IfStatement extends Node {
  readonly kind: "if";
  readonly isConstexpr?: boolean;
  readonly condition: Expression;
  readonly whenTrue: Statement;
  readonly whenFalse?: Statement;
}

export interface LoopStatement extends Node {
  readonly kind: "loop";
  readonly form: "for" | "while" | "do";
  readonly init?: Statement;
  readonly condition?: Expression;
  readonly step?: Expression;
  readonly body: Statement;
}

export interface RangeLoopStatement extends Node {
  readonly kind: "range-loop";
  readonly variable: VariableDeclaration;
  readonly range: Expression;
  readonly body: Statement;
}

export interface SwitchCase extends Node {
  /** Undefined for `default`. */
  readonly value?: Expression;
  readonly statements: readonly Statement[];
}

export interface SwitchStatement extends Node {
  readonly kind: "switch";
  readonly subject: Expression;
  readonly cases: readonly SwitchCase[];
}

export interface ReturnStatement extends Node {
  readonly kind: "return";
  readonly value?: Expression;
}

export interface JumpStatement extends Node {
  readonly kind: "break" | "continue";
}

/** Valid C++ that has no node of its own, such as `goto` or `try`. An empty statement is an empty block. */
export interface OtherStatement extends Node {
  readonly kind: "other-statement";
  readonly what: string;
  readonly statements: readonly Statement[];
}

export type Statement =
  | Block
  | ExpressionStatement
  | DeclarationStatement
  | IfStatement
  | LoopStatement
  | RangeLoopStatement
  | SwitchStatement
  | ReturnStatement
  | JumpStatement
  | OtherStatement;

// Declarations.

export interface TemplateParameter extends Node {
  readonly name?: string;
  /** The type of a value parameter; undefined for a type or template parameter. */
  readonly type?: TypeSyntax;
  readonly fallback?: TemplateArgument;
  readonly isPack: boolean;
}

interface Named extends Node {
  /** Empty where there is none. */
  readonly name: string;
  readonly nameAt: Span;
  readonly attributes: readonly Attribute[];
}

interface Templated {
  /** Empty for `template <>`; undefined where it is no template. */
  readonly templateParameters?: readonly TemplateParameter[];
  /** The arguments after the name of a full or partial specialisation. */
  readonly specializes?: readonly TemplateArgument[];
}

export interface Parameter extends Named {
  readonly type: TypeSyntax;
  readonly fallback?: Expression;
  readonly isPack: boolean;
}

export interface VariableDeclaration extends Named, Templated {
  readonly kind: "variable";
  /** `A` in the definition of the static member `A::x` outside its struct. */
  readonly owner?: Name;
  readonly type: TypeSyntax;
  /** `static`, `constexpr`, `extern` and the like. `alignas(N)` is an attribute. */
  readonly specifiers: readonly string[];
  /** `= value`, or a list for `{a, b}`. */
  readonly value?: Expression;
  /** `T name(a, b)`. */
  readonly constructorArguments?: readonly Expression[];
  readonly bitWidth?: Expression;
  /** `auto [a, b] = value`, in which case `name` is empty. */
  readonly bindings?: readonly string[];
}

export interface MemberInitializer extends Node {
  readonly name: Name;
  readonly arguments: readonly Expression[];
}

export interface FunctionDeclaration extends Named, Templated {
  readonly kind: "function";
  /** A conversion is named `operator`, and `returns` the type that it converts to. */
  readonly role: "function" | "constructor" | "destructor" | "conversion";
  /** `A::B` in the definition of `A::B::f` outside its struct or namespace. */
  readonly owner?: Name;
  readonly returns?: TypeSyntax;
  readonly parameters: readonly Parameter[];
  readonly specifiers: readonly string[];
  /** The qualifiers of `this`, as in `float get() const device`. */
  readonly isConst: boolean;
  readonly space?: AddressSpace;
  readonly initializers: readonly MemberInitializer[];
  /** Undefined for a prototype, and for a member function whose body does not parse. */
  readonly body?: Block;
}

export interface StructDeclaration extends Named, Templated {
  readonly kind: "struct";
  readonly isUnion: boolean;
  readonly bases: readonly TypeSyntax[];
  /** Undefined for a forward declaration. An anonymous struct or union member is a variable with no name. */
  readonly members?: readonly Declaration[];
}

export interface Enumerator extends Node {
  readonly name: string;
  readonly value?: Expression;
}

export interface EnumDeclaration extends Named {
  readonly kind: "enum";
  readonly isScoped: boolean;
  readonly underlying?: TypeSyntax;
  readonly enumerators: readonly Enumerator[];
}

/** `typedef` or `using Name = Type`. */
export interface AliasDeclaration extends Named, Templated {
  readonly kind: "alias";
  readonly type: TypeSyntax;
}

/** `using namespace target`, `using target` or `namespace alias = target`. */
export interface UsingDeclaration extends Node {
  readonly kind: "using";
  readonly form: "directive" | "name" | "namespace-alias";
  readonly target: Name;
  readonly alias?: string;
}

/** `template [[host_name("f_32")]] [[kernel]] void f<32>(...)`, in any of its spellings. */
export interface Instantiation extends Node {
  readonly kind: "instantiation";
  readonly target: Name;
  readonly attributes: readonly Attribute[];
  /** Where the parameters are spelled out, template arguments may be left to deduction. */
  readonly parameters?: readonly Parameter[];
}

export interface StaticAssertion extends Node {
  readonly kind: "static-assert";
  readonly condition: Expression;
}

export type Declaration =
  | VariableDeclaration
  | FunctionDeclaration
  | StructDeclaration
  | EnumDeclaration
  | AliasDeclaration
  | UsingDeclaration
  | Instantiation
  | StaticAssertion;
