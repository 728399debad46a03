import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { textOf } from "../../../core/source.js";
import { compose } from "../../../core/source-map.js";
import { loadHostParsers, parseHost } from "../../../grammars/host/index.js";
import { dottedName, walk } from "../../../grammars/host/walk.js";

beforeAll(loadHostParsers);

const parse = (name, text) => parseHost({ path: `/project/${name}`, text });

function all(name, text, kind) {
  const found = [];
  walk(parse(name, text).root, (node) => (node.kind === kind && found.push(node) > 0 ? true : undefined));
  return found;
}

const typeText = (type) =>
  type &&
  type.name +
    (type.arguments.length ? `<${type.arguments.map(typeText)}>` : "") +
    (type.length ? textOf(type.length.at) : "");
const calls = (name, text) =>
  all(name, text, "call").map(
    (call) =>
      `${dottedName(call.callee)}(${call.arguments.map(({ label, value }) => (label ? `${label}:` : "") + textOf(value.at))})`,
  );
const variables = (name, text) =>
  all(name, text, "variable").map(({ target, type }) => `${textOf(target.at)} ${typeText(type)}`);
const routines = (name, text) =>
  all(name, text, "function").map(
    ({ owner, name, parameters }) =>
      `${owner ? `${owner}.` : ""}${name}(${parameters.map((it) => (it.label ? `${it.label}:` : "") + it.name)})`,
  );

describe("calls", () => {
  it.each([
    ["a.py", "enc.set(b, index=2)", "enc.set(b,index:2)"],
    ["a.swift", "try enc?.set(b, index: 2)", "enc.set(b,index:2)"],
    ["a.swift", "if ready { go(1) }", "go(1)"],
    ["a.swift", "each(x) { y in }", "each(x,{ y in })"],
    ["a.m", "void f() { [enc set:(void *)b atIndex:(2)]; }", "enc.set((void *)b,atIndex:2)"],
    ["a.cpp", "void f() { enc->set<float>(b, a >> 2); }", "enc.set(b,a >> 2)"],
    ["a.cpp", "void f() { MTL::Size size(8, 1); }", "MTL.Size(8,1)"],
    ["a.rs", "fn f() { enc.set(2, b)?; }", "enc.set(2,b)"],
    ["a.rs", "fn f() { Size { width: 8, depth }; }", "Size(width:8,depth:depth)"],
    ["a.rs", 'fn f() { format!("x", n = 1 + 2); }', 'format("x",n:1 + 2)'],
  ])("%s: %s", (name, text, call) => expect(calls(name, text)).toEqual([call]));
});

describe("declarations", () => {
  it.each([
    ["a.swift", "struct S {\n let a: SIMD3<Float>\n var b: Int32? = 1\n}", ["a SIMD3<Float>", "b Int32"]],
    ["a.m", "typedef struct { float a[3], *b; unsigned int c; } S;", ["a []<float>3", "b *<float>", "c unsigned int"]],
    [
      "a.mm",
      "@interface S : NSObject { id<MTLBuffer> _a; }\n@property (strong) NSString *b;\n@end",
      ["_a id<MTLBuffer>", "b *<NSString>"],
    ],
    ["a.rs", "#[repr(C)] struct S { pub a: [f32; 2], b: &'static str }", ["a []<f32>2", "b *<str>"]],
  ])("gives the fields of %s their types", (name, text, fields) => {
    expect(variables(name, text)).toEqual(fields);
    expect(all(name, text, "type").map((type) => type.name)).toEqual(["S"]);
  });

  it("starts no comment inside a macro's string", () => {
    const text = '#define FILES "shaders/*"\nint a; /* b */';
    expect(variables("a.c", text)).toEqual(["FILES undefined", "a int"]);
  });

  it("keeps attributes", () => {
    expect(all("a.rs", "#[repr(C, align(16))] struct S {}", "type")[0].modifiers).toEqual(["repr(C,align(16))"]);
    expect(all("a.c", "struct __attribute__((packed)) S { int a; };", "type")[0].modifiers).toEqual([
      "__attribute__((packed))",
    ]);
  });

  it.each([
    ["a.py", "class A:\n  def f(self, a, *, b=1): pass", "f(a:a,b:b)"],
    ["a.swift", "private static func f<T>(_ a: T, to b: Int = 1) throws -> Int { 1 }", "f(a,to:b)"],
    ["a.m", "@implementation A\n- (void)f:(int)a to:(id<B>)b { }\n@end", "f(a,to:b)"],
    ["a.cpp", "API const char* A::f(const B& a, int b = 1) const { return 0; }", "A.f(a,b)"],
    ["a.cpp", "A::A(int a) : m_a(a), Base{1} { }", "A.A(a)"],
    ["a.rs", "impl A { pub fn f(&self, a: u32, mut b: u32) {} }", "f(a,b)"],
  ])("reads the function in %s: %s", (name, text, routine) => expect(routines(name, text)).toEqual([routine]));

  it.each([
    ["a.py", "match k:\n  case 1 | 2: a()\n  case _: b()"],
    ["a.swift", "switch k {\ncase .x, .y: a()\ndefault: b()\n}"],
    ["a.c", "void f() { switch (k) { case 1: case 2: a(); break; default: b(); } }"],
    ["a.rs", "fn f() { match k { 1 | 2 => a(), _ => b() } }"],
  ])("reads the arms in %s", (name, text) => {
    expect(all(name, text, "match")[0].arms.map(({ patterns }) => patterns.length)).toEqual([2, 0]);
  });
});

describe("literals", () => {
  const meaning = (name, text) => {
    const [{ parts }] = all(name, text, "string");
    return compose(
      "text",
      parts.map((part) =>
        part.kind === "interpolation" ? { kind: "hole", at: part.at, text: `<${textOf(part.value.at)}>` } : part,
      ),
    ).text;
  };

  it.each([
    ["a.py", String.raw`"a\n\x41\d" r'\n'`, "a\nA\\d\\n"],
    ["a.py", 'f"""\\\n{{{n:d}}} é {m}"""', "{<n>} é <m>"],
    ["a.swift", 'let s = """\n    a\\(f(")"))\n      b \\\n    c\n    """', 'a<f(")")>\n  b c'],
    ["a.swift", 'let s = """\r\n  a\r\n  b\r\n  """', "a\r\nb"],
    ["a.swift", String.raw`let s = #"a\n"\#(n)\#t"#`, 'a\\n"<n>\t'],
    ["a.mm", 'auto s = @"a\\n" /* " */ R"x(b\\n)")x" TAIL;', 'a\nb\\n)"<TAIL>'],
    ["a.c", '#define S "a // b\\n" \\\n  "c" // "d"', "a // b\nc"],
    ["a.c", `#define Q '"' // " \nchar* s = "a";`, "a"],
    ["a.rs", 'const S: &str = "a\\\n    b\\u{41}";', "abA"],
    ["a.rs", 'const S: &str = r##"a"#\\n"##;', 'a"#\\n'],
  ])("%s: %s", (name, text, expected) => expect(meaning(name, text)).toBe(expected));
});

describe("faults", () => {
  it.each([
    ["a.py", "def f(:\n  pass\n\ngo(1)\n"],
    ["a.swift", "func f() { a(] }\ngo(1)"],
    ["a.cpp", "void f() { a(; }\nvoid g() { go(1); }"],
    ["a.rs", "fn f() { let = = ; }\nfn g() { go(1); }"],
  ])("cost only their own code in %s", (name, text) => {
    expect(calls(name, text)).toContain("go(1)");
  });

  it("takes one branch of an #if whose branches each open a brace", () => {
    const text = "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\ngo(1); } }";
    expect(parse("a.c", text).faults).toEqual([]);
  });

  it("gives a tree for any text", () => {
    const words =
      '( ) [ ] { } < > , ; : . = ? " """ \\( # @ ^ - * / \n a A_B 1 if for case struct func let in switch typedef @interface template'.split(
        " ",
      );
    const texts = fc.array(fc.constantFrom(...words, " "), { maxLength: 30 }).map((it) => it.join(" "));
    fc.assert(
      fc.property(texts, fc.constantFrom("a.swift", "a.mm", "a.py", "a.rs"), (text, name) => {
        walk(parse(name, text).root, ({ at }) => expect(at.start <= at.end && at.end <= text.length).toBe(true));
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});
