import { beforeAll, describe, expect, it } from "vitest";
import { textOf } from "../../../core/source.js";
import { loadMetalParser } from "../../../grammars/metal/parser.js";
import { translate } from "../../../grammars/metal/translate/index.js";
import { walk } from "../../../grammars/metal/walk.js";
import { declarationsOf, print, unitOf } from "./front-end.js";

const expand = (text, options?) =>
  unitOf(text, options)
    .items.map((item) => item.text())
    .join(" ");

beforeAll(loadMetalParser);

describe("macros", () => {
  it.each([
    ["an object-like macro", "#define N 4\nN + N", "4 + 4"],
    ["a name that is not called", "#define F(x) x\nF + F (1)", "F + 1"],
    ["a space before the parenthesis", "#define F (x) x\nF", "( x ) x"],
    ["nested and empty arguments", "#define F(a, b) a | b\nF((1, 2), ) F(F(1, 2), 3)", "( 1 , 2 ) | 1 | 2 | 3"],
    ["a macro that names itself", "#define a a + b\n#define b a\na", "a + a"],
    ["such a name passed on", "#define a 1 + a\n#define I(x) x\nI(I(a))", "1 + a"],
    [
      "a name whose call follows the expansion",
      "#define F(x) x + 1\n#define G F\n#define H() F\nG(1) H()(2)",
      "1 + 1 2 + 1",
    ],
    ["# with spaces and quotes", '#define S(x) #x\nS( a  +"b\\n")', '"a +\\"b\\\\n\\""'],
    ["# and ## before expansion", "#define N 4\n#define S(x) #x\n#define T(x) S(x) x##_\nT(N)", '"4" N_'],
    ["## with empty operands", "#define J(a, b, c) [a##b##c]\nJ(, , ) J(x, , 1) J(, <, =)", "[ ] [ x1 ] [ <= ]"],
    ["a pasted name", "#define AB 1\n#define J(a, b) a##b\nJ(A, B)", "1"],
    [
      "variadics",
      "#define F(a, ...) g(__VA_ARGS__, a)\n#define G(r...) r\nF(1, 2, 3) G(4, 5)",
      "g ( 2 , 3 , 1 ) 4 , 5",
    ],
    ["__VA_OPT__", "#define F(a, ...) a __VA_OPT__(+ (__VA_ARGS__))\nF(1) | F(1, 2)", "1 | 1 + ( 2 )"],
    ["a comma pasted to no arguments", "#define F(a, ...) g(a, ##__VA_ARGS__)\nF(1) F(1, 2)", "g ( 1 ) g ( 1 , 2 )"],
    ["#undef", "#define N 4\nN\n#undef N\nN", "4 N"],
    ["line splices", "#define N 1 + \\\r\n 2\nN lo\\\nng // gone \\\nalso gone\nend", "1 + 2 long end"],
    ["line splices in a number and an operator", "1.\\\n5f +\\\n= 2\\\n*x <\\\r\n<= -\\\n 1", "1.5f += 2 * x <<= - 1"],
    [
      "push_macro and pop_macro",
      '#define N 1\n#pragma push_macro("N")\n#pragma push_macro("M")\n#undef N\n#define M 2\nN M\n#pragma pop_macro("N")\n#pragma pop_macro("M")\n#pragma pop_macro("N")\nN M',
      "N 2 1 M",
    ],
    ["directives among arguments", "#define I(x) x\nI(1\n#if 0\n2\n#endif\n#pragma unroll\n3)", "1 3"],
    ["_Pragma", '#define P(x) _Pragma(#x)\nP(unroll) _Pragma("a") x', "x"],
    ["computed macros", "a\n__LINE__ __COUNTER__ __COUNTER__ __FILE__", 'a 2 0 1 "main.metal"'],
    ["directives in comments and strings", '/*\n#define a 1\n*/ a R"(\n#define a 2\n)" a', 'a R"(\n#define a 2\n)" a'],
  ])("expands %s", (_, text, result) => expect(expand(text)).toBe(result));

  it("takes -D values and the language version", () => {
    expect(expand("TILE F(2) __METAL_VERSION__", { defines: { TILE: "4 * 4", "F(x)": "-x" }, version: "3.1" })).toBe(
      "4 * 4 - 2 310",
    );
    expect(expand("__METAL_VERSION__")).toBe("410");
    expect(expand("#ifdef __HAVE_BFLOAT__\nyes\n#endif", { version: "3.0" })).toBe("");
  });
});

describe("conditions", () => {
  it.each([
    ["1 + 2 * 3 == 7 && !0", true],
    ["defined(N) && defined N && !defined(M)", true],
    ["N > 3 ? M : 1", false],
    ["HAS_N", true],
    ["-1 < 0u", false],
    ["(-1 >> 1u) < 0 && (1 ? -1 : 0u) > 0", true],
    ["N not_eq 3 and (N bitand 4) and (1 bitor 2 xor 3) == 1 and compl 0 or not N", true],
    ["(1 << 40) > 0x7fffffff && 'a' == 97", true],
    ["0 && 1 / 0", false],
    ["UNKNOWN(1, (2))", false],
    ['__has_include("a.h") && __has_include(<metal_stdlib>) && !__has_include("b.h")', true],
    ["defined(__has_include) && __has_attribute(packed)", true],
  ])("judges %s", (condition, holds) => {
    const text = `#define N 4\n#define HAS_N defined(N)\n#if ${condition}\nyes\n#else\nno\n#endif`;
    expect(expand(text, { files: { "a.h": "" } })).toBe(holds ? "yes" : "no");
  });

  it("takes one branch, and ignores what dead ones hold", () => {
    const text = "#if 0\n#if 1\ndon't\n#else\n#error no\n#endif\n#elif 1\nb\n#elif 1\nc\n#else\nd\n#endif";
    expect(expand(text)).toBe("b");
    expect(unitOf(text).faults).toEqual([]);
  });
});

describe("includes", () => {
  const files = { "once.h": "#pragma once\na;", "guard.h": "#ifndef G\n#define G\nb;\n#endif", "plain.h": "c;" };

  it("enters a guarded file once and a plain one each time", () => {
    const all = Object.keys(files).map((name) => `#include "${name}"\n`);
    expect(expand([...all, ...all, '#import "plain.h"'].join(""), { files })).toBe("a ; b ; c ; c ;");
  });

  it("records each include with the items before it", () => {
    const { includes } = unitOf('#include <metal_stdlib>\nint x;\n#define H "plain.h"\n#include H\n#include "lost.h"', {
      files,
    });
    expect(includes.map(({ name, isSystem, file, order }) => [name, isSystem, file?.path, order])).toEqual([
      ["metal_stdlib", true, undefined, 0],
      ["plain.h", false, "plain.h", 1],
      ["lost.h", false, undefined, 2],
    ]);
  });
});

describe("places", () => {
  function placeOf(text, printed) {
    let span: Parameters<typeof textOf>[0];
    for (const declaration of declarationsOf(text)) {
      walk(declaration, (node) => {
        if (node.kind !== "expression" && print(node) === printed) span ??= node.span;
      });
    }
    return [textOf(span), span.expandedAt && textOf(span.expandedAt)];
  }

  const macros = "#define SIZE 8\n#define TWICE(x) ((x) * 2)\n#define AT(a, i) a[SIZE - i]\n#define RUN(s) s;\n";

  it.each([
    ["rack[SIZE - i];", "(8 - i)", "SIZE - i", undefined],
    ["SIZE * SIZE;", "(8 * 8)", "SIZE * SIZE", undefined],
    ["1 + TWICE(i);", "(1 + (i * 2))", "1 + TWICE(i)", undefined],
    ["rack[SIZE];", "8", "8", "SIZE"],
    ["TWICE(i + 1);", "(i + 1)", "i + 1", "TWICE(i + 1)"],
    ["TWICE(i + 1);", "((i + 1) * 2)", "(x) * 2", "TWICE(i + 1)"],
    ["AT(rack, j);", "rack[(8 - j)]", "a[SIZE - i]", "AT(rack, j)"],
    ["AT(rack, j);", "(8 - j)", "SIZE - i", "AT(rack, j)"],
    ["RUN(rack[SIZE - i] = 0)", "(8 - i)", "SIZE - i", "RUN(rack[SIZE - i] = 0)"],
    ["RUN(AT(rack, j) = 0)", "(rack[(8 - j)] = 0)", "AT(rack, j) = 0", "RUN(AT(rack, j) = 0)"],
    ["i + __METAL_VERSION__;", "410", "__METAL_VERSION__", "__METAL_VERSION__"],
  ])("in %s, places %s", (code, printed, written, use) => {
    expect(placeOf(`${macros}void f() { ${code} }`, printed)).toEqual([written, use]);
  });

  it("places an item at the macro's use, and its pasted name in the macro", () => {
    const [item] = unitOf("#define MAKE(n) kernel void n##_f32() {}\nMAKE(add)").items;
    expect([textOf(item.span), textOf(item.writtenAt)]).toEqual(["MAKE(add)", "kernel"]);
    expect(textOf(item.parse().declarations[0].nameAt)).toBe("n##_f32");
  });
});

describe("items", () => {
  it("looks through namespaces and linkage blocks", () => {
    const { items } = unitOf(
      'namespace a::b { namespace { int x; } } extern "C" { namespace c { void f() {} } } int y;',
    );
    expect(items.map(({ names, namespace, isExternC }) => [names[0], namespace.join("::"), isExternC])).toEqual([
      ["x", "a::b", false],
      ["f", "c", true],
      ["y", "", false],
    ]);
  });

  it("finds every name without parsing", () => {
    const text = "enum E { a = g(1, z), b }; enum class F { c }; constant T<1, 2> d = h<1, 2>(), e[2]; struct S {} s;";
    expect(unitOf(text).items.map(({ names }) => names)).toEqual([["E", "a", "b"], ["F"], ["d", "e"], ["S", "s"]]);
  });
});

describe("a shared header", () => {
  const header = { path: "shared.h", text: "int f(int a) { return (X)-a * SCALE; }" };
  const parsedAfter = (prelude) => {
    const main = { path: "main.metal", text: `${prelude}\n#include "shared.h"` };
    return translate(main, { defines: {}, findInclude: () => header })
      .named("f")[0]
      .parse();
  };

  it("is parsed once for shaders that read it alike", () => {
    expect(parsedAfter("int one;")).toBe(parsedAfter("int two;"));
  });

  it("is parsed again where a macro or a name's kind differs", () => {
    const bodies = ["", "typedef int X;", "#define SCALE 2"].map((text) =>
      print(parsedAfter(text).declarations[0].body),
    );
    expect(bodies).toEqual(["{return (X - (a * SCALE))}", "{return (((-a) as X) * SCALE)}", "{return (X - (a * 2))}"]);
  });
});
