/** An enum, because the bundler writes its values in place. */
export enum Char {
  LineFeed = 0x0a,
  Space = 0x20,
  Quote = 0x22,
  Hash = 0x23,
  Apostrophe = 0x27,
  Dash = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Colon = 0x3a,
  Equals = 0x3d,
  AtSign = 0x40,
  Backslash = 0x5c,
  Backtick = 0x60,
  LowerR = 0x72,
  LeftBrace = 0x7b,
  LastAscii = 0x7f,
  NoBreakSpace = 0xa0,
  Guillemet = 0xab,
}

// Lean's own classes of code points. They are not Unicode's: `λ`, `Π` and `Σ` are symbols, and so is CJK.

export const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

function isLetterLike(code: number): boolean {
  if (code <= 0x17f) return code >= 0xc0 && code !== 0xd7 && code !== 0xf7;
  if (code <= 0x3a9) return code >= 0x391 && code !== 0x3a0 && code !== 0x3a3;
  if (code <= 0x3fb) return code >= 0x3b1 && code !== 0x3bb;
  return (
    (code >= 0x1f00 && code <= 0x1ffe) || (code >= 0x2100 && code <= 0x214f) || (code >= 0x1d49c && code <= 0x1d59f)
  );
}

const isSubscript = (code: number): boolean =>
  (code >= 0x2080 && code <= 0x2089) ||
  (code >= 0x2090 && code <= 0x209c) ||
  (code >= 0x1d62 && code <= 0x1d6a) ||
  code === 0x2c7c;

export const startsName = (code: number): boolean =>
  (code >= 0x61 && code <= 0x7a) ||
  (code >= 0x41 && code <= 0x5a) ||
  code === 0x5f ||
  (code > 0x7f && isLetterLike(code));

export const continuesName = (code: number): boolean =>
  startsName(code) ||
  isDigit(code) ||
  code === 0x27 ||
  code === 0x21 ||
  code === 0x3f ||
  (code > 0x7f && isSubscript(code));
