// From a declaration to the code that uses it: its callers, and the instances that are made of a template.
import { addTo } from "../../../core/collections.js";
import { memoizeWeakly } from "../../../core/memo.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import {
  type Body,
  bodyOf,
  definitionIn,
  explicitInstance,
  type FunctionInstance,
  firstInstantiationOf,
  functionsIn,
  genericInstance,
  type StructType,
} from "../sema/index.js";
import { bodiesIn, indexOf, type Located, walkBody } from "./body-index.js";
import { calleesOf } from "./expressions.js";

/** The declarations in which a function's callers are looked for. */
const MOST_CALLERS = 6;
/** The instantiations and the bodies in which a template's instances are looked for. */
const MOST_INSTANTIATIONS = 64;
const MOST_BODIES = 256;

const itemsByWord = memoizeWeakly((unit: TranslationUnit): ReadonlyMap<string, readonly Item[]> => {
  const index = new Map<string, Item[]>();
  for (const item of unit.items)
    if (item.kind !== "instantiation") for (const word of item.words()) addTo(index, word, item);
  return index;
});

/** Only an item that has a word can use what it names, so no other needs parsing. Instantiations are left out. */
const itemsMentioning = (unit: TranslationUnit, word: string): readonly Item[] => itemsByWord(unit).get(word) ?? [];

/** An item, and the templates and aliases through which other code may use it, with that code. */
function possibleUsersOf(start: Item, unit: TranslationUnit): ReadonlySet<Item> {
  const reached = new Set([start]);
  for (const { isTemplate, kind, names } of reached) {
    for (const name of isTemplate || kind !== "function" ? names : [])
      for (const user of itemsMentioning(unit, name)) if (!user.names.includes(name)) reached.add(user);
  }
  return reached;
}

/** Whether code outside templates leads to an item. The compiler leaves a template that nothing uses largely unchecked. */
export const isInstantiated = (item: Item, unit: TranslationUnit): boolean =>
  !item.isTemplate ||
  [...possibleUsersOf(item, unit)].some((user) => !user.isTemplate || firstInstantiationOf(user, unit) !== undefined);

/** The calls that may reach a function, from the first few declarations that name it. */
export const callSitesOf = memoizeWeakly(({ declaration, scope }: FunctionInstance): readonly Located[] => {
  const { unit } = scope.program;
  const { name, nameAt } = declaration;
  const mayReach = (call: Located): boolean => {
    const callees = calleesOf(call);
    // The method of an object whose type is not known may be any of that name.
    const isOfUnknown = call.node.kind === "unresolved" && call.node.name === name && callees.length === 0;
    return isOfUnknown || callees.some((callee) => callee.declaration.nameAt === nameAt);
  };
  return itemsMentioning(unit, name)
    .slice(0, MOST_CALLERS)
    .flatMap((item) => bodiesIn(item, unit).map(indexOf))
    .flatMap((index) => [...index.all("call"), ...index.all("unresolved")].filter(mayReach));
});

function explicitInstancesIn(item: Item, unit: TranslationUnit): FunctionInstance[] {
  return unit.named(item.names[0] ?? "").flatMap((template) => {
    const definition = template.isTemplate ? definitionIn(template, unit) : undefined;
    return (definition && explicitInstance(definition, item)?.instance) ?? [];
  });
}

/** Instances of the function or struct that an item defines, with known arguments, as the unit's code makes them. */
export function instancesMadeOf(template: Item, unit: TranslationUnit): (FunctionInstance | StructType)[] {
  const users = possibleUsersOf(template, unit);
  const names = new Set([...users].flatMap((user) => user.names));
  const instantiations = unit.items.filter((item) => item.kind === "instantiation" && item.mentions(names));
  const stride = Math.ceil(instantiations.length / MOST_INSTANTIATIONS) | 1;
  const reached = new Set([
    ...[...users].flatMap((user) => (user.isTemplate ? [] : functionsIn(user, unit))),
    ...instantiations.flatMap((item, at) => (at % stride === 0 ? explicitInstancesIn(item, unit) : [])),
  ]);
  const found = new Set<FunctionInstance | StructType>();
  const note = (made: FunctionInstance | StructType | undefined): void => {
    if (made && !made.isDependent && made.scope.position.item === template) found.add(made);
  };
  for (const instance of reached) {
    note(instance.scope.struct ?? instance);
    for (const given of instance.arguments) if (given.kind === "type" && given.type.kind === "struct") note(given.type);
    const body = bodyOf(instance);
    if (!body) continue;
    walkBody(body, (node) => {
      if ("type" in node && node.type.kind === "struct") note(node.type);
      if (node.kind === "global") note(node.variable.scope.struct);
      const item = node.kind === "call" ? node.callee.scope.position.item : undefined;
      if (node.kind === "call" && item && users.has(item) && reached.size < MOST_BODIES) reached.add(node.callee);
    });
  }
  return [...found];
}

export const methodsOf = ({ declaration: { members = [] }, scope }: StructType): FunctionInstance[] =>
  members.flatMap((declaration) =>
    declaration.kind === "function" && declaration.body ? genericInstance({ declaration, scope }) : [],
  );

/** The bodies of those instances, a struct's being those of its methods. */
export const bodiesMadeOf = (template: Item, unit: TranslationUnit): Body[] =>
  instancesMadeOf(template, unit)
    .flatMap((made) => ("kind" in made ? methodsOf(made) : made))
    .flatMap((instance) => bodyOf(instance) ?? []);
