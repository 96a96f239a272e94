import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { escapeMarkdown } from '../src/index.js';
import { readDiscord, readTelegram, readWhatsApp, type Seen, styled } from './read-markup.js';
import { harness, rowsOf } from './support.js';

const FAMILY = '👨‍👩‍👧‍👦';
const WORDS = [
  'word',
  'añe\u0301jo',
  FAMILY,
  '🇲🇽',
  '한글',
  'x'.repeat(90),
  'so many words '.repeat(40).trim(),
];
const PUNCTUATION = [
  '*a*',
  '__b__',
  '~~c~~',
  '`d`',
  '[e](f)',
  '||g||',
  '\\',
  '#',
  '>',
  '-',
  '1.',
  '<b>',
  '&amp;',
];
const MARKERS = { bold: '**', italic: '*', strike: '~~' };
const LINKS = ['https://a.example/', `https://b.example/${'b'.repeat(480)}`];

const PLATFORMS = {
  telegram: {
    words: [...WORDS, ...PUNCTUATION],
    read: readTelegram,
    fits: ({ text, entities = [] }) =>
      text.length <= 4096 &&
      entities.length <= 100 &&
      entities.every(({ offset, length }) => offset >= 0 && length > 0 && offset + length <= text.length),
  },
  discord: {
    words: [...WORDS, ...PUNCTUATION],
    read: ({ content }) => readDiscord(content),
    fits: ({ content }) => content.length <= 2000,
  },
  // It has neither escapes nor links with labels.
  whatsapp: {
    words: WORDS,
    read: ({ text, interactive }) => readWhatsApp(text?.body ?? interactive.body.text),
    fits: ({ text, interactive }) => (text ? text.body.length <= 4096 : interactive.body.text.length <= 1024),
  },
};

/** Markdown, with what it should look like under some outer styles. */
interface Sample {
  source: string;
  seen: (styles: string[]) => Seen;
}

const joined = (samples: Sample[], separator: string): Sample => ({
  source: samples.map(({ source }) => source).join(separator),
  seen: (styles) => samples.flatMap((sample) => sample.seen(styles)),
});
const leaf = (source, text, ...own): Sample => ({
  source,
  seen: (styles) => styled(text, [...styles, ...own]),
});

function documents(words: string[]) {
  const word = fc.constantFrom(...words).map((text) => leaf(escapeMarkdown(text), text));
  const code = fc.constantFrom(...WORDS).map((text) => leaf(`\`${text}\``, text, 'code'));
  const phrase = (kinds: string[]) =>
    fc
      .tuple(
        fc.array(fc.oneof(word, word, code, ...kinds.map((kind) => span(kind, kinds))), {
          minLength: 1,
          maxLength: 5,
        }),
        fc.constantFrom(' ', ' ', '\n'),
      )
      .map(([samples, separator]) => joined(samples, separator));
  const span = (kind: string, kinds: string[]) =>
    fc
      .tuple(phrase(kinds.filter((it) => it !== kind)), fc.constantFrom(...LINKS))
      .map(([inner, url]): Sample => {
        // A letter just inside each marker leaves CommonMark no doubt about what it is.
        const { source, seen } = joined([leaf('a', 'a'), inner, leaf('z', 'z')], ' ');
        return {
          source: kind === 'link' ? `[${source}](${url})` : `${MARKERS[kind]}${source}${MARKERS[kind]}`,
          seen: (styles) => seen([...styles, kind === 'link' ? url : kind]),
        };
      });
  const paragraph = phrase(['bold', 'italic', 'strike', 'link']);
  const quote = paragraph.map(({ source, seen }) => ({
    source: source.replace(/^/gm, '> '),
    seen: (styles) => seen([...styles, 'quote']),
  }));
  const block = fc
    .integer({ min: 1, max: 300 })
    .map((lines) => 'if (a) print(b);\n'.repeat(lines))
    .map((text) => leaf(`\`\`\`js\n${text}\`\`\``, text, 'pre'));
  return fc
    .array(fc.oneof(paragraph, quote, block), { minLength: 1, maxLength: 4 })
    .map((all) => joined(all, '\n\n'));
}

/** White space may be dropped at a cut or left outside a marker, so it is not compared. */
function summarize(seen: Seen, withLinks = true): string[] {
  const runs: [string, string][] = [];
  for (const [unit, all] of seen.filter(([it]) => /\S/.test(it))) {
    const styles = withLinks ? all : all.replace(/https:\S+ ?/, '').trim();
    if (runs.at(-1)?.[0] === styles) runs.at(-1)[1] += unit;
    else runs.push([styles, unit]);
  }
  return runs.map((run) => run.join(': '));
}

describe.each(Object.entries(PLATFORMS))('long text on %s', (channel, { words, read, fits }) => {
  const subject = harness(channel);
  const partsOf = (text, format = 'markdown') =>
    subject.bodies({ chat_id: '42', account_id: '101' }, { text, format, buttons: rowsOf(1) });
  const textOf = (seen: Seen) => seen.map(([unit]) => unit).join('');
  const withLinks = channel !== 'whatsapp';

  it('gives parts that each stand alone, and add up to the text with its formatting', () => {
    let cuts = 0;
    const property = fc.property(documents(words), ({ source, seen }) => {
      fc.pre(source.length < 12_000);
      const parts = partsOf(source);
      cuts += parts.length - 1;
      expect(parts.filter((part) => !fits(part))).toEqual([]);
      const shown = parts.map(read);
      for (const text of shown.map(textOf)) {
        expect(text.isWellFormed()).toBe(true);
        expect(text).toMatch(/\S/);
        expect(text).not.toMatch(/^\u200d|^\u0301|\u200d$/);
      }
      expect(summarize(shown.flat())).toEqual(summarize(seen([]), withLinks));
    });
    fc.assert(property, { seed: 6, numRuns: 60 });
    expect(cuts).toBeGreaterThan(20);
  });

  it.each([
    ['an emoji', `${'x'.repeat(1995)}${FAMILY}${'x'.repeat(2085)}${FAMILY}`.padEnd(9000, 'x'), '', []],
    ['bold text', 'some words'.repeat(900), '**', ['bold']],
    ['bold emoji', FAMILY.repeat(819), '**', ['bold']],
  ])('sends 9,000 characters with %s across the cut', (_, text, marker, styles) => {
    const parts = partsOf(`${marker}${text}${marker}`, marker ? 'markdown' : 'plain');
    const shown = parts.map(read);
    expect(parts.length).toBeGreaterThan(2);
    expect(parts.every(fits)).toBe(true);
    expect(shown.map(textOf).join('')).toBe(text);
    expect(shown.map((seen) => textOf(seen).replaceAll(FAMILY, '')).join('')).toMatch(/^[a-z ]*$/);
    expect(summarize(shown.flat())).toEqual(summarize(styled(text, styles)));
  });

  it('keeps many short styles within the limits', () => {
    const parts = partsOf('**a** '.repeat(350));
    expect(parts.every(fits)).toBe(true);
    expect(summarize(parts.flatMap(read))).toEqual([`bold: ${'a'.repeat(350)}`]);
  });
});
