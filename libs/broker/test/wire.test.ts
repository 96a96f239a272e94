import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deriveId } from '#contracts';
import { CONTENT_TYPE, pack, unpack } from '../src/wire.js';

const parcelOf = (body) => ({
  version: 1,
  id: deriveId('id'),
  replay: 0,
  lane: deriveId('lane'),
  tenant_id: 'acme',
  body,
});
const lineOf = (body) => JSON.stringify(parcelOf(body));
const unpackAll = (messages) => messages.flatMap((message) => unpack(message, CONTENT_TYPE));

const anyCodeUnit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
const awkwardUnit = fc.constantFrom('\n', '\r', '\0', '\u2028', '\uFEFF', '\ud83d', '\ude00', '"', '\\', ' ');
const anyText = fc.string({ unit: fc.oneof(anyCodeUnit, awkwardUnit) });

describe('pack and unpack', () => {
  it('carry any text unchanged and in order', () => {
    const property = fc.property(fc.array(anyText, { minLength: 1 }), (bodies) => {
      expect(unpackAll(pack(bodies.map(lineOf)))).toEqual(
        bodies.map((body) => ({ text: lineOf(body), parcel: parcelOf(body) })),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('share a message among small parcels, and give a large one its own', () => {
    const sizes = [600_000, 10, 200_000, 200_000, 200_000, 600_000, 10];
    const messages = pack(sizes.map((size) => lineOf('x'.repeat(size))));
    expect(messages.map((message) => unpackAll([message]).map(({ parcel }) => parcel.body.length))).toEqual([
      [600_000],
      [10, 200_000, 200_000],
      [200_000],
      [600_000],
      [10],
    ]);
  });

  it('let no unreadable line spoil its neighbours', () => {
    const property = fc.property(fc.uint8Array(), (junk) => {
      const content = Buffer.concat([
        Buffer.from(`${lineOf('before')}\n`),
        junk,
        Buffer.from(`\n${lineOf('after')}`),
      ]);
      const [first, ...rest] = unpackAll([content]);
      expect([first.parcel.body, rest.pop().parcel.body]).toEqual(['before', 'after']);
      expect(rest.filter(({ fault }) => !fault)).toEqual([]);
    });
    fc.assert(property, { seed: 2 });
  });

  it('give text that parses as it stands, from lines saved with byte order marks and CRLF', () => {
    const arrivals = unpackAll([Buffer.from(`\uFEFF${lineOf('a')}\r\n\uFEFF${lineOf('b')}\r\n`)]);
    expect(arrivals.map(({ text }) => JSON.parse(text).body)).toEqual(['a', 'b']);
  });

  it('pass over blank lines, but refuse a message that has nothing else', () => {
    const arrivals = unpackAll([Buffer.from(`\n${lineOf('a')}\n \r\n${lineOf('b')}\n\n`)]);
    expect(arrivals.map(({ parcel }) => parcel?.body)).toEqual(['a', 'b']);
    expect(unpackAll([Buffer.from('\n')])).toEqual([{ text: '', fault: expect.stringContaining('JSON') }]);
  });

  it('read a message of another content type as one parcel', () => {
    const indented = Buffer.from(JSON.stringify(parcelOf('a'), null, 2));
    expect(unpack(indented, undefined).map(({ parcel }) => parcel)).toEqual([parcelOf('a')]);
  });

  it.each([
    ['version', JSON.stringify({ ...parcelOf('a'), version: 2 })],
    ['lane', JSON.stringify({ ...parcelOf('a'), lane: 'chat-1' })],
    ['tenant_id', JSON.stringify({ ...parcelOf('a'), tenant_id: 'a\0' })],
    ['nests deeper', lineOf(0).replace('0}', `${'['.repeat(5000)}${']'.repeat(5000)}}`)],
  ])('keep the text of a refused parcel, with a fault that says "%s"', (words, text) => {
    expect(unpackAll([Buffer.from(text)])).toEqual([{ text, fault: expect.stringContaining(words) }]);
  });
});
