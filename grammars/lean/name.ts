import { continuesName, startsName } from "./characters.js";

const PART = /«[^»]*»?|[^.]+/g;

function isPlain(part: string): boolean {
  const codes = Array.from(part, (character) => character.codePointAt(0) ?? 0);
  return startsName(codes[0] ?? 0) && codes.every(continuesName);
}

/** Splits at the dots that are outside guillemets. */
export function partsOf(name: string): string[] {
  if (!name.includes(".")) return [name];
  return name.includes("«") ? (name.match(PART) ?? []) : name.split(".");
}

/** A module's name as the segments of its path. */
export const segmentsOf = (module: string): string[] => partsOf(module).map((part) => part.replace(/[«»]/g, ""));

export function firstPart(name: string): string {
  const dot = name.indexOf(".");
  if (dot < 0) return name;
  return name.startsWith("«") ? (partsOf(name)[0] ?? name) : name.slice(0, dot);
}

/** One spelling for each name: guillemets stay only where a part needs them. */
export const canonicalName = (written: string): string =>
  written.includes("«")
    ? written.replace(/«([^»]*)»/g, (whole, part: string) => (isPlain(part) ? part : whole))
    : written;

export const lastPart = (name: string): string =>
  name.endsWith("»") ? (partsOf(name).at(-1) ?? name) : name.slice(name.lastIndexOf(".") + 1);

export const parentOf = (name: string): string => name.slice(0, Math.max(0, name.length - lastPart(name).length - 1));

export const ROOT_PREFIX = "_root_.";

/** The full name that `name` has when it is declared in `namespace`. */
export function qualify(namespace: string, name: string): string {
  if (name.startsWith(ROOT_PREFIX)) return name.slice(ROOT_PREFIX.length);
  return namespace ? `${namespace}.${name}` : name;
}

/** A namespace and those around it, innermost first, without the root. */
export function enclosing(namespace: string): string[] {
  const namespaces: string[] = [];
  for (let current = namespace; current; current = parentOf(current)) namespaces.push(current);
  return namespaces;
}

/** Whether a full name is the one written, or lies in the namespace that `Namespace.*` stands for. */
export function matchesPattern(pattern: string, name: string): boolean {
  const written = qualify("", canonicalName(pattern));
  return written.endsWith(".*") ? name.startsWith(written.slice(0, -1)) : name === written;
}
