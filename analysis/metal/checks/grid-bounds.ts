// The threads past the end of the data that still reach a buffer.
import { type Analysis, type AnalysisContext, defineAnalysis } from "../../../core/analysis.js";
import { type Span, textOf } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import { instanceOf } from "../hosts/library.js";
import { agreedFaults, dispatchesInSight, type Link } from "../hosts/links.js";
import { entryPoints } from "../kernels/entry-points.js";
import { parametersWith } from "../kernels/inputs.js";
import {
  type Body,
  bodyOf,
  constantOf,
  type FunctionInstance,
  genericInstance,
  type LocalVariable,
  type TypedElement,
  type TypedExpression,
  type TypedNode,
  type TypedStatement,
  walkTyped,
  withoutCasts,
} from "../sema/index.js";
import { isDriver } from "../units/drivers.js";

export interface RoundedGrid {
  readonly kind: "rounded";
  readonly key: string;
  readonly kernel: string;
  readonly access: TypedElement;
  readonly axis: number;
  /** The host's division. */
  readonly roundedAt: Span;
  readonly dispatchAt: Span;
}

export interface LooseGuard {
  readonly kind: "guard";
  readonly at: Span;
  readonly position: string;
  readonly count: string;
  readonly access: TypedElement;
}

const GRID_POSITION = wordSet("thread_position_in_grid");
const ALL_AXES = 0b111;
const LIMITS = /^(?:min|clamp|select|fmod|step|median3|min3)$/;

/** Which axes of a thread's position each value of a kernel follows from, as bits. */
class Positions {
  private readonly axes = new Map<LocalVariable, number>();
  /** The variables that hold the position itself, or one axis of it. */
  private readonly copies: Set<LocalVariable>;

  constructor(readonly body: Body) {
    this.copies = new Set(parametersWith(body.instance, GRID_POSITION));
    for (const variable of this.copies) this.axes.set(variable, variable.type.kind === "vector" ? ALL_AXES : 1);
    const add = (variable: LocalVariable, value: TypedNode | undefined): void =>
      void this.axes.set(variable, (this.axes.get(variable) ?? 0) | this.axesOf(value));
    walkTyped(body.block, (node) => {
      if (node.kind === "assign")
        walkTyped(
          node.target,
          (it) =>
            void (
              it.kind === "local" &&
              it.type.kind !== "pointer" &&
              it.variable.type.kind !== "pointer" &&
              add(it.variable, node.value)
            ),
        );
      for (const variable of node.kind === "declarations" ? node.variables : []) {
        add(variable, variable.initializer);
        if (variable.initializer && this.isPosition(variable.initializer)) this.copies.add(variable);
      }
    });
  }

  isPosition(expression: TypedExpression): boolean {
    const node = withoutCasts(expression);
    return node.kind === "swizzle"
      ? this.isPosition(node.object)
      : node.kind === "local" && this.copies.has(node.variable);
  }

  /** What is loaded from a buffer is data, whatever its index. */
  axesOf(root: TypedNode | undefined): number {
    let axes = 0;
    walkTyped(root, (node) => {
      if (node.kind === "local") axes |= this.axes.get(node.variable) ?? 0;
      if (node.kind !== "swizzle" || !this.isPosition(node.object))
        return !(node.kind === "element" && this.isBuffer(node.object));
      for (const component of node.components) axes |= this.axesOf(node.object) & (1 << component);
      return false;
    });
    return axes;
  }

  isBuffer(expression: TypedExpression): boolean {
    const node = withoutCasts(expression);
    return (
      node.kind === "local" &&
      this.body.parameters.includes(node.variable) &&
      node.type.kind === "pointer" &&
      node.type.space !== "threadgroup"
    );
  }

  /** The accesses to buffers within some code. */
  accessesIn(root: TypedNode | undefined): TypedElement[] {
    const found: TypedElement[] = [];
    walkTyped(root, (node) => void (node.kind === "element" && this.isBuffer(node.object) && found.push(node)));
    return found;
  }

  /** The axes that the kernel tests or limits in any way, or hands to a helper that may. */
  guardedAxes(): number {
    let axes = 0;
    walkTyped(this.body.block, (node) => {
      if (node.kind === "binary" && /^(?:[<>]=?|[=!]=|%|&)$/.test(node.operator)) axes |= this.axesOf(node);
      else if (node.kind === "library-call" && LIMITS.test(node.name)) axes |= this.axesOf(node);
      else if (node.kind === "call" || node.kind === "unresolved" || node.kind === "switch") axes |= this.axesOf(node);
      else if (node.kind === "function") axes = ALL_AXES;
    });
    return axes;
  }
}

function roundedGrids({ encoding, kernel, dispatch }: Link): RoundedGrid[] {
  const entry = encoding.roundedUp.some(Boolean) ? instanceOf(kernel) : undefined;
  const body = entry && bodyOf(entry.instance);
  if (!body) return [];
  const positions = new Positions(body);
  const guarded = positions.guardedAxes();
  const found = encoding.roundedUp.flatMap((roundedAt, axis): RoundedGrid[] => {
    const access = positions
      .accessesIn(body.block)
      .find(({ index }) => positions.axesOf(index) & ~guarded & (1 << axis));
    return roundedAt && access
      ? [{ kind: "rounded", key: "rounded", kernel: kernel.name, access, axis, roundedAt, dispatchAt: dispatch.at }]
      : [];
  });
  return found.slice(0, 1);
}

/** A name for the last index, or for a limit that may be one. */
const MAY_BE_INCLUSIVE =
  /last|max|end|upper|limit|bound|high|hi\b|idx|index|pos|top|stop|minus|m1|_to\b|until|right|bottom|offset/i;

/** A number that the host gives, and that is not named as a last index is. */
function isCount(expression: TypedExpression, body: Body): boolean {
  const node = withoutCasts(expression);
  if (MAY_BE_INCLUSIVE.test(textOf(node.span))) return false;
  if (node.kind === "field" || node.kind === "swizzle") return isCount(node.object, body);
  if (node.kind === "unary") return node.operator === "*" && isCount(node.operand, body);
  if (node.kind === "element") return constantOf(node.index) === 0 && isCount(node.object, body);
  if (node.kind === "binary") return node.operator === "*" && isCount(node.left, body) && isCount(node.right, body);
  if (node.kind !== "local") return false;
  const { variable } = node;
  if (!body.parameters.includes(variable))
    return variable.initializer !== undefined && isCount(variable.initializer, body);
  return variable.type.kind === "reference" || variable.type.kind === "pointer";
}

const partsOf = (condition: TypedExpression, joint: string): TypedExpression[] => {
  const node = withoutCasts(condition);
  return node.kind === "binary" && node.operator === joint
    ? [node.left, node.right].flatMap((it) => partsOf(it, joint))
    : [node];
};

const returns = (statement: TypedStatement | undefined): boolean =>
  statement?.kind === "block"
    ? statement.statements.length === 1 && returns(statement.statements[0])
    : statement?.kind === "return";

function looseGuardsIn(instance: FunctionInstance): LooseGuard[] {
  const body = bodyOf(instance);
  if (!body) return [];
  const positions = new Positions(body);
  const { statements } = body.block;
  return statements.flatMap((statement, at) => {
    if (statement.kind !== "if" || statement.whenFalse) return [];
    const isExit = returns(statement.whenTrue);
    const guarded = isExit ? statements.slice(at + 1) : [statement.whenTrue];
    return partsOf(statement.condition, isExit ? "||" : "&&").flatMap((test): LooseGuard[] => {
      if (test.kind !== "binary") return [];
      const [forwards, backwards] = isExit ? [">", "<"] : ["<=", ">="];
      const [position, count] =
        test.operator === forwards
          ? [test.left, test.right]
          : test.operator === backwards
            ? [test.right, test.left]
            : [];
      if (!position || !count || !positions.isPosition(position) || !isCount(count, body)) return [];
      const axes = positions.axesOf(position);
      // A kernel that tells thread n apart, or that looks back, is written for one thread more, as one that fills offsets is.
      let isMeant = false;
      for (const part of guarded)
        walkTyped(part, (node) => {
          if (node.kind === "binary" && /^(?:[<>]=?|[=!]=|-)$/.test(node.operator))
            isMeant ||= (positions.axesOf(node) & axes) !== 0;
          isMeant ||= node.kind === "library-call" && LIMITS.test(node.name) && (positions.axesOf(node) & axes) !== 0;
          isMeant ||=
            node.kind === "binary" &&
            node.operator === "+" &&
            textOf(withoutCasts(node.left).span) === textOf(withoutCasts(count).span) &&
            constantOf(node.right) === 1;
        });
      const access = guarded
        .flatMap((part) => positions.accessesIn(part))
        .find(({ index }) => positions.axesOf(index) & axes);
      return access && !isMeant
        ? [{ kind: "guard", at: test.span, position: textOf(position.span), count: textOf(count.span), access }]
        : [];
    });
  });
}

/** A grid that is counted in threads has no thread past its end. */
function looseGuards(context: AnalysisContext): LooseGuard[] {
  return context.get(entryPoints).flatMap((entry) => {
    const guards =
      entry.stage === "kernel" && entry.item.mentions(GRID_POSITION) ? looseGuardsIn(genericInstance(entry)) : [];
    const links = guards.length > 0 ? context.get(dispatchesInSight).flatMap(({ own }) => own) : [];
    const its = links.filter(({ kernel }) => kernel.item.names[0] === entry.declaration.name);
    return its.length > 0 && its.every(({ encoding }) => encoding.unit === "threads") ? [] : guards;
  });
}

export const threadsPastEnd: Analysis<readonly (RoundedGrid | LooseGuard)[]> = defineAnalysis({
  name: "metal/threads-past-end",
  language: "metal",
  compute: (context) => [...agreedFaults(context, roundedGrids), ...(isDriver(context) ? [] : looseGuards(context))],
});
