// The keys under which an integer that the host supplies is known or guessed.

const CONSTANT = "const ";

export const functionConstantKey = (name: string): string => CONSTANT + name;

export const isFunctionConstantKey = (key: string): boolean => key.startsWith(CONSTANT);

/** For what lies `offset` bytes into a buffer argument. */
export const bufferKey = (argument: string, offset: number): string => `${argument}+${offset}`;
