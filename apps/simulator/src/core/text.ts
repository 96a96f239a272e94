export function fitsCodePoints(text: string, codePointsMax: number): boolean {
  // A text never has more code points than UTF-16 units, so most need no counting.
  return text.length <= codePointsMax || Array.from(text).length <= codePointsMax;
}

export function hasScheme(url: string, ...schemes: string[]): boolean {
  return URL.canParse(url) && schemes.includes(new URL(url).protocol.slice(0, -1));
}

export function allDistinct(values: readonly string[]): boolean {
  return new Set(values).size === values.length;
}
