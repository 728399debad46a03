import { describe, expect, it } from "vitest";
import { lineOf, textOf } from "../../../core/source.js";
import { applyFixes } from "../../../engine/fix.js";
import { metalRules } from "../../../rules/metal/index.js";
import { lint } from "../../support/lint.js";

const check = (name, text, files = {}) => lint(metalRules, text, { name, files });
const brief = ({ diagnostics }) =>
  diagnostics.map(({ severity, rule, at }) => `${severity} ${rule.slice(6)} ${textOf(at)}`);
const reasons = ({ gaps }) => gaps.map(({ reason, at }) => `${lineOf(at)} ${reason}`);

const RACE = `
threadgroup float cells[64];
uint t = thread_position_in_threadgroup.x;
cells[t] = x[t];
out[t] = cells[63 - t];
`;
const RACED = "threadgroup-barrier cells[63 - t]";

/** A Python module that makes one kernel and launches it. */
const mlx = (source, { before = "", made = "", launch = "threadgroup=(64, 1, 1)", names = '["x"]' } = {}) => `
import mlx.core as mx
${before}
def run(x, n, extra):
    kernel = mx.fast.metal_kernel(name="k", input_names=${names}, output_names=["out"], source=${source}, ${made})
    return kernel(inputs=[x], output_shapes=[x.shape], output_dtypes=[x.dtype], grid=(n, 1, 1), ${launch})
`;
const quoted = (text) => `"""${text}"""`;

describe("an MLX kernel", () => {
  it("is read under another name", async () => {
    const text = mlx(quoted(RACE), { before: "from mlx.core.fast import metal_kernel as make" });
    expect(brief(await check("a.py", text.replace("mx.fast.metal_kernel", "make")))).toEqual([`error ${RACED}`]);
  });

  it("is read in Python, Swift and C++", async () => {
    const swift = `let k = MLXFast.metalKernel(name: "k", inputNames: ["x"], outputNames: ["out"], source: """${RACE}""")
func run(x: MLXArray) { k([x], grid: (n, 1, 1), threadGroup: (64, 1, 1), outputShapes: [], outputDTypes: [.float32]) }`;
    const cpp = `static const char* kBody = R"(${RACE})";
void run() {
  auto k = mx::fast::metal_kernel("k", {"x"}, {"out"}, kBody);
  k({x}, {x.shape()}, {mx::float32}, {n, 1, 1}, std::make_tuple(64, 1, 1), {}, std::nullopt, false, {});
}`;
    for (const [name, text] of Object.entries({ "a.py": mlx(quoted(RACE)), "a.swift": swift, "a.cpp": cpp })) {
      const result = await check(name, text);
      expect(brief(result)).toEqual([`error ${RACED}`]);
      expect(result.diagnostics[0]).toMatchObject({ declaration: "k", message: expect.stringContaining("64 threads") });
      expect(result.gaps).toEqual([]);
    }
  });

  it("has the threadgroup of its launch, cut to the grid", async () => {
    const text = mlx(quoted(RACE)).replace("grid=(n, 1, 1)", "grid=(1, 1, 1)");
    expect(brief(await check("a.py", text)).join()).not.toContain("threadgroup-barrier");
  });

  it("takes its launch from a dictionary of options", async () => {
    const text = mlx(quoted(RACE), { before: 'LAUNCH = {"threadgroup": (64, 1, 1)}', launch: "**LAUNCH" });
    expect((await check("a.py", text)).diagnostics[0].message).toContain("64 threads");
  });

  it("may use all that MLX declares, and gets no report on what MLX writes", async () => {
    const body = `
uint i = thread_position_in_grid.x;
float16_t h = float16_t(x[elem_to_loc(i, x_shape, x_strides, x_ndim)]);
bfloat b = exp(bfloat(h));
bool any = simd_shuffle_down(i > 0, 1);
MLX_MTL_PRAGMA_UNROLL
for (int k = 0; k < ceildiv(REDUCE_N_READS, 2); k++) h += simd_shuffle(h, 0);
out[i] = log1p(float(h)) + Limits<float>::max + scale + float(b) + any + tanh(100.0f * h * h * h);
`;
    expect(brief(await check("a.py", mlx(quoted(body), { names: '["x", "scale", "unused"]' })))).toEqual([]);
  });

  it.each([
    ["out[0] = x[i];", "error undefined-name i"],
    ["out[0] = sigmod(x[0]);", "error undefined-name sigmod"],
    ["out[0] = T(1);", "error undefined-name T"],
    ["x[0] = 1; out[0] = 1;", "error address-space x[0]"],
    ["if (x[0] > 0) { out[0] = 1;", "error syntax ;"],
    ["float out = x[0];", "error redefinition out"],
    ["uint i = thread_position_in_grid; out[i] = 0;", "error type-mismatch thread_position_in_grid"],
  ])("is refused for %s", async (body, report) => {
    expect(brief(await check("a.py", mlx(quoted(body))))).toContain(report);
  });

  it("gives an input the element type that the call shows, and no other", async () => {
    const text = mlx(quoted("const device int* p = x; out[0] = p[0] + x[0];"));
    expect(brief(await check("a.py", text))).toEqual([]);
    const typed = text.replace("inputs=[x]", "inputs=[x.astype(mx.float32)]");
    expect(brief(await check("a.py", typed))).toEqual([expect.stringMatching(/^error type-mismatch/)]);
  });

  it("has atomic outputs where the call asks for them", async () => {
    const body = quoted("atomic_fetch_add_explicit(&out[0], 1.0f, memory_order_relaxed);");
    const typed = (made) => mlx(body, { made }).replace("[x.dtype]", "[mx.float32]");
    expect(brief(await check("a.py", typed("atomic_outputs=True")))).toEqual([]);
    expect(brief(await check("a.py", typed("")))).toEqual([expect.stringMatching(/^error /)]);
  });

  it("misses no name where its launch is out of sight, and says so", async () => {
    const text = `k = mx.fast.metal_kernel("k", ["x"], ["out"], ${quoted(`${RACE}out[0] = T(DEPTH);`)})`;
    const result = await check("a.py", text);
    expect(brief(result)).toEqual([expect.stringContaining(RACED)]);
    expect(reasons(result)).toEqual(["6 uses names that the host gives it out of sight"]);
  });

  it("is checked in a shader file, whichever of the two is linted", async () => {
    const host = mlx('(Path(__file__).parent / "body.metal").read_text()');
    for (const result of [
      await check("a.py", host, { "body.metal": RACE }),
      await check("body.metal", RACE, { "a.py": host }),
    ]) {
      expect(brief(result)).toEqual([`error ${RACED}`]);
      expect(result.diagnostics[0].at.file.path).toMatch(/body\.metal$/);
      expect(result.gaps).toEqual([]);
    }
  });

  it("is found through a helper of another module", async () => {
    const helper =
      'def make(body):\n    return mx.fast.metal_kernel(name="k", input_names=["x"], output_names=["out"], source=body)';
    const result = await check("a.py", `from helper import make\nk = make(${quoted(RACE)})`, { "helper.py": helper });
    expect(brief(result)).toEqual([expect.stringContaining(RACED)]);
  });
});

describe("a hole", () => {
  it.each([
    "float v[{n}]; v[100] = 1; out[0] = v[{n} - 1];",
    "constexpr uint N = {n}u; out[N] = {extra}f + {n}.0f + 0x{n:x};",
    "{extra} v = {extra}(0); out[0] = static_cast<{extra}>(v);",
    "float{n} v = 0; float a_{n} = 1; out[0] = a_0;",
    "{extra}\nout[0] = declared_there;",
    "if (x[0] > 0) {extra}\nelse {{ {extra} }}",
    "{extra}\nout[0] = 1; }}",
    "out[0] = x[0] {extra} x[1]; // {n}",
    "switch (int(x[0])) {{ case {n}: break; case {extra}: break; }}",
    "threadgroup float big[{n} * 1024]; big[0] = 1;",
    "uint i = 0;\nthreadgroup float c[4];\nwhile (i < 4) {{\nthreadgroup_barrier(mem_flags::mem_threadgroup);\n{extra}\n}}",
  ])("that is not known gives no report in %s", async (body) => {
    expect(brief(await check("a.py", mlx(`f${quoted(body)}`)))).toEqual([]);
  });

  it("hides no fault that is away from it", async () => {
    const body = "uint n = {n};\nfloat a = 1;\nfloat b = 2;\nfloat c = a + bb;\nout[n] = c;";
    expect(brief(await check("a.py", mlx(`f${quoted(body)}`)))).toEqual(["error undefined-name bb"]);
    const broken = await check("a.py", mlx(`f${quoted(body.replace("bb;", "b"))}`));
    expect(brief(broken)).toEqual([expect.stringMatching(/^error syntax/)]);
  });

  it("is guessed to run the threads, and the race is then a warning", async () => {
    const body = RACE.replace("[64]", "[{n}]").replace("63", "{n - 1}");
    const result = await check("a.py", mlx(`f${quoted(body)}`, { launch: "threadgroup=(n, 1, 1)" }));
    expect(brief(result)).toEqual(["warning threadgroup-barrier cells[{n - 1} - t]"]);
    expect(result.diagnostics[0].message).toContain("guessed values");
  });

  it("that stands for statements may hold the barrier, and is counted", async () => {
    const result = await check("a.py", mlx(`f${quoted(RACE.replace("out[t]", "{extra}\nout[t]"))}`));
    expect(brief(result)).toEqual([]);
    expect(reasons(result)).toEqual([expect.stringMatching(/^9 /)]);
    expect(JSON.stringify(result.gaps.map(({ detail }) => detail))).not.toContain("HOST_VALUE");
  });

  it("takes the same branch as the list of inputs", async () => {
    const text = mlx('"out[0] = " + ("mask[0];" if extra else "x[0];")', {
      names: '["x"] + (["mask"] if extra else [])',
    });
    expect(brief(await check("a.py", text))).toEqual([]);
    expect(brief(await check("a.py", text.replace("if extra else []", "if not extra else []")))).toEqual([
      "error undefined-name mask",
    ]);
  });

  it("gives a warning where two conditions must meet", async () => {
    const text = mlx('("float a = 1;" if n > 1 else "") + ("out[0] = a;" if n > 4 else "out[0] = 0;")');
    expect(brief(await check("a.py", text))).toEqual(["warning undefined-name a"]);
  });
});

const SHADER = `#include <metal_stdlib>
using namespace metal;
kernel void k(device float* v [[buffer(0)]]) { v[0] = missing; }
`;

describe("a whole shader", () => {
  it.each([
    ["a.py", `torch.mps.compile_shader(${quoted(SHADER)})`],
    ["a.swift", `try device.makeLibrary(source: """\n${SHADER}""", options: nil)`],
    ["a.m", `void f() { [d newLibraryWithSource:@${JSON.stringify(SHADER)} options:nil error:&e]; }`],
    ["a.cpp", `void f() { d->newLibrary(NS::String::string(R"(${SHADER})", NS::UTF8StringEncoding), nullptr, &e); }`],
    ["a.rs", `fn f() { d.new_library_with_source(r#"${SHADER}"#, &o); }`],
    ["a.rs", `fn f() { d.newLibraryWithSource_options_error(&NSString::from_str("${SHADER}"), None); }`],
  ])("is certain where %s compiles it", async (name, text) => {
    expect(brief(await check(name, text))).toEqual(["error undefined-name missing"]);
  });

  it("is checked in an .msl file that the host compiles", async () => {
    const host = 'fn f() { device.new_library_with_source(include_str!("k.msl"), &options); }';
    expect(brief(await check("a.rs", host, { "k.msl": SHADER }))).toEqual(["error undefined-name missing"]);
  });

  it("is presumed whole where nothing in sight compiles it", async () => {
    const text = `const char* kText = R"(${SHADER})";`;
    expect(brief(await check("a.hpp", text))).toEqual(["warning undefined-name missing"]);
    expect(
      brief(await check("a.hpp", text, { "b.mm": 'void f() { o.preprocessorMacros = @{ @"missing": @1 }; }' })),
    ).toEqual([]);
  });

  it("has the types that the host's macro chooses", async () => {
    const types = "#if WIDE\ntypedef float sum;\n#else\ntypedef half sum;\n#endif\n";
    const body =
      "kernel void k(device half* v, constant uint& n) { sum s = 0; for (uint i = 0; i < n; i++) s += v[i]; v[0] = s; }";
    const text = `const char* kText = R"(#include <metal_stdlib>\nusing namespace metal;\n${types}${body})";`;
    expect(brief(await check("a.hpp", text)).join()).toContain("half-accumulator");
    const user = 'void f() { o.preprocessorMacros = @{ @"WIDE": @"1" }; }';
    expect(brief(await check("a.hpp", text, { "b.mm": user }))).toEqual([]);
  });

  it("keeps a variable that has the name of another text's macro, and finds its prefix past a header of its own", async () => {
    const body =
      "#include <metal_tensor>\\nkernel void k(device float* v, uint t [[thread_index_in_threadgroup]]) { threadgroup float M[SIZE]; M[t] = 1; v[t] = M[63 - t]; }";
    const header = `const char* kHead = "#include <metal_stdlib>\\nusing namespace metal;\\n#define SIZE 64\\n";\nconst char* kBody = "${body}";`;
    const user =
      '#include "a.hpp"\nvoid f() { o.preprocessorMacros = @{ @"M": @"half" }; build(std::string(kHead) + kBody, o); }';
    expect(brief(await check("a.hpp", header, { "b.mm": user })).join()).toContain("threadgroup-barrier M[63 - t]");
  });

  it("is run with the prefix and the macros that the file which uses it gives it", async () => {
    const body =
      "kernel void k(device float* v, uint t [[thread_index_in_threadgroup]]) { threadgroup cell c[WIDTH]; c[t] = 1; v[t] = c[WIDTH - 1 - t]; }";
    const header = `const char* kHead = "#include <metal_stdlib>\\nusing namespace metal;\\n";\nconst char* kBody = "${body}";`;
    const user =
      '#include "a.hpp"\nvoid f(int n) { o.preprocessorMacros = @{ @"cell": @"half", @"WIDTH": @(n) }; build(std::string(kHead) + kBody, o); }';
    expect(brief(await check("a.hpp", header, { "b.mm": user }))).toEqual([
      "warning threadgroup-barrier c[WIDTH - 1 - t]",
    ]);
  });

  it.each([
    'os += fmt::format("[[kernel]] void {0}(\\n", name);',
    'fill(R"(#include <metal_stdlib>\nkernel void k(device {1}* v) { v[0] = %d; })", type);',
  ])("is not refused for what a host adds to %s", async (code) => {
    expect(brief(await check("a.cpp", `void f() { ${code} }`))).toEqual([]);
  });

  it.each([
    ["Objective-C++", `#include <vector>\nvoid load() {\n  auto text = @R"(\n${SHADER})";\n  throw 1;\n}`],
    ["Rust", `static TEXT: &str = r#"\n${SHADER}"#;\nfn main() {}`],
    ["Swift", `struct Shaders { static let text = """\n${SHADER}""" }`],
  ])("is not the %s source that a generator writes around it", async (_, source) => {
    const result = await check("a.py", `FILES = {"host": '''\n${source}\n'''}`);
    expect([brief(result), result.gaps.length]).toEqual([[], 1]);
  });

  it("is read with what its file puts before it", async () => {
    const text = `HEAD = "#include <metal_stdlib>\\nconstant float missing = 1;\\n"\nBODY = ${quoted(SHADER)}\nbuild(HEAD + BODY)`;
    expect(await check("a.py", text)).toMatchObject({ diagnostics: [], gaps: [] });
  });

  it.each([
    ["a.py", `def f():\n    ${quoted(SHADER)}`],
    ["a.py", `PROMPT = ${quoted(`Please fix the kernel below for me.\n${SHADER}`)}`],
    ["a.py", 'assert "threadgroup_barrier(mem_flags::mem_none);" in text'],
    ["a.rs", `/*\n${SHADER}*/`],
    ["a.cpp", 'auto s = R"(kernel void k(global float* v) { v[get_global_id(0)] = missing; })";'],
    ["a.rs", 'fn f() { d.new_library_with_source(include_str!("k.metal"), &o); }'],
  ])("is not in %s: %s", async (name, text) => {
    expect(await check(name, text, { "k.metal": SHADER })).toMatchObject({ diagnostics: [], gaps: [] });
  });
});

describe("what cannot be put together", () => {
  it("is counted at its place", async () => {
    expect(reasons(await check("a.py", mlx("extra.render()")))).toEqual([
      "5 Metal in a string that could not be put together",
    ]);
    const fragment = 'func wait() -> String {\n"threadgroup_barrier(mem_flags::mem_threadgroup); }"\n}';
    expect(reasons(await check("a.swift", fragment))).toEqual(["2 Metal in a string that could not be put together"]);
  });

  it("is counted where the host does not parse, and the other strings are checked", async () => {
    const result = await check("a.py", `${mlx(quoted(RACE))}\nbroken = f("""uint i = thread_position_in_grid.x;`);
    expect(brief(result)).toEqual([`error ${RACED}`]);
    expect(reasons(result)).toEqual(["13 Metal in host code that does not parse"]);
  });
});

describe("a suppression", () => {
  const off = "forge-lint-disable-next-line metal/threadgroup-barrier";
  it.each([
    ["in the string", mlx(quoted(RACE.replace("out[t]", `// ${off}\nout[t]`)))],
    ["above the string", mlx("BODY", { before: `# ${off}\nBODY = ${quoted(RACE)}` })],
    ["after the string", mlx("BODY", { before: `BODY = ${quoted(RACE)}  # ${off.replace("next-", "")}` })],
    ["for the file", mlx(quoted(RACE), { before: `# ${off.replace("next-line", "file")}` })],
  ])("works %s", async (_, text) => {
    expect(await check("a.py", text)).toMatchObject({ diagnostics: [], suppressed: 1 });
  });

  it("is reported where it is of no use", async () => {
    const { diagnostics } = await check("a.py", mlx(quoted("out[0] = 1;"), { before: `# ${off}` }));
    expect(diagnostics).toMatchObject([{ rule: "forge/unused-suppression", line: 3 }]);
  });
});

describe("a fix", () => {
  const BARRIER = "threadgroup_barrier(mem_flags::mem_threadgroup);";
  const indented = RACE.replaceAll("\n", "\n    ");
  it.each([
    ["plain", mlx(quoted(RACE)), `\n${BARRIER}\nout[t]`],
    ["dedented", mlx(`textwrap.dedent(${quoted(indented)})`), `\n    ${BARRIER}\n    out[t]`],
    ["one-line", mlx(JSON.stringify(RACE)), `\\n${BARRIER}\\nout[t]`],
  ])("is written into a %s literal", async (_, text, expected) => {
    const [fixed] = applyFixes((await check("a.py", text)).diagnostics).files;
    expect(fixed.text).toContain(expected);
    expect(brief(await check("a.py", fixed.text))).toEqual([]);
  });

  it("is withheld where the literal cannot say it", async () => {
    const lines = RACE.trim()
      .split("\n")
      .map((line) => `r"${line}"`);
    const { diagnostics } = await check("a.py", mlx(`"\\n".join([${lines}])`));
    expect(diagnostics.map(({ rule, fix }) => [rule, fix])).toEqual([["metal/threadgroup-barrier", undefined]]);
  });
});

it("takes no two host names for equal where a hole stands in them", async () => {
  const text = `
def source(first, second):
    return f"""
#include <metal_stdlib>
template <int N> [[kernel]] void fill(device float* out) {{ out[0] = N; }}
template [[host_name("small_{first}")]] [[kernel]] void fill<1>(device float*);
template [[host_name("large_{second}")]] [[kernel]] void fill<2>(device float*);
"""
`;
  expect(brief(await check("a.py", text))).toEqual([]);
  expect(brief(await check("a.py", text.replace(/(small|large)_\{\w+\}/g, "same")))).toHaveLength(1);
});
