// Follows an expression of host code back to its value, on one path. Nothing is run: only what a value needs is read.
import { lazy, memoizeWeakly, remember } from "../../core/memo.js";
import type { Project } from "../../core/project.js";
import { wordSet } from "../../core/words.js";
import type {
  Binary,
  Block,
  Call,
  HostFile,
  HostType,
  If,
  Import,
  Index,
  Loop,
  Match,
  Member,
  Node,
  Parameter,
  Routine,
  TypeDeclaration,
  Variable,
} from "../../grammars/host/syntax.js";
import { childrenOf, dottedName, lastName, namesIn, objectOf } from "../../grammars/host/walk.js";
import { argumentFor, callersOf, fits, isConstructor } from "./callers.js";
import { isEnumerator, valueOfEnumerator } from "./enumerators.js";
import { afterChange, callLibrary, convert } from "./library.js";
import { fileDeclaring, filesDeclaring, pythonModule } from "./modules.js";
import { areEqual, joinLists, MOST_ITEMS, operate, rangeOf } from "./operators.js";
import {
  alwaysJumps,
  assignedIn,
  capturesSetBy,
  declaredBy,
  enclosing,
  exitsBefore,
  lastBefore,
  mayJump,
  outlineOf,
  ownerOf,
  withoutAddress,
  writersOf,
  writesOf,
} from "./outline.js";
import { IMPOSSIBLE, onEachPath, type Path } from "./paths.js";
import { piecesFor, textFrom, unknownPiece } from "./text.js";
import {
  type CallSite,
  constant,
  type Frame,
  integer,
  itemsOf,
  keyOf,
  type Lazy,
  type ListValue,
  listOf,
  numberOf,
  type Place,
  stringOf,
  unknownAt,
  type Value,
} from "./values.js";

const MOST_STEPS = 50_000;
const MOST_NESTED = 400;
const MOST_CALLS_DEEP = 8;
const MOST_PATHS = 48;

const SELF = wordSet("self Self this cls");
const NEGATED: Readonly<Record<string, string>> = { "!=": "==", ">=": "<", "<=": ">" };

const isNull = (value: Value): boolean => value.kind === "constant" && value.value === null;

const starImportsOf = memoizeWeakly(({ root }: HostFile): readonly Import[] =>
  root.statements.filter((it): it is Import => it.kind === "import" && it.name === "*"),
);

/** Of one run's expressions. */
type Values = Map<Node, Value | "following" | undefined>;

const noValues = (): Values => new Map();

export class Evaluator {
  /** The calls to leave as unknown values, though they may be of the project's own functions. */
  stopsAt: ((call: Call) => boolean) | undefined;
  /** The work done so far. */
  steps = 0;
  protected mostWays = 12;
  private nested = 0;
  private readonly frames = new Map<Node, Frame>();
  private readonly sites = new Map<Frame, CallSite | undefined>();
  private readonly values = new Map<Frame, Values>();
  private readonly reached = new Map<Frame, Set<Node>>();
  /** The statements whose effect is being followed, and which cannot rest on themselves. */
  private readonly storing = new Set<Node>();
  /** By key: the unknown values that a condition on this path has settled. */
  private readonly settled = new Map<string, Value>();

  constructor(
    readonly project: Project,
    readonly path: Path,
  ) {}

  /** The run of the function that holds a node, by whichever caller. */
  frameOf(host: HostFile, node: Node): Frame {
    const routine = enclosing(host, node, "function");
    return remember(this.frames, routine ?? host.root, () => ({
      host,
      routine,
      outer: routine && this.frameOf(host, routine),
      id: `${host.file.path}:${routine?.at.start ?? ""}`,
      depth: 0,
    }));
  }

  /** The frame of a node, on a path that gets there: the conditions around and before it are taken to let it run. */
  reach(host: HostFile, node: Node, frame = this.frameOf(host, node)): Frame {
    const done = remember(this.reached, frame, () => new Set<Node>());
    const { parents } = outlineOf(host);
    const conditions: (() => void)[] = [];
    const holding = (condition: Node, holds: boolean) => (): void => void this.test(condition, frame, holds);
    for (let at = node, parent = parents.get(at); parent && !done.has(at); at = parent, parent = parents.get(at)) {
      done.add(at);
      if (parent.kind === "function") break;
      if (parent.kind === "if" && at !== parent.condition)
        conditions.unshift(holding(parent.condition, at === parent.whenTrue));
      if (parent.kind === "match" && at !== parent.subject) conditions.unshift(() => this.takeArm(parent, at, frame));
      if (parent.kind !== "block" || parent === host.root) continue;
      conditions.unshift(...exitsBefore(at, parent).map((it) => holding(it.condition, !alwaysJumps(it.whenTrue))));
    }
    for (const condition of conditions) this.assume(condition);
    return frame;
  }

  protected assume(condition: () => void): void {
    condition();
  }

  valueOf(node: Node, frame: Frame): Value {
    const known = remember(this.values, frame, noValues);
    const found = known.get(node) ?? this.follow(node, frame, known);
    // What is met again while it is being followed rests on itself.
    const value = found === "following" ? unknownAt(node, frame) : found;
    return (value.kind === "unknown" && this.settled.size > 0 && this.settled.get(value.key)) || value;
  }

  private follow(node: Node, frame: Frame, known: Values): Value {
    let value: Value | undefined;
    known.set(node, "following");
    try {
      value = this.bounded(() => this.compute(node, frame)) ?? unknownAt(node, frame);
      return value;
    } finally {
      known.set(node, value);
    }
  }

  /** The value of a name at a place. */
  lookUp(name: string, from: Node, frame: Frame): Value {
    return this.before(name, from, frame) ?? unknownAt(from, frame, name);
  }

  /** The value of one of a call's arguments, by its label or else by its position among those that have none. */
  argument({ node, frame }: Place<Call>, label: string, position?: number): Value | undefined {
    const unlabelled = node.arguments.filter((it) => it.label === undefined);
    const found = node.arguments.find((it) => it.label === label) ?? unlabelled[position ?? -1];
    return found && this.valueOf(found.value, frame);
  }

  /** The run of a function for one call of it. */
  enter({ node: routine, frame: outer }: Place<Routine>, site: CallSite | undefined): Frame {
    const id = `${site?.frame.id ?? outer.id}/${site?.call.at.start}>${routine.at.start}`;
    return { host: outer.host, routine, outer, site, id, depth: (site?.frame.depth ?? outer.depth) + 1 };
  }

  /** The call that started a run. Where any caller may have, the path takes one. */
  siteOf(frame: Frame): CallSite | undefined {
    if (frame.pass) return this.siteOf(frame.pass.before);
    if (frame.site || !frame.routine || this.sites.has(frame)) return frame.site ?? this.sites.get(frame);
    const call = this.oneOf(`caller ${frame.id}`, callersOf(frame.host, frame.routine));
    const site = call && { call, frame: this.frameOf(frame.host, call) };
    this.sites.set(frame, site);
    if (call) this.reach(frame.host, call);
    return site;
  }

  private bounded<Result>(work: () => Result): Result | undefined {
    if (++this.steps > MOST_STEPS || this.nested > MOST_NESTED) return undefined;
    this.nested++;
    try {
      return work();
    } finally {
      this.nested--;
    }
  }

  private oneOf<Item>(key: string, items: readonly Item[]): Item | undefined {
    return items[this.path.choose(key, Math.min(items.length, this.mostWays))];
  }

  private later(node: Node, frame: Frame): Lazy {
    return () => this.valueOf(node, frame);
  }

  protected compute(node: Node, frame: Frame): Value | undefined {
    const { language } = frame.host;
    switch (node.kind) {
      case "number":
      case "constant":
        return node;
      case "string":
        return textFrom(
          node.parts.flatMap((it) =>
            it.kind === "interpolation" ? piecesFor(this.valueOf(it.value, frame), it.at, language, it.format) : it,
          ),
        );
      case "list":
        return node.items.reduce((list, { value }) => {
          const isSpread = value.kind === "unary" && value.operator === "...";
          return joinLists(
            list,
            isSpread ? this.valueOf(value.operand, frame) : { kind: "list", items: [this.later(value, frame)] },
          );
        }, listOf([]));
      case "dictionary":
        return {
          kind: "dictionary",
          entries: node.entries.map(([key, it]) => [this.later(key, frame), this.later(it, frame)]),
        };
      case "name":
        return SELF.has(node.name) ? this.selfAt(node, frame) : this.lookUp(node.name, node, frame);
      case "member":
        return this.member(node, frame);
      case "index":
        return this.index(node, frame);
      case "call":
        return this.call(node, frame);
      case "unary": {
        const value = this.valueOf(node.operand, frame);
        if (node.operator === "!")
          return value.kind === "unknown" ? undefined : constant(!this.test(node.operand, frame));
        if (node.operator === "-") return value.kind === "number" ? { ...value, value: -value.value } : undefined;
        return /^[&*+]$/.test(node.operator) ? value : undefined;
      }
      case "binary":
        return this.binary(node, frame);
      case "cast":
        return convert(this.rawValueOf(this.valueOf(node.value, frame)), node.type.name);
      case "assignment": {
        if (!node.operator) return this.valueOf(node.value, frame);
        if (node.target.kind !== "name") return undefined;
        const isPostfix =
          node.at.start === node.target.at.start &&
          /(?:\+\+|--)$/.test(node.at.file.text.slice(node.at.start, node.at.end));
        return isPostfix ? this.before(node.target.name, node, frame) : this.after(node.target.name, node, frame);
      }
      case "function":
        return { kind: "function", node, frame };
      case "if":
      case "match":
      case "block": {
        const inner = node.kind === "block" ? node.statements.at(-1) : this.branchOf(node, frame);
        // A branch that leaves the function gives no value to the code after it.
        if (alwaysJumps(inner)) throw IMPOSSIBLE;
        return inner && this.valueOf(inner, frame);
      }
      case "loop":
        return node.collects ? this.collect(node, frame) : undefined;
      default:
        return undefined;
    }
  }

  /** What a case of an enum stands for. Any other value is its own. */
  private rawValueOf(value: Value): Value {
    return (value.kind === "unknown" && valueOfEnumerator(value, (it) => this.valueOf(it, value.frame))) || value;
  }

  private binary(node: Binary, frame: Frame): Value | undefined {
    const { operator } = node;
    const left = this.valueOf(node.left, frame);
    if (operator === "??") return isNull(left) ? this.valueOf(node.right, frame) : left;
    if (operator === "&&" || operator === "||") {
      if (left.kind === "unknown") return undefined;
      return this.test(node.left, frame) === (operator === "||") ? left : this.valueOf(node.right, frame);
    }
    const right = this.valueOf(node.right, frame);
    const value = operate(
      operator,
      { value: left, at: node.left.at },
      { value: right, at: node.right.at },
      frame.host.language,
    );
    const keys = [keyOf(left), keyOf(right)];
    return value ?? (keys.includes(undefined) ? undefined : unknownAt(node, frame, `(${keys.join(operator)})`));
  }

  // Conditions

  /** Whether a condition holds on this path. With `must`, the path ends unless it comes out so. */
  private test(node: Node, frame: Frame, must?: boolean): boolean {
    const opposite = must === undefined ? undefined : !must;
    if (node.kind === "unary" && node.operator === "!") return !this.test(node.operand, frame, opposite);
    if (node.kind === "binary" && (node.operator === "&&" || node.operator === "||")) {
      const decisive = node.operator === "||";
      // That one of two parts is so says nothing of either, unless the other is known.
      const isKnown = (part: Node): boolean => this.valueOf(part, frame).kind !== "unknown";
      if (must === decisive && !(isKnown(node.left) && isKnown(node.right))) return must;
      const left = this.test(node.left, frame, must === decisive ? undefined : must);
      return left === decisive ? left : this.test(node.right, frame, must);
    }
    if (node.kind === "variable") {
      const value = node.value && this.valueOf(node.value, frame);
      const isBound =
        node.target.kind === "name" ||
        /^(?:Some|Ok)$/.test(node.target.kind === "call" ? (lastName(node.target.callee) ?? "") : "");
      if (!value || !isBound) return this.decide(unknownAt(node, frame).key, must);
      return !this.equal(value, constant(null), opposite);
    }
    const value = this.valueOf(node, frame);
    if (value.kind !== "unknown")
      return this.check(truthOf(value) ?? this.decide(unknownAt(node, frame).key, must), must);
    // A name may stand for a condition that is written elsewhere.
    const isTest = value.node.kind === "binary" || value.node.kind === "unary";
    if (value.node !== node && isTest && this.nested < MOST_NESTED) {
      return this.bounded(() => this.test(value.node, value.frame, must)) ?? must ?? true;
    }
    return node.kind === "binary" ? this.compare(node, frame, value.key, must) : this.decide(value.key, must);
  }

  private compare({ operator, ...node }: Binary, frame: Frame, key: string, must: boolean | undefined): boolean {
    const [left, right] = [this.valueOf(node.left, frame), this.valueOf(node.right, frame)];
    const plain = NEGATED[operator] ?? operator;
    const isNegated = plain !== operator;
    const wanted = must === undefined ? undefined : must !== isNegated;
    if (plain === "==") return this.equal(left, right, wanted) !== isNegated;
    const keys = [keyOf(left), keyOf(right)];
    if (isNegated && !keys.includes(undefined)) return !this.decide(`(${keys.join(plain)})`, wanted);
    const holds = this.decide(key, must);
    const item = holds && operator === "in" ? this.oneOf(`item ${key}`, itemsOf(right) ?? []) : undefined;
    if (item) this.equal(left, item, true);
    return holds;
  }

  private equal(a: Value, b: Value, must?: boolean): boolean {
    const known = areEqual(a, b);
    if (known !== undefined) return this.check(known, must);
    const holds = this.decide(`(${keyOf(a)}==${keyOf(b)})`, must);
    const [open, shown] = a.kind === "unknown" ? [a, b] : [b, a];
    const isShown = shown.kind !== "unknown" || shown.key.startsWith(".");
    if (holds && open.kind === "unknown" && isShown && !isNull(shown)) this.settled.set(open.key, shown);
    return holds;
  }

  private check(holds: boolean, must: boolean | undefined): boolean {
    if (must !== undefined && holds !== must) throw IMPOSSIBLE;
    return holds;
  }

  private decide(key: string, must: boolean | undefined): boolean {
    if (must !== undefined) this.path.require(key, must ? 0 : 1);
    return this.path.choose(key, 2, true) === 0;
  }

  /** The branch or arm that runs. With `goesOn`, one that leaves the function is not it. */
  branchOf(node: If | Match, frame: Frame, goesOn = false): Node | undefined {
    if (node.kind === "if") {
      const must =
        goesOn && alwaysJumps(node.whenTrue) !== alwaysJumps(node.whenFalse) ? !alwaysJumps(node.whenTrue) : undefined;
      return this.test(node.condition, frame, must) ? node.whenTrue : node.whenFalse;
    }
    const subject = this.valueOf(node.subject, frame);
    const possible: [Node, Node | undefined][] = [];
    for (const { patterns, guard, body } of node.arms) {
      const isDefault =
        patterns.length === 0 ||
        (frame.host.language === "rust" && patterns.some((it) => it.kind === "name" && /^[a-z_]/.test(it.name)));
      const tests = isDefault ? [] : patterns.map((it) => this.matches(subject, it, frame));
      const isCertain = isDefault || tests.includes(true);
      if (isCertain && !guard && !isDefault) return body;
      const isLeft = goesOn && mayJump(body, "return", "throw") && alwaysJumps(body);
      if ((isCertain || tests.includes(undefined)) && !isLeft)
        possible.push([body, patterns[tests.indexOf(undefined)]]);
    }
    const [body, pattern] =
      possible[this.path.choose(`arm ${unknownAt(node, frame).key}`, Math.min(possible.length, this.mostWays), true)] ??
      [];
    if (pattern) this.settle(subject, pattern, frame);
    return body;
  }

  /** Undefined where it cannot be told. A tuple matches part by part. */
  private matches(subject: Value, pattern: Node, frame: Frame): boolean | undefined {
    if (pattern.kind === "name" && pattern.name === "_") return true;
    if (pattern.kind !== "list" || subject.kind !== "list") return areEqual(subject, this.valueOf(pattern, frame));
    if (pattern.items.length !== subject.items.length) return undefined;
    const tests = pattern.items.map(({ value }, index) => this.matches((subject.items[index] as Lazy)(), value, frame));
    return tests.includes(false) ? false : tests.includes(undefined) ? undefined : true;
  }

  /** Takes a value to be what a pattern shows. */
  private settle(subject: Value, pattern: Node, frame: Frame): void {
    if (pattern.kind === "list" && subject.kind === "list" && pattern.items.length === subject.items.length) {
      for (const [index, { value }] of pattern.items.entries())
        this.settle((subject.items[index] as Lazy)(), value, frame);
      return;
    }
    const value = subject.kind === "unknown" && lastName(pattern) !== "_" ? this.valueOf(pattern, frame) : undefined;
    if (subject.kind === "unknown" && value && (value.kind !== "unknown" || value.key.startsWith(".")))
      this.settled.set(subject.key, value);
  }

  /** The path ends unless the subject may match the arm with this body. */
  private takeArm(node: Match, body: Node, frame: Frame): void {
    const subject = this.valueOf(node.subject, frame);
    const { patterns = [] } = node.arms.find((arm) => arm.body === body) ?? {};
    const possible = patterns.filter((it) => this.matches(subject, it, frame) !== false);
    // In C the case before may run on into this one.
    if (patterns.length > 0 && possible.length === 0 && frame.host.language !== "c") throw IMPOSSIBLE;
    if (possible.length === 1 && possible[0]) this.settle(subject, possible[0], frame);
  }

  // Loops

  private itemsOfLoop(loop: Loop, frame: Frame): readonly Lazy[] | undefined {
    if (loop.sequence) {
      const sequence = this.valueOf(loop.sequence, frame);
      const keys =
        sequence.kind === "dictionary" && frame.host.language === "python" ? sequence.entries.map(([key]) => key) : [];
      return sequence.kind === "list" && !sequence.isOpen ? sequence.items : keys.length > 0 ? keys : undefined;
    }
    // C's `for (int i = a; i < b; ++i)`.
    const { start, condition, step } = loop;
    const [change] = step?.kind === "block" ? step.statements : [];
    if (start?.kind !== "variable" || !start.value || condition?.kind !== "binary" || change?.kind !== "assignment")
      return undefined;
    const isCounted = [condition.left, change.target].every((it) => lastName(it) === lastName(start.target));
    const [from, to, by] = [start.value, condition.right, change.value].map((it) => numberOf(this.valueOf(it, frame)));
    if (
      !isCounted ||
      change.operator !== "+" ||
      !/^<=?$/.test(condition.operator) ||
      from === undefined ||
      to === undefined ||
      !by
    )
      return undefined;
    return rangeOf(from, to + Number(condition.operator === "<="), by, loop.at)?.items;
  }

  /** The run of each pass of a loop; undefined where its items are not known. */
  passesOf(loop: Loop, frame: Frame): Frame[] | undefined {
    return this.itemsOfLoop(loop, frame)?.map((item, index) => this.passOf(loop, frame, index, item));
  }

  private passOf(loop: Loop, before: Frame, index: number, item: Lazy, carried: readonly [string, Lazy][] = []): Frame {
    const target = targetOf(loop);
    const names = namesIn(target).map((name): [string, Lazy] => [
      name,
      () => (target && partOf(target, name, item)) ?? unknownAt(loop, before),
    ]);
    return {
      ...before,
      id: `${before.id}#${loop.at.start}.${index}`,
      pass: { loop, before, names: new Map([...names, ...carried]) },
    };
  }

  private collect(node: Node, frame: Frame): ListValue {
    if (node.kind === "if" && !node.whenFalse)
      return this.test(node.condition, frame) ? this.collect(node.whenTrue, frame) : listOf([]);
    if (node.kind !== "loop") return { kind: "list", items: [this.later(node, frame)] };
    const lists = this.itemsOfLoop(node, frame)?.map((item, index) =>
      this.collect(node.body, this.passOf(node, frame, index, item)),
    );
    const isShort = lists && lists.reduce((sum, { items }) => sum + items.length, 0) <= MOST_ITEMS;
    return isShort ? lists.reduce(joinLists, listOf([])) : { kind: "list", items: [], isOpen: true };
  }

  private afterLoop(name: string, loop: Loop, frame: Frame): Value | undefined {
    const items =
      mayJump(loop.body, "break", "continue") || (loop.sequence && loop.condition)
        ? undefined
        : this.itemsOfLoop(loop, frame);
    let value = this.before(name, loop, frame);
    if (!items || namesIn(loop.target).includes(name)) return extended(value, loop, frame);
    for (const [index, item] of items.entries()) {
      const carried = value ?? unknownAt(loop, frame);
      value = this.after(name, loop.body, this.passOf(loop, frame, index, item, [[name, () => carried]]));
    }
    return value;
  }

  /** A name at the start of a loop's body, if the loop sets it. */
  private inLoop(name: string, loop: Loop, frame: Frame): Value | undefined {
    const given = frame.pass?.loop === loop ? frame.pass.names.get(name) : undefined;
    if (given) return given();
    const [target, unknown] = [targetOf(loop), unknownAt(loop, frame)];
    if (target && namesIn(target).includes(name)) {
      const item = this.oneOf(`pass ${unknown.key}`, this.itemsOfLoop(loop, frame) ?? []);
      return (item && partOf(target, name, item)) ?? { ...unknown, key: `${unknown.key} ${name}` };
    }
    const isCarried = (node: Node): boolean =>
      node.kind === "assignment" ? namesIn(node.target).includes(name) : childrenOf(node).some(isCarried);
    return this.writes(loop, name, frame) && isCarried(loop)
      ? { ...unknown, key: `${unknown.key} ${name}` }
      : undefined;
  }

  // Variables

  private writes(node: Node, name: string, frame: Frame): boolean {
    return writesOf(node, frame.host.language !== "python").has(name);
  }

  /** A name just before a node runs. Undefined for one that the project does not declare. */
  private before(name: string, node: Node, start: Frame): Value | undefined {
    const { host } = start;
    const { parents } = outlineOf(host);
    let frame = start;
    for (let at = node, parent = parents.get(at); parent; at = parent, parent = parents.get(at)) {
      if (parent.kind === "block") {
        const holder = parents.get(parent);
        // Code in a function runs once the whole file or type is there.
        if (frame !== start && !frame.pass && (!holder || holder.kind === "type") && start.routine !== frame.routine)
          continue;
        const writers = writersOf(parent, name, host.language !== "python");
        const writer = lastBefore(writers, at, parent);
        if (writer) return this.bounded(() => this.after(name, writer, frame)) ?? unknownAt(writer, frame);
        const hoisted = writers.find((it) => it.kind === "function" && it.name === name);
        if (hoisted && holder?.kind !== "type") return this.valueOf(hoisted, frame);
      } else if (parent.kind === "loop" && at !== parent.sequence) {
        const value = at === parent.body ? this.inLoop(name, parent, frame) : undefined;
        if (value) return value;
        if (frame.pass?.loop === parent) frame = frame.pass.before;
      } else if (parent.kind === "if" || parent.kind === "binary") {
        const head = parent.kind === "if" ? parent.condition : parent.left;
        if (at !== head && declaredBy(head).includes(name)) return this.after(name, head, frame);
      } else if (parent.kind === "match") {
        const arm = parent.arms.find(({ body }) => body === at);
        const isBound =
          host.language === "rust" && /^[a-z]/.test(name) && arm?.patterns.flatMap(namesIn).includes(name);
        if (isBound) return unknownAt(at, frame, `${unknownAt(at, frame).key} ${name}`);
      } else if (parent.kind === "function") {
        const parameter = at === parent.body ? parameterOf(parent, name) : undefined;
        if (parameter) return this.parameter(parent, parameter, frame);
        // A closure may run many times, and each run finds what the last one left.
        const isCarried = !parent.name && capturesSetBy(parent).includes(name);
        if (isCarried && this.before(name, parent, frame.outer ?? frame)?.kind === "number")
          return unknownAt(parent, frame, `${unknownAt(parent, frame).key} ${name}`);
        const own = parent.owner && this.memberOfType(host, parent.owner, name, frame);
        if (own) return own;
        frame = frame.outer ?? this.frameOf(host, parent);
      } else if (parent.kind === "type" && host.language !== "python") {
        const isInSight = host.language !== "rust" || parent.form === "namespace";
        const field = host.language === "c" ? name.replace(/^_/, "") : name;
        const own =
          isInSight &&
          (this.memberOfType(host, parent.name, name, start) ??
            (field !== name && this.memberOfType(host, parent.name, field, start)));
        if (own) return own;
      }
    }
    return this.global(host, name, start.routine !== undefined || host.language !== "python");
  }

  /** A name once a statement that writes it has run. */
  private after(name: string, node: Node, frame: Frame): Value | undefined {
    const before = lazy(() => this.before(name, node, frame));
    switch (node.kind) {
      case "variable": {
        if (node.modifiers.includes("case") && isEnumerator({ node, frame })) {
          const open = unknownAt(node, frame, `.${name}`);
          return frame.host.language === "c" ? this.rawValueOf(open) : open;
        }
        if (!node.value) return emptyOf(node) ?? unknownAt(node, frame);
        const value = partOf(node.target, name, this.later(node.value, frame));
        return value
          ? convert(value, node.type?.name ?? "")
          : unknownAt(node, frame, `${unknownAt(node, frame).key} ${name}`);
      }
      case "assignment": {
        const { target, operator } = node;
        const value = this.later(node.value, frame);
        if (target.kind === "index") {
          const old = before();
          return old?.kind === "dictionary"
            ? { ...old, entries: [...old.entries, [this.later(target.index, frame), value]] }
            : unknownAt(node, frame);
        }
        if (!operator)
          return partOf(target, name, value) ?? unknownAt(node, frame, `${unknownAt(node, frame).key} ${name}`);
        const left = { value: before() ?? unknownAt(target, frame), at: target.at };
        return (
          operate(operator, left, { value: value(), at: node.value.at }, frame.host.language) ?? unknownAt(node, frame)
        );
      }
      case "function":
        return node.modifiers.includes("get")
          ? this.result({ node, frame }, undefined)
          : { kind: "function", node, frame };
      case "type":
        return node.name === name ? { kind: "type", node, frame } : this.stored(frame.host, node.body, name);
      case "import":
        return this.imported(node, frame);
      case "binary":
        if (node.operator === "<<") return before()?.kind === "text" ? this.valueOf(node, frame) : before();
        return this.after(name, declaredBy(node.right).includes(name) ? node.right : node.left, frame);
      case "call": {
        const change = changeAmongArguments(name, node);
        return change ? this.after(name, change, frame) : this.afterCall(name, node, frame, before());
      }
      case "block": {
        const last = node.statements.findLast((it) => this.writes(it, name, frame));
        return last ? this.after(name, last, frame) : before();
      }
      case "if":
      case "match": {
        if (node.kind === "if" && declaredBy(node).includes(name)) return this.after(name, node.condition, frame);
        if (!this.mayChange(name, node, frame, before)) return before();
        const branch = this.branchOf(node, frame, true);
        return branch && this.writes(branch, name, frame) ? this.after(name, branch, frame) : before();
      }
      case "loop":
        return this.mayChange(name, node, frame, before) ? this.afterLoop(name, node, frame) : before();
      default:
        return before();
    }
  }

  /** Only a text, a list or what is passed by its address is changed by a call. */
  private mayChange(name: string, node: Node, frame: Frame, before: () => Value | undefined): boolean {
    const assigns = (it: Node): boolean =>
      this.writes(it, name, frame) &&
      (it.kind !== "call" || isWrittenBy(name, it, frame.host) || changeAmongArguments(name, it) !== undefined) &&
      (!/^(?:block|if|match|loop)$/.test(it.kind) ||
        namesIn(it.kind === "loop" ? it.target : undefined).includes(name) ||
        childrenOf(it).some(assigns));
    return assigns(node) || /^(?:text|list)$/.test(before()?.kind ?? "");
  }

  private afterCall(name: string, call: Call, frame: Frame, before: Value | undefined): Value | undefined {
    if (before?.kind !== "text" && before?.kind !== "list") {
      const isPlain = before?.kind === "number" || before?.kind === "constant";
      return isPlain && isWrittenBy(name, call, frame.host)
        ? unknownAt(call, frame, `${unknownAt(call, frame).key} ${name}`)
        : before;
    }
    if (/^sn?printf$/.test(lastName(call.callee) ?? "") && lastName(call.arguments[0]?.value) === name)
      return afterChange(this, call, frame, before);
    const object = objectOf(call);
    if (object?.kind === "call" && this.writes(object, name, frame)) return this.afterCall(name, object, frame, before);
    if (lastName(object) === name || call.form === "macro") return afterChange(this, call, frame, before) ?? before;
    const passed = call.arguments.find(({ value }) => lastName(withoutAddress(value)) === name)?.value;
    const callee = this.valueOf(call.callee, frame);
    if (!passed) return before;
    if (callee.kind !== "function")
      return before.kind === "list" && isWrittenThrough(name, call) ? extended(before, call, frame) : before;
    const parameter = callee.node.parameters.find((it) => argumentFor(callee.node, it, call, frame.host) === passed);
    const isShared =
      frame.host.language === "python"
        ? before.kind === "list"
        : passed.kind === "unary" || parameter?.type?.name === "*";
    const { body } = callee.node;
    if (!parameter || !isShared || !this.writes(body, parameter.name, callee.frame)) return before;
    const isDeep = frame.depth >= MOST_CALLS_DEEP || mayJump(body, "return");
    return isDeep
      ? extended(before, call, frame)
      : this.after(parameter.name, body, this.enter(callee, { call, frame }));
  }

  /** Swift's `.name` is a case of the type that is wanted. */
  private asTyped(value: Value, type: HostType | undefined, at: Node, frame: Frame): Value {
    const name = value.kind === "unknown" && value.node.kind === "member" && !value.node.object && value.node.name;
    const wanted = name && type ? this.lookUp(type.name, at, frame) : undefined;
    const isEnum = wanted?.kind === "type" && wanted.node.form === "enum";
    const found = name && isEnum ? this.stored(wanted.frame.host, wanted.node.body, name) : undefined;
    return found ?? convert(value, type?.name ?? "");
  }

  private parameter(routine: Routine, parameter: Parameter, frame: Frame): Value {
    const site = this.siteOf(frame);
    const given = site ? argumentFor(routine, parameter, site.call, site.frame.host) : undefined;
    if (site && given && given !== "unknown") {
      const value = this.asTyped(this.valueOf(given, site.frame), parameter.type, routine, frame.outer ?? frame);
      // A counter that is passed by reference may have been moved on by calls that were not followed.
      if (value.kind !== "number" || !isSetThrough(routine, parameter, given)) return value;
    }
    // With no caller in sight, the defaults are one way to call it.
    const takesDefault = parameter.value && !given && (site || this.path.choose(`defaults ${frame.id}`, 2) === 0);
    if (parameter.value && takesDefault) return this.valueOf(parameter.value, frame.outer ?? frame);
    return unknownAt({ kind: "name", at: parameter.at, name: parameter.name }, frame, `${frame.id} ${parameter.name}`);
  }

  // Files and types

  private imported(node: Import, frame: Frame): Value {
    const { host } = frame;
    const { module, name, alias } = node;
    const unknown = unknownAt(node, frame, name ? `${module}.${name}` : alias ? module : module.replace(/\..*/, ""));
    if (host.language !== "python") return (name && this.elsewhere(host, name, module.replace(/.*\./, ""))) || unknown;
    const from = pythonModule(this.project, host, name || alias ? module : module.replace(/\..*/, ""));
    const value = from && name ? this.global(from, name) : undefined;
    const inner = name
      ? !value && pythonModule(this.project, host, `${module}${module.endsWith(".") ? "" : "."}${name}`)
      : from;
    return value ?? (inner ? { kind: "module", host: inner } : unknown);
  }

  private elsewhere(host: HostFile, name: string, module?: string): Value | undefined {
    const other = fileDeclaring(this.project, host, name, module);
    return other && this.bounded(() => this.stored(other, other.root, name));
  }

  /** A name of a file's top level, or of the files that it sees. */
  private global(host: HostFile, name: string, isLoaded = true): Value | undefined {
    const own = isLoaded ? this.bounded(() => this.stored(host, host.root, name)) : undefined;
    if (own) return own;
    const stars = starImportsOf(host);
    if (host.language !== "python")
      return host.language === "rust" && stars.length === 0 ? undefined : this.elsewhere(host, name);
    for (const { module } of stars) {
      const from = pythonModule(this.project, host, module);
      const value = from && this.bounded(() => this.stored(from, from.root, name));
      if (value) return value;
    }
    return undefined;
  }

  /** A name of a file or a type, as its own statements leave it or as a function sets it later. */
  private stored(host: HostFile, block: Block, name: string): Value | undefined {
    const frame = this.frameOf(host, block);
    const writers = writersOf(block, name, host.language !== "python");
    const last = writers.findLast(
      (it) => (it.kind !== "type" || it.form !== "extension") && (it.kind !== "call" || host.language === "python"),
    );
    if (!last || this.storing.has(last)) return undefined;
    const first = lazy(() => {
      this.storing.add(last);
      try {
        return this.after(name, last, frame);
      } finally {
        this.storing.delete(last);
      }
    });
    const isFixed =
      last.kind === "function" ||
      last.kind === "type" ||
      (last.kind === "variable" &&
        last.value &&
        last.modifiers.some((it) => /^(?:let|const\w*|define)$/.test(it)) &&
        last.type?.name !== "*");
    if (isFixed || block !== host.root) return first();
    const isGlobal = (routine: Routine | undefined): boolean =>
      routine !== undefined &&
      (host.language === "python"
        ? routine.body.statements.some((it) => it.kind === "variable" && namesIn(it.target).includes(name))
        : !parameterOf(routine, name) && !routine.body.statements.some((it) => declaredBy(it).includes(name)));
    const sets = (outlineOf(host).assignmentsTo.get(name) ?? []).filter(
      (it) => it.target.kind === "name" && isGlobal(enclosing(host, it, "function")),
    );
    return this.oneOfStores(
      `${host.file.path} ${name}`,
      first,
      sets.map((it) => () => (it.operator ? unknownAt(it, frame) : this.valueOf(it.value, this.frameOf(host, it)))),
    );
  }

  /** A variable starts empty where it is set later, and the value that matters is the later one. */
  private oneOfStores(key: string, first: () => Value | undefined, later: readonly Lazy[]): Value | undefined {
    const initial = first();
    const isUnset = !initial || isNull(initial) || (initial.kind === "unknown" && initial.node.kind === "variable");
    return this.oneOf(`store ${key}`, isUnset ? later : [() => initial, ...later])?.() ?? initial;
  }

  private selfAt(node: Node, frame: Frame): Value | undefined {
    for (let at: Frame | undefined = frame; at; at = at.outer) if (at.site?.receiver) return at.site.receiver;
    const owner = ownerOf(frame.host, node) ?? "";
    const [type] = outlineOf(frame.host).typesNamed.get(owner) ?? [];
    return type ? { kind: "type", node: type, frame: this.frameOf(frame.host, type) } : this.global(frame.host, owner);
  }

  /** A field, constant or method of a type. `self` is the value that it is asked of, where that is known. */
  private memberOfType(host: HostFile, type: string, name: string, from: Frame, self?: Value): Value | undefined {
    const receiver = self ?? from.site?.receiver;
    const own = this.declaredMember(host, type, name, receiver) ?? this.declaredMember(from.host, type, name, receiver);
    if (own || host.language === "python") return own;
    for (const other of filesDeclaring(this.project, host, type, name)) {
      const found = this.declaredMember(other, type, name, receiver);
      if (found) return found;
    }
    return undefined;
  }

  private declaredMember(host: HostFile, type: string, name: string, receiver: Value | undefined): Value | undefined {
    const { typesNamed, assignmentsTo, routinesNamed, callsNamed } = outlineOf(host);
    const method = routinesNamed.get(name)?.find((it) => it.owner === type);
    if (method) return { kind: "function", node: method, frame: this.frameOf(host, method), receiver };
    const home = typesNamed
      .get(type)
      ?.find(({ body }) =>
        body.statements.some((it) => it.kind !== "call" && writesOf(it, host.language !== "python").has(name)),
      );
    const made = receiver?.kind === "instance" && receiver.type.node.name === type ? receiver : undefined;
    const sets = (assignmentsTo.get(name) ?? []).filter((it) => {
      const [{ target }, routine] = [it, enclosing(host, it, "function")];
      if (!routine || ownerOf(host, it) !== type) return false;
      if (target.kind === "member") return SELF.has(lastName(target.object) ?? "");
      const isLocal =
        parameterOf(routine, name) || routine.body.statements.some((local) => declaredBy(local).includes(name));
      return (
        target.kind === "name" &&
        /^(?:c|swift)$/.test(host.language) &&
        !isLocal &&
        (home !== undefined || /^(?:m?_|m[A-Z])|_$/.test(name))
      );
    });
    const stores = sets.map(
      (it): Lazy =>
        () => {
          const frame = this.frameOf(host, it);
          const isMaking = made && frame.routine && frame.outer && isConstructor(frame.routine, type);
          const run = isMaking
            ? this.enter(
                { node: frame.routine as Routine, frame: frame.outer as Frame },
                { call: made.node, frame: made.frame, receiver },
              )
            : frame;
          return it.operator ? unknownAt(it, frame) : this.valueOf(it.value, run);
        },
    );
    // A struct that is made by naming its fields.
    const literals = made
      ? [made.node]
      : [type, "Self"]
          .flatMap((it) => callsNamed.get(it) ?? [])
          .filter((it) => lastName(it.callee) === type || ownerOf(host, it) === type);
    for (const call of home && sets.length === 0 ? literals : []) {
      const field = call.arguments.find(({ label }) => label === name);
      if (field) stores.push(() => this.valueOf(field.value, made?.frame ?? this.frameOf(host, call)));
    }
    const first = (): Value | undefined => {
      const value = home && !(made && stores.length > 0) ? this.stored(host, home.body, name) : undefined;
      if (stores.length === 0 && /^(?:number|constant)$/.test(value?.kind ?? "") && isSetFromOutside(host, name))
        return undefined;
      return value?.kind === "function" ? { ...value, receiver } : value;
    };
    const key = `${host.file.path} ${type}.${name}`;
    const value = this.bounded(() => this.oneOfStores(key, first, stores));
    // A default is one value of a field that whoever makes the type may set.
    return value?.kind === "unknown" && value.node.kind === "variable" && !value.key.startsWith(".")
      ? { ...value, key }
      : value;
  }

  private member(node: Member, frame: Frame): Value | undefined {
    const { name } = node;
    if (!node.object) return unknownAt(node, frame, `.${name}`);
    const object = this.valueOf(node.object, frame);
    const { host } = frame;
    const raw = name === "rawValue" ? this.rawValueOf(object) : undefined;
    if (raw?.kind === "number" || raw?.kind === "text") return raw;
    switch (object.kind) {
      case "module": {
        const inner = (): HostFile | undefined => pythonModule(this.project, object.host, `.${name}`);
        const value = this.global(object.host, name);
        const module = !value && object.host.file.path.endsWith("__init__.py") ? inner() : undefined;
        return value ?? (module && { kind: "module", host: module });
      }
      case "type":
      case "instance": {
        const type: Place<TypeDeclaration> = object.kind === "type" ? object : object.type;
        return this.memberOfType(type.frame.host, type.node.name, name, frame, object);
      }
      case "list":
        return name === "count" && !object.isOpen
          ? integer(object.items.length, node.at)
          : object.items[Number(name)]?.();
      case "unknown": {
        const path = dottedName(node.object) ?? "";
        const isPath =
          host.language !== "python" &&
          host.language !== "swift" &&
          host.file.text.startsWith("::", node.object.at.end);
        const found =
          isPath && !/^(?:std|core|MTL|NS)\b|^[A-Z]\w*$/.test(path)
            ? this.elsewhere(host, name, lastName(node.object))
            : undefined;
        const field = SELF.has(path) ? this.memberOfType(host, ownerOf(host, node) ?? "", name, frame) : undefined;
        return found ?? field ?? unknownAt(node, frame, `${object.key}.${name}`);
      }
      default:
        return object.kind === "text" && /^(?:UTF8String|description|utf8)$/.test(name) ? object : undefined;
    }
  }

  private index(node: Index, frame: Frame): Value | undefined {
    return this.entry(node, node.object, node.index, frame);
  }

  private entry(node: Node, container: Node, index: Node, frame: Frame): Value | undefined {
    const object = this.valueOf(container, frame);
    const { host } = frame;
    const isEmpty = object.kind === "dictionary" && object.entries.length === 0;
    // A cache holds what is put into it, under whatever key.
    const puts = isEmpty
      ? outlineOf(host)
          .assignmentsTo.get(lastName(container) ?? "")
          ?.filter(({ target }) => target.kind === "index")
      : undefined;
    const near = puts?.filter((it) => enclosing(host, it, "function") === frame.routine) ?? [];
    const put = this.oneOf(`entry ${unknownAt(node, frame).key}`, near.length > 0 ? near : (puts ?? []));
    if (put) return this.valueOf(put.value, near.length > 0 ? frame : this.frameOf(host, put));
    const key = this.valueOf(index, frame);
    if (object.kind === "list")
      return key.kind === "number" && !(object.isOpen && key.value < 0) ? object.items.at(key.value)?.() : undefined;
    if (object.kind === "unknown")
      return keyOf(key) ? unknownAt(node, frame, `${object.key}[${keyOf(key)}]`) : undefined;
    if (object.kind !== "dictionary") return undefined;
    const exact = object.entries.findLast(([it]) => areEqual(it(), key));
    const possible = exact ? [exact] : object.entries.filter(([it]) => areEqual(it(), key) === undefined);
    const [shown, value] =
      this.oneOf(`key ${keyOf(key) ?? unknownAt(node, frame).key} of ${possible.length}`, possible) ?? [];
    if (shown && key.kind === "unknown" && shown().kind !== "unknown") this.settled.set(key.key, shown());
    return value?.();
  }

  // Calls

  private call(call: Call, frame: Frame): Value | undefined {
    const { callee: named } = call;
    const [first] = call.arguments;
    if (this.stopsAt?.(call)) return undefined;
    const isMacro = call.form === "macro";
    const [, pattern] = call.arguments;
    if (isMacro && lastName(named) === "matches" && first && pattern) {
      const holds = this.matches(this.valueOf(first.value, frame), pattern.value, frame);
      return holds === undefined ? undefined : constant(holds);
    }
    const owner = named.kind === "member" && !isMacro ? named.object : undefined;
    const object = owner && this.valueOf(owner, frame);
    if (owner && first && lastName(named) === "get" && object?.kind === "dictionary")
      return this.entry(call, owner, first.value, frame);
    const callee = isMacro ? undefined : this.valueOf(named, frame);
    if (callee?.kind === "type") return { kind: "instance", node: call, frame, type: callee };
    if (callee?.kind === "function") {
      const routine = this.overloadFor(callee, call);
      return routine && frame.depth < MOST_CALLS_DEEP
        ? this.result({ node: routine, frame: callee.frame }, { call, frame, receiver: callee.receiver })
        : undefined;
    }
    const mapper =
      first && lastName(named) === "map" && object?.kind === "list" ? this.valueOf(first.value, frame) : undefined;
    if (mapper?.kind === "function" && object?.kind === "list") return this.mapped(object, mapper);
    return callLibrary(this, call, frame, object);
  }

  private overloadFor({ node, frame: { host } }: Place<Routine>, call: Call): Routine | undefined {
    const { routinesNamed, parents } = outlineOf(host);
    const overloads = routinesNamed.get(node.name ?? "")?.filter((it) => parents.get(it) === parents.get(node)) ?? [];
    if (overloads.length < 2 || host.language === "python") return node;
    const fitting = overloads.filter((it) => fits(it, call, host));
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  private mapped(list: ListValue, { node, frame }: Place<Routine>): Value {
    const items = list.items.map((item, index) =>
      lazy(() => {
        const argument: Node = { kind: "other", at: node.at, children: [] };
        const caller = { ...frame, id: `${frame.id}#${index}` };
        this.values.set(caller, new Map([[argument, item()]]));
        const call: Call = { kind: "call", at: node.at, form: "call", callee: node, arguments: [{ value: argument }] };
        return this.result({ node, frame }, { call, frame: caller });
      }),
    );
    return { ...list, items };
  }

  private result(routine: Place<Routine>, site: CallSite | undefined): Value {
    return this.resultOf(routine.node, this.enter(routine, site));
  }

  /** What a run of a function gives. */
  resultOf(routine: Routine, frame: Frame): Value {
    const { site } = frame;
    const { body, modifiers } = routine;
    const { language } = frame.host;
    const endsInValue =
      language === "rust" || modifiers.includes("define") || (language === "swift" && body.statements.length === 1);
    const value = this.returned(body, frame, endsInValue);
    // Of a function that cannot be followed, the call says most.
    return value ?? (site ? unknownAt(site.call, site.frame) : unknownAt(routine, frame));
  }

  /** What a statement returns on this path. With `isLast`, its own value is the function's. */
  private returned(node: Node | undefined, frame: Frame, isLast: boolean): Value | undefined {
    if (!node || (!isLast && !mayJump(node, "return"))) return undefined;
    switch (node.kind) {
      case "jump":
        if (node.form === "throw") throw IMPOSSIBLE;
        return node.value ? this.valueOf(node.value, frame) : node.form === "return" ? constant(null) : undefined;
      case "block":
        for (const [index, statement] of node.statements.entries()) {
          const value = this.returned(statement, frame, isLast && index === node.statements.length - 1);
          if (value) return value;
        }
        return undefined;
      case "if":
      case "match": {
        // A way out with nothing, such as `if not available: return None`, leads to no use of the result.
        const must =
          node.kind === "if"
            ? givesNothing(node.whenTrue)
              ? false
              : givesNothing(node.whenFalse) || undefined
            : undefined;
        if (node.kind === "if" && must !== undefined && this.valueOf(node.condition, frame).kind === "unknown")
          this.test(node.condition, frame, must);
        const isSettled =
          node.kind === "if" && must !== undefined && this.valueOf(node.condition, frame).kind === "unknown";
        return this.returned(
          isSettled ? (must ? node.whenTrue : node.whenFalse) : this.branchOf(node, frame),
          frame,
          isLast,
        );
      }
      case "loop":
        return unknownAt(node, frame);
      default:
        if (isLast && alwaysJumps(node)) throw IMPOSSIBLE;
        return isLast ? this.valueOf(node, frame) : undefined;
    }
  }
}

function givesNothing(node: Node | undefined): boolean {
  const last = node?.kind === "block" ? node.statements.at(-1) : node;
  if (last?.kind !== "jump") return false;
  const isFailure = last.value?.kind === "call" && lastName(last.value.callee) === "Err";
  return (
    last.form === "throw" ||
    isFailure ||
    (last.form === "return" && (!last.value || (last.value.kind === "constant" && last.value.value === null)))
  );
}

function truthOf(value: Value): boolean | undefined {
  if (value.kind === "number" || value.kind === "constant") return Boolean(value.value);
  if (value.kind === "text") return stringOf(value) === undefined ? undefined : stringOf(value) !== "";
  if (value.kind === "list") return value.items.length > 0 || (value.isOpen ? undefined : false);
  return value.kind === "dictionary" && value.entries.length === 0 ? undefined : true;
}

/** Swift's `$0` is a closure's first parameter. */
const parameterOf = (routine: Routine, name: string): Parameter | undefined =>
  name === "$0" ? { name, at: routine.at } : parametersByName(routine).get(name);

const parametersByName = memoizeWeakly(
  ({ parameters }: Routine): ReadonlyMap<string, Parameter> =>
    new Map(parameters.toReversed().map((it) => [it.name.replace(/^(?:\*+|mut |&)/, ""), it])),
);

const targetOf = ({ target, start }: Loop): Node | undefined =>
  target ?? (start?.kind === "variable" ? start.target : undefined);

/** The part of a value that a pattern gives to a name. */
function partOf(pattern: Node, name: string, value: Lazy): Value | undefined {
  if (pattern.kind === "name") return value();
  if (pattern.kind === "call") {
    const [only] = /^(?:Some|Ok)$/.test(lastName(pattern.callee) ?? "") ? pattern.arguments : [];
    return only && partOf(only.value, name, value);
  }
  if (pattern.kind !== "list" || pattern.items.some((it) => it.value.kind === "unary")) return undefined;
  const index = pattern.items.findIndex((it) => namesIn(it.value).includes(name));
  const [whole, inner] = [value(), pattern.items[index]?.value];
  const item = whole.kind === "list" ? whole.items[index] : undefined;
  if (whole.kind === "unknown" && inner) return unknownAt(inner, whole.frame, `${whole.key}[${index}]`);
  return inner && item && partOf(inner, name, item);
}

/** A C++ string or stream starts empty, and an array of characters as a text that is not known. */
function emptyOf({ type, at }: Variable): Value | undefined {
  if (type?.name === "[]" && type.arguments[0]?.name === "char") return textFrom([unknownPiece(at)]);
  return /^(?:std\.)?(?:string|o?stringstream)$/.test(type?.name ?? "") ? textFrom([]) : undefined;
}

/** As in `bind(buffer, index++)`. */
const changeAmongArguments = (name: string, call: Call): Node | undefined =>
  call.arguments.findLast(({ value }) => value.kind === "assignment" && lastName(value.target) === name)?.value;

/** Whether a file has `other.name = …`. That field's default is then only how it starts. */
const isSetFromOutside = (host: HostFile, name: string): boolean =>
  host.language !== "python" &&
  (outlineOf(host).assignmentsTo.get(name) ?? []).some(
    ({ target }) => target.kind === "member" && !SELF.has(lastName(target.object) ?? ""),
  );

/** Whether a function sets the variable that it is given for a parameter. */
const isSetThrough = (routine: Routine, { name, type }: Parameter, given: Node): boolean =>
  (type?.name === "*" || withoutAddress(given) !== given) && assignedIn(routine).has(name);

/** Whether a call may set a plain variable: by its address, in a closure, or as a function of this file is seen to. */
function isWrittenBy(name: string, call: Call, host: HostFile): boolean {
  if (isWrittenThrough(name, call)) return true;
  if (call.arguments.some(({ value }) => value.kind === "function" && capturesSetBy(value).includes(name))) return true;
  return (outlineOf(host).routinesNamed.get(lastName(call.callee) ?? "") ?? []).some((routine) =>
    routine.parameters.some((parameter) => {
      const given = argumentFor(routine, parameter, call, host);
      const isPassed = given !== undefined && given !== "unknown" && lastName(withoutAddress(given)) === name;
      return isPassed && isSetThrough(routine, parameter, given);
    }),
  );
}

/** Whether a call is given the address of a variable, and may write there. */
const isWrittenThrough = (name: string, { callee, arguments: given }: Call): boolean =>
  !/^(?:set|with|make|new|size|memcpy)/.test(lastName(callee) ?? "") &&
  given.some(
    ({ value }) =>
      value.kind === "unary" &&
      value.operator === "&" &&
      lastName(value.operand) === name &&
      (!value.at.file.path.endsWith(".rs") || value.at.file.text.startsWith("&mut", value.at.start)),
  );

/** A text or a list to which code that cannot be followed may have added. */
function extended(value: Value | undefined, by: Node, frame: Frame): Value {
  if (value?.kind === "text") return textFrom([...value.pieces, unknownPiece(by.at)]);
  return value?.kind === "list" ? { ...value, isOpen: true } : unknownAt(by, frame);
}

/** The results of `work` on each path through the host code that it follows. */
export const follow = <Result>(project: Project, work: (evaluator: Evaluator) => Result, most = MOST_PATHS): Result[] =>
  onEachPath(most, (path) => work(new Evaluator(project, path)));
