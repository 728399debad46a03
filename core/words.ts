// Words that are compared often.
const holder: Record<string, true> = Object.create(null);

/**
 * The same text, as the one copy that V8 keeps of a property name. Such copies and literals are compared by address,
 * and a slice of a file character by character.
 */
export function interned(text: string): string {
  holder[text] = true;
  const [key = text] = Object.keys(holder);
  delete holder[text];
  return key;
}

/** The words of a text that lists them, each interned. */
export const wordSet = (words: string): ReadonlySet<string> =>
  new Set(
    Object.keys(
      Object.fromEntries(
        words
          .trim()
          .split(/\s+/)
          .map((word) => [word, true]),
      ),
    ),
  );
