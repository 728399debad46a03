import { describe, expect, test } from "vitest";
import { lineOf } from "../../../../core/source.js";
import { lintInMemory } from "../../../../engine/in-memory.js";
import { metalRules } from "../../../../rules/metal/index.js";

const metal = (code: string) => `#include <metal_stdlib>\nusing namespace metal;\n${code}\n`;
const SCALE = metal(
  "kernel void scale(device float* v, constant float& by, uint i [[thread_position_in_grid]]) { v[i] *= by; }",
);

async function run(files: Record<string, string>, lint = Object.keys(files), rules = metalRules) {
  const outcome = await lintInMemory({ rules, files, lint });
  expect(outcome.failures).toEqual([]);
  return outcome;
}

const hostRules = metalRules.filter((rule) => rule.readsHost);
const reports = async (files: Record<string, string>, lint?: string[]) =>
  (await run(files, lint, hostRules)).diagnostics.map(
    ({ rule, messageId, at }) => `${rule.slice(6)} ${messageId} ${at.file.path.replace(/.*\//, "")}:${lineOf(at)}`,
  );

const swift = (body: string, name = "scale", threads = "64") => `import Metal
func go(_ library: MTLLibrary, _ commands: MTLCommandBuffer, v: MTLBuffer, n: Int, flag: Bool) throws {
  let encoder = commands.makeComputeCommandEncoder()!
  encoder.setComputePipelineState(try device.makeComputePipelineState(function: library.makeFunction(name: "${name}")!))
  encoder.setBuffer(v, offset: 0, index: 0)
  ${body}
  encoder.dispatchThreads(MTLSizeMake(n, 1, 1), threadsPerThreadgroup: MTLSizeMake(${threads}, 1, 1))
}
`;

describe("a wrong index is reported, from either side", () => {
  const hosts: Record<string, (index: number) => string> = {
    "a.swift": (index) => swift(`encoder.setBytes(&by, length: 4, index: ${index})`),
    "block.m": (index) => `#import <Metal/Metal.h>
static void run(GPU *gpu, NSString *name, void (^bind)(id<MTLComputeCommandEncoder>)) {
  id<MTLComputeCommandEncoder> e = [gpu.command computeCommandEncoder];
  [e setComputePipelineState:gpu.pipelines[name]]; bind(e);
  [e dispatchThreads:grid threadsPerThreadgroup:MTLSizeMake(64, 1, 1)]; }
void go(GPU *gpu) { run(gpu, @"scale", ^(id<MTLComputeCommandEncoder> c) { [c setBuffer:v offset:0 atIndex:0]; [c setBytes:&by length:sizeof by atIndex:${index}]; }); }`,
    "counted.cpp": (index) => `void go(MTL::Library* lib, MTL::CommandBuffer* work) {
  char name[32]; snprintf(name, 32, "sc%s", "ale");
  auto* e = work->computeCommandEncoder();
  e->setComputePipelineState(dev->newComputePipelineState(lib->newFunction(MTLSTR("scale")), &error));
  int at = 0; e->setBuffer(v, 0, at++); at += ${index - 1};
  e->setBytes(&by, 4, at++);
  e->dispatchThreads(grid, MTL::Size(64, 1, 1)); }`,
    "field.rs": (index) => `use metal::*;
struct Op { pipeline: ComputePipelineState }
impl Op { fn new(d: &Device, l: &Library) -> Self { let f = l.get_function("scale", None).unwrap(); Self { pipeline: d.new_compute_pipeline_state_with_function(&f).unwrap() } }
  fn go(&self, c: &CommandBufferRef) { let e = c.new_compute_command_encoder(); e.set_compute_pipeline_state(&self.pipeline);
    e.set_buffer(0, Some(&v), 0);
    e.set_bytes(${index}, 4, by);
    e.dispatch_threads(grid, MTLSize::new(64, 1, 1)); } }`,
  };
  test.each(Object.keys(hosts))("%s", async (name) => {
    expect(await reports({ [name]: hosts[name](1), "k.metal": SCALE })).toEqual([]);
    for (const linted of [name, "k.metal"])
      expect(await reports({ [name]: hosts[name](2), "k.metal": SCALE }, [linted])).toEqual([
        `host-binding unbound ${name}:6`,
      ]);
  });
});

test.each([
  ["code out of sight has the encoder", "clock.attach(to: encoder)"],
  ["it is bound under a condition", "if flag { encoder.setBytes(&by, length: 4, index: 1) }"],
  ["the index is not known", "encoder.setBytes(&by, length: 4, index: n)"],
  ["a range is bound", "encoder.setBuffers(all, offsets: offsets, range: 1..<2)"],
  ["a closure binds it", "withUnsafeBytes(of: by) { encoder.setBytes($0.baseAddress!, length: 4, index: 1) }"],
])("an index is not unbound where %s", async (_, body) => {
  expect(await reports({ "a.swift": swift(body), "k.metal": SCALE })).toEqual([]);
});

const objc = (body: string, before = "") => `#import <Metal/Metal.h>
${before}
void go(id<MTLLibrary> library, id<MTLCommandBuffer> work) {
  id<MTLComputeCommandEncoder> e = [work computeCommandEncoder];
  [e setComputePipelineState:[gpu newComputePipelineStateWithFunction:[library newFunctionWithName:@"scale"] error:nil]];
  [e setBuffer:v offset:0 atIndex:0];
  ${body}
  [e dispatchThreads:grid threadsPerThreadgroup:MTLSizeMake(64, 1, 1)];
}`;

const rust = (body: string, before = "") => `use metal::*;
${before}
fn go(d: &Device, l: &Library, c: &CommandBufferRef) {
  let e = c.new_compute_command_encoder();
  let f = l.get_function("scale", None).unwrap();
  e.set_compute_pipeline_state(&d.new_compute_pipeline_state_with_function(&f).unwrap());
  e.set_buffer(0, Some(&v), 0);
  ${body}
  e.dispatch_threads(grid, MTLSize::new(64, 1, 1));
}`;

describe("a binding is not missed", () => {
  const PUT = "void put(id<MTLComputeCommandEncoder> e, int& at, id b) { [e setBuffer:b offset:0 atIndex:at++]; }";
  const SET = "fn set_next(e: &Encoder, at: &mut u64, b: &Buffer) { e.set_buffer(*at, Some(b), 0); *at += 1; }";
  const EACH = "for (at, b) in all.iter().enumerate() { e.set_buffer(at as u64, Some(b), 0); }";
  test.each([
    ["in a helper for logits", "a.swift", swift("addLogits(encoder, by)")],
    ["in a helper for a debug buffer", "a.swift", swift("encoder.setDebugBuffer(by)")],
    ["in a subscript", "a.swift", swift("encoder[1] = by")],
    ["on an encoder in a list", "a.swift", swift("let all = [encoder]; finish(all)")],
    ["in a C macro", "a.mm", objc("PUT(by, 1);", "#define PUT(x, at) \\\n [e setBytes:&x length:4 atIndex:at]")],
    ["in a C macro without arguments", "a.mm", objc("PUT;", "#define PUT [e setBytes:&by length:4 atIndex:1]")],
    ["in a Rust macro", "a.rs", rust("macro_rules! put { ($at:expr) => { e.set_buffer($at, by, 0) } }\nput!(1);")],
    ["in a message", "a.rs", rust("let () = msg_send![e, setBuffer: by offset: 0 atIndex: 1];")],
    ["where a helper counts by reference", "a.mm", objc("int at = 0; put(e, at, v); put(e, at, by);", PUT)],
    [
      "where a helper skips one",
      "a.mm",
      objc("int at = 0; skip(at); [e setBuffer:by offset:0 atIndex:at];", "void skip(int& n) { ++n; }"),
    ],
    ["where a setter counts", "a.rs", rust("let mut at = 0; set_next(e, &mut at, v); set_next(e, &mut at, by);", SET)],
    [
      "where a closure counts",
      "a.swift",
      swift("var at = 0; all.forEach { encoder.setBuffer($0, offset: 0, index: at); at += 1 }"),
    ],
    [
      "after a closure has counted",
      "a.swift",
      swift("var at = 0; all.forEach { _ in at += 1 }; encoder.setBuffer(by, offset: 0, index: at)"),
    ],
    ["in a list that was lent out", "a.rs", rust(`let mut all = vec![&v]; fill(&mut all); ${EACH}`)],
  ])("%s", async (_, name, host) => {
    expect(await reports({ [name]: host, "k.metal": SCALE })).toEqual([]);
  });

  test.each([
    ["a.swift", swift('encoder.pushDebugGroup("x"); os_log("%@", encoder); encoder.memoryBarrier(scope: .buffers)')],
    ["a.mm", objc("NOTE(1);", '#define NOTE(e) printf("%d", e)')],
    ["a.rs", rust('println!("{:?}", e);')],
  ])("and none is made up for what only tells or waits, in %s", async (name, host) => {
    expect(await reports({ [name]: host, "k.metal": SCALE })).toEqual([expect.stringContaining("unbound")]);
  });
});

describe("with function constants, an argument", () => {
  const shader = (body: string) =>
    metal(`constant bool ON [[function_constant(0)]];
constant uint N [[function_constant(1)]];
float times(float x, float by, bool isOn) { if (!isOn) return x; return x * by; }
kernel void scale(device float* v, constant float& by, uint i [[thread_position_in_grid]]) { v[i] += ON; ${body} }`);
  test.each([
    "v[i] = (ON && by > 0) ? 1 : 2;",
    "bool isLarge = ON && by > 1; v[i] = isLarge;",
    "float copy = by; if (ON) v[i] *= copy;",
    "if (!ON) return; v[i] *= by;",
    "for (uint j = 0; j < 4; j++) { if (!ON) continue; v[j] *= by; }",
    "v[i] = times(v[i], by, ON);",
  ])("may be left out for %s", async (body) => {
    expect(await reports({ "a.swift": swift(""), "k.metal": shader(body) })).toEqual([]);
  });
  test.each([
    "if (i >= N) return; float copy = by; v[i] *= copy;",
    "for (uint j = 0; j < N; j++) v[j] *= by;",
    "v[i] = times(v[i], by, i > 0);",
  ])("is needed for %s", async (body) => {
    expect(await reports({ "a.swift": swift(""), "k.metal": shader(body) })).toEqual([
      "host-binding unbound a.swift:7",
    ]);
  });
});

test.each([
  [
    "a descriptor's own function",
    "a.rs",
    rust("")
      .replace("e.set_compute_pipeline_state(", "let p = Descriptor::new(); p.set_compute_function(Some(&f));\n$&")
      .replace("function(&f)", "function(p.compute_function().unwrap())"),
  ],
  [
    "an extension with the name of Metal's method",
    "a.swift",
    `${swift("").replace(/\(function: .*!\)\)/, '(named: "scale"))')}extension MTLDevice {
  func makeComputePipelineState(named name: String) throws -> MTLComputePipelineState {
    try makeComputePipelineState(function: library.makeFunction(name: name)!) } }`,
  ],
  [
    "a field that starts as nil, and is set from outside",
    "a.mm",
    objc(
      "",
      `struct State { id<MTLComputePipelineState> pipeline = nil; };
State* start() { auto* made = new State();
  made->pipeline = [gpu newComputePipelineStateWithFunction:[library newFunctionWithName:@"scale"] error:nil]; return made; }`,
    ).replace(/\[e setComputePipelineState:.*/, "State* state = start(); [e setComputePipelineState:state->pipeline];"),
  ],
])("a pipeline is followed through %s", async (_, name, host) => {
  expect(await reports({ [name]: host, "k.metal": SCALE })).toEqual([expect.stringContaining("unbound")]);
});

test("on an encoder from elsewhere, a gap counts only beside a binding that goes nowhere", async () => {
  const host = (body: string) => swift(body).replace("commands.makeComputeCommandEncoder()!", "shared.encoder");
  expect(await reports({ "a.swift": host(""), "k.metal": SCALE })).toEqual([]);
  expect(await reports({ "a.swift": host("encoder.setBytes(&by, length: 4, index: 2)"), "k.metal": SCALE })).toEqual([
    "host-binding misplaced a.swift:6",
  ]);
});

test("bindings go with the arm that names their kernel", async () => {
  const host = (index: number) => `use objc2_metal::*;
enum Op { Scale, Clear }
fn go(op: Op, wide: bool, cache: &Cache) {
  let name = match (op, wide) { (Op::Scale, _) => "scale", (Op::Clear, _) => "clear" };
  let e = commands.computeCommandEncoder().unwrap();
  e.setComputePipelineState(&cache.pipeline(name));
  e.setBuffer_offset_atIndex(Some(v), 0, 0);
  match op { Op::Scale => e.setBytes_length_atIndex(by, 4, ${index}), Op::Clear => e.setBytes_length_atIndex(n, 4, 1) }
  e.dispatchThreads_threadsPerThreadgroup(grid, group);
}`;
  const shader = `${SCALE}kernel void clear(device float* v, uint i [[thread_position_in_grid]]) { v[i] = 0; }`;
  expect(await reports({ "a.rs": host(1), "k.metal": shader })).toEqual([]);
  expect(await reports({ "a.rs": host(2), "k.metal": shader })).toEqual(["host-binding unbound a.rs:8"]);
});

test("a helper in another file is counted at its callers", async () => {
  const helper = `import Metal
final class GPU {
  func run(_ name: String, _ buffers: [MTLBuffer]) throws {
    let encoder = commands.makeComputeCommandEncoder()!
    encoder.setComputePipelineState(try device.makeComputePipelineState(function: library.makeFunction(name: name)!))
    for (index, buffer) in buffers.enumerated() { encoder.setBuffer(buffer, offset: 0, index: index) }
    encoder.dispatchThreads(grid, threadsPerThreadgroup: group)
  }
}`;
  const main = 'try gpu.run("scale", [v, by])\ntry gpu.run("scale", [v])\ntry gpu.run("scal", [v, by])\n';
  const files = { "GPU.swift": helper, "main.swift": main, "k.metal": SCALE };
  expect(await reports(files)).toEqual(["host-binding unbound main.swift:2", "host-name missing main.swift:3"]);
  expect((await run(files, undefined, hostRules)).dispatches.map(({ unlinked }) => unlinked)).toEqual([
    undefined,
    undefined,
    "no shader defines the name",
  ]);
});

test("of two kernels of one name, the host means the nearer", async () => {
  const other = SCALE.replace("constant float& by,", "").replace("by;", "2;");
  expect(await reports({ "a/a.swift": swift(""), "a/k.metal": other, "b/k.metal": SCALE })).toEqual([]);
  expect(await reports({ "b/a.swift": swift(""), "a/k.metal": other, "b/k.metal": SCALE })).toEqual([
    "host-binding unbound a.swift:7",
  ]);
});

describe("a name", () => {
  const asks = (name: string, from = "makeDefaultLibrary()") =>
    `let f = device.${from}.makeFunction(name: "${name}") // MTLFunction\n`;
  test("may be made by a macro that the build switches on", async () => {
    const shader = metal(
      "#define K(t) kernel void fill_##t(device t* v) { v[0] = 0; }\nK(float)\n#ifdef HALF\nK(half)\n#endif",
    );
    expect(await reports({ "a.swift": asks("fill_half") + asks("fill_short"), "k.metal": shader })).toEqual([
      "host-name missing a.swift:2",
    ]);
  });
  test("is not looked for in another project's library", async () => {
    expect(await reports({ "a.swift": asks("denoise", "makeLibrary(URL: plugin)"), "k.metal": SCALE })).toEqual([]);
    expect(await reports({ "a.swift": asks("denoise"), "k.metal": SCALE })).toEqual(["host-name missing a.swift:1"]);
  });
  test("is the odd one out among its like", async () => {
    const shader = metal(
      ["f32", "f16", "u32", "i64"].map((it) => `kernel void copy_${it}(device int* v) { v[0] = 0; }`).join("\n"),
    );
    const names = ["f32", "f16", "u32", "i32"].map((it) => `const K_${it}: Kernel = Kernel("copy_${it}");`).join("\n");
    const host = `${names}\nfn find(l: &metal::Library) { l.get_function("copy_i64", None); }`;
    expect(await reports({ "a.rs": host, "k.metal": shader })).toEqual(["host-name missing a.rs:4"]);
  });
});

test.each([
  ["SIMD2<Float>", "float2", "Float", []],
  ["(Float, Float)", "float2", "Float", ["host-layout field a.swift:9"]],
  ["Int32", "int", "Int", ["host-layout field a.swift:9"]],
  ["simd_float3x3", "float3x3", "Float", []],
])("a %s after a first field, against a %s", async (host, own, first, wanted) => {
  const shader = metal(`struct P { float a; ${own} b; };\nkernel void scale(device P* v, constant P& p) { v[0] = p; }`);
  const body = "var p = Q(); encoder.setBytes(&p, length: 256, index: 1)";
  expect(
    await reports({ "a.swift": `${swift(body)}struct Q { var a: ${first}; var b: ${host} }`, "k.metal": shader }),
  ).toEqual(wanted);
});

test("Swift's size is short of the padding at the end", async () => {
  const shader = metal("struct P { float2 a; float b; };\nkernel void scale(device P* v, constant P& p) { v[0] = p; }");
  const host = (word: string) =>
    `${swift(`encoder.setBytes(&p, length: MemoryLayout<P>.${word}, index: 1)`)}struct P { var a: SIMD2<Float>; var b: Float }`;
  expect(await reports({ "a.swift": host("stride"), "k.metal": shader })).toEqual([]);
  expect(await reports({ "a.swift": host("size"), "k.metal": shader })).toEqual(["host-binding short a.swift:6"]);
});

test.each([
  ["", "2048", "pastGpu a.swift:7"],
  ["encoder.setThreadgroupMemoryLength(20, index: 0)", "64", "unaligned a.swift:6"],
  ["encoder.setThreadgroupMemoryLength(65536, index: 0)", "64", "pastMemory a.swift:6"],
])("a launch is refused with no kernel in sight: %s %s", async (body, threads, wanted) => {
  expect(await reports({ "a.swift": swift(body, "scale", threads) })).toEqual([`host-launch ${wanted}`]);
});

test.each([
  "guard side <= pipeline.maxTotalThreadsPerThreadgroup else { return }",
  "let most = pipeline.maxTotalThreadsPerThreadgroup; if side > most { return }",
])("a size is not refused where the host tests it: %s", async (body) => {
  expect(await reports({ "a.swift": swift(`let side = 2048; ${body}`, "scale", "side") })).toEqual([]);
});

describe("the race analysis", () => {
  const swap = metal(`kernel void scale(device float* v, constant uint& step, uint i [[thread_index_in_threadgroup]]) {
  threadgroup float held[1024];
  held[i] = v[i];
  simdgroup_barrier(mem_flags::mem_threadgroup);
  v[i] = held[i ^ step];
}`);
  const races = async (host: string, shader = swap) =>
    (await run({ "a.swift": host, "k.metal": shader })).diagnostics.filter(
      ({ rule }) => rule === "metal/threadgroup-barrier",
    );
  const giving = (step: number) => `var step: UInt32 = ${step}; encoder.setBytes(&step, length: 4, index: 1)`;

  test("takes the size and the arguments, and names the host's line", async () => {
    expect(await races(swift(giving(1)))).toEqual([]);
    expect(await races(swift(giving(32)))).toMatchObject([
      {
        severity: "error",
        message: expect.stringContaining("64 threads in a threadgroup of `scale` (as dispatched at a.swift:7)."),
      },
    ]);
  });
  test("runs each of several dispatches", async () => {
    const fixed = swap.replace("i ^ step", "(i + 1) % 32 + step * 0");
    expect(await races(swift(giving(0), "scale", "32"), fixed)).toEqual([]);
    expect(
      await races(
        swift(giving(0), "scale", "32") + swift(giving(0), "scale", "64").replace("func go", "func again"),
        fixed,
      ),
    ).toMatchObject([{ severity: "error" }]);
  });
  test("does not trust a size that a call may have changed", async () => {
    const host = swift(`${giving(32)}; var width = 64; tune(&width)`, "scale", "width");
    expect((await races(host)).map(({ message }) => message.includes("as dispatched"))).toEqual([false]);
  });
  test("takes function constants", async () => {
    const shader = swap
      .replace("kernel", "constant uint step [[function_constant(3)]];\nkernel")
      .replace("constant uint& step, ", "");
    const host = (step: number) =>
      swift("")
        .replace(
          "let encoder",
          `var step = ${step}; values.setConstantValue(&step, type: .uint, index: 3); let encoder`,
        )
        .replace('"scale")', '"scale", constantValues: values)');
    expect(await races(host(2), shader)).toEqual([]);
    expect(await races(host(32), shader)).toMatchObject([{ severity: "error" }]);
    // The second launch has its own value, also in a constant that is made from it.
    const derived = shader.replace(
      "step [[function_constant(3)]];",
      "given [[function_constant(3)]]; constant uint step = given;",
    );
    const both = host(2) + host(32).replace("func go", "func again");
    expect(await races(both, derived)).toMatchObject([{ severity: "error" }]);
  });
});

test("the host explains a gap, and a buffer that stays in device memory", async () => {
  const shader = metal(
    "kernel void scale(device float* v [[buffer(0)]], device const float& by [[buffer(2)]], uint i [[thread_position_in_grid]]) { v[i] *= by; }",
  );
  const notes = async (files: Record<string, string>) =>
    (await run({ ...files, "k.metal": shader })).diagnostics.map(({ rule }) => rule).sort();
  expect(await notes({})).toEqual(["metal/buffer-gap", "metal/device-const"]);
  expect(await notes({ "a.swift": swift("encoder.setBuffer(all, offset: 4 * n, index: 2)") })).toEqual([]);
});

test("a buffer that the kernel tests for null need not be bound", async () => {
  const shader = (test: string) =>
    metal(`kernel void scale(device float* v, device const float* by) { if (${test}) v[0] *= by[0]; }`);
  for (const test of ["by", "by != nullptr", "by && v[0] > 0"])
    expect(await reports({ "a.swift": swift(""), "k.metal": shader(test) })).toEqual([]);
  expect(await reports({ "a.swift": swift(""), "k.metal": shader("by[0] > 0") })).toHaveLength(1);
});

test("a field that holds one kernel or another does not lead each to the other's dispatch", async () => {
  const host = (index: number) => `import Metal
class Op {
  var pipeline: MTLComputePipelineState!
  func useClear() throws { pipeline = try device.makeComputePipelineState(function: library.makeFunction(name: "clear")!) }
  func useScale() throws { pipeline = try device.makeComputePipelineState(function: library.makeFunction(name: "scale")!) }
  func clear() { let e = commands.makeComputeCommandEncoder()!; e.setComputePipelineState(pipeline)
    e.setBuffer(v, offset: 0, index: 0); e.dispatchThreads(grid, threadsPerThreadgroup: group) }
  func scale() { let e = commands.makeComputeCommandEncoder()!; e.setComputePipelineState(pipeline)
    e.setBuffer(v, offset: 0, index: 0); e.setBytes(&by, length: 4, index: ${index}); e.dispatchThreads(grid, threadsPerThreadgroup: group) }
}`;
  const shader = `${SCALE}kernel void clear(device float* v) { v[0] = 0; }`;
  expect(await reports({ "a.swift": host(1), "k.metal": shader })).toEqual([]);
  expect(await reports({ "a.swift": host(2), "k.metal": shader })).toContain("host-binding unbound a.swift:9");
});

test("a kernel in a header's string is one of the project's", async () => {
  const files = {
    "texts.hpp": `static const char* kText = R"(\n${SCALE})";`,
    "other.metal": metal("kernel void scala() {}"),
    "a.mm": '#include "texts.hpp"\nvoid f(id<MTLLibrary> library) { [library newFunctionWithName:@"scale"]; }',
  };
  expect(await reports(files)).toEqual([]);
});

test("a name that a field only starts with is not asked for", async () => {
  const host = (field: string) =>
    `import Metal\nclass Pass {\n  ${field} name = "scales"\n  func load() { library.makeFunction(name: name) }\n}`;
  expect(await reports({ "a.swift": host("public var"), "k.metal": SCALE })).toEqual([]);
  expect(await reports({ "a.swift": host("public let"), "k.metal": SCALE })).toHaveLength(1);
});

test("a buffer that a function constant may spare is missed only beside a stray binding", async () => {
  const shader = metal(`constant bool scales [[function_constant(0)]];
kernel void scale(device float* v, constant float& by) { if (scales) v[0] *= by; }`);
  expect(await reports({ "a.swift": swift(""), "k.metal": shader })).toEqual([]);
  expect(
    await reports({ "a.swift": swift("encoder.setBytes(&by, length: 4, index: 2)"), "k.metal": shader }),
  ).toHaveLength(1);
});
