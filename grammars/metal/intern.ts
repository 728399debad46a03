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
