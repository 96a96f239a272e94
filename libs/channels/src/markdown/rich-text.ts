import { splitText } from '../shared/text.js';

export type Style =
  | { kind: 'bold' | 'italic' | 'strike' | 'code' | 'quote' }
  | { kind: 'pre'; language?: string }
  | { kind: 'link'; url: string };

/** A style from `start` up to `end`, in UTF-16 units. */
export type Span = Style & { start: number; end: number };

/**
 * What a reader sees, in no platform's markup. Spans nest and never cross, and each comes before those inside
 * it. None lies within one of its own kind, or within code.
 */
export interface RichText {
  text: string;
  spans: readonly Span[];
}

export function unstyled(text: string): RichText {
  return { text, spans: [] };
}

/** Spans that reach past either end are cut there, which is how formatting carries from part to part. */
export function sliceRich({ text, spans }: RichText, start: number, end: number): RichText {
  return {
    text: text.slice(start, end),
    spans: spans
      .filter((span) => span.start < end && span.end > start)
      .map((span) => ({
        ...span,
        start: Math.max(span.start, start) - start,
        end: Math.min(span.end, end) - start,
      })),
  };
}

/** `sizeOf` is what a part costs of the limit once it is in the platform's form. */
export function splitRich(
  rich: RichText,
  sizeOf: (part: RichText) => number,
  sizeMax: number,
  lastSizeMax: number = sizeMax,
): RichText[] {
  return splitText(rich.text, sizeMax, lastSizeMax, ([start, end]) =>
    sizeOf(sliceRich(rich, start, end)),
  ).map(([start, end]) => sliceRich(rich, start, end));
}
