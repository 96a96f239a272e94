import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseCommand } from '../src/shared/command.js';
import { cleanText, shorten, splitText } from '../src/shared/text.js';

const FAMILY = '👨‍👩‍👧‍👦';
const graphemesOf = (text) => [...new Intl.Segmenter().segment(text)];
const split = (text, max, lastMax = max) => splitText(text, max, lastMax).map((it) => text.slice(...it));

describe('splitText', () => {
  it.each([
    ['keeps what fits', ' abcdefgh ', [' abcdefgh ']],
    ['prefers a paragraph', 'abcde\n\nf\ng hi', ['abcde\n\n', 'f\ng hi']],
    ['then a line', 'abcde\nf g hi', ['abcde\n', 'f g hi']],
    ['then a word', 'abcdef ghijk', ['abcdef ', 'ghijk']],
    ['does not spend a part on a few letters', 'a bcdefghijk', ['a bcdefghi', 'jk']],
    ['keeps flags whole', 'a🇲🇽🇦🇷🇧🇷', ['a🇲🇽🇦🇷', '🇧🇷']],
    ['cuts a grapheme that cannot fit', FAMILY, ['👨‍👩‍👧‍', '👦']],
    ['drops blank parts', `a${' '.repeat(29)}b`, [`a${' '.repeat(9)}`, 'b']],
  ])('%s', (_, text, parts) => {
    expect(split(text, 10)).toEqual(parts);
  });

  it('shortens only the last part to the lower limit', () => {
    expect(split('x'.repeat(19), 10, 4).map((part) => part.length)).toEqual([10, 8, 1]);
  });

  const unit = fc.constantFrom(
    'a',
    'word',
    ' ',
    '\n',
    '\n\n',
    '\r\n',
    'e\u0301',
    '\u0301',
    '😀',
    '🇲',
    FAMILY,
    '한',
  );
  const cases = fc.tuple(fc.string({ unit, size: 'medium' }), fc.integer({ min: 2, max: 40 }), fc.nat(40));

  it('gives parts that fit, add up to the text, and end between graphemes', () => {
    const property = fc.property(cases, ([text, lastMax, extra]) => {
      const parts = split(text, lastMax + extra, lastMax);
      expect(parts.at(-1)?.length ?? 0).toBeLessThanOrEqual(lastMax);
      const graphemes = graphemesOf(text);
      let offset = 0;
      for (const part of parts) {
        expect([part.length <= lastMax + extra, part.isWellFormed(), part.trim() !== '']).toEqual([
          true,
          true,
          true,
        ]);
        const start = text.indexOf(part, offset);
        expect(start).toBeGreaterThanOrEqual(0);
        expect(text.slice(offset, start).trim()).toBe('');
        offset = start + part.length;
        const cutInside = graphemes.find(
          ({ index, segment }) => index < offset && offset < index + segment.length,
        );
        expect(cutInside?.segment.length ?? Infinity).toBeGreaterThan(lastMax);
      }
      expect(text.slice(offset).trim()).toBe('');
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

it('cleans only NUL and lone surrogates', () => {
  expect(cleanText('*a*\0 \ud83d\0\ude00 <b>😀')).toBe('*a* \ufffd\ufffd <b>😀');
});

it('shortens between graphemes', () => {
  expect([shorten('abcde', 5), shorten('abc😀d', 5)]).toEqual(['abcde', 'abc…']);
});

it.each([
  ['/start', { name: 'start', args: '' }],
  ['/Start@acme_bot  Now please ', { name: 'start', args: 'Now please' }],
  ['/menú\nhoy', { name: 'menú', args: 'hoy' }],
  ['/usr/bin', undefined],
  ['/ start', undefined],
  ['say /start', undefined],
])('reads the command in %j', (text, command) => {
  expect(parseCommand(text)).toEqual(command);
});
