import { join } from 'node:path';
import { expect, it } from 'vitest';
import { INPUT_BYTES_MAX, readInput } from '../src/input/read-input.js';
import { scratchDirectory, scratchFile } from './support/scratch.js';

const TEXT = 'a: Año “nuevo” 5 €\nb: 日本語 😀\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');
const singleBytes = (text) => Buffer.from(text, 'latin1');

it.each([
  ['UTF-8', TEXT],
  ['a byte order mark', `\uFEFF${TEXT}`],
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['CR', TEXT.replaceAll('\n', '\r')],
  ['UTF-16 LE', utf16(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16 BE', utf16(`\uFEFF${TEXT}`).swap16()],
  ['unmarked UTF-16 LE', utf16(TEXT)],
  ['unmarked UTF-16 BE', utf16(TEXT).swap16()],
])('reads %s', async (_, content) => {
  const name = scratchFile(content);
  expect(await readInput(name)).toEqual({ name, text: TEXT });
});

it('reads Windows-1252, and says that it guessed', async () => {
  expect(await readInput(scratchFile(singleBytes('a: A\xf1o \x93nuevo\x94 5 \x80')))).toMatchObject({
    text: 'a: Año “nuevo” 5 €',
    guess: { offset: 4, message: expect.stringContaining('Windows-1252, where this character is "ñ"') },
  });
});

it.each([
  ['Windows-1251', singleBytes('a: 1\nb: \xcf\xf0\xe8\xe2\xe5\xf2'), 'line 2 is not UTF-8'],
  ['UTF-8 mixed with Windows-1252', singleBytes('a: a\xc3\xb1o\nb: a\xf1o'), 'line 2 is not UTF-8'],
  ['cut UTF-16', utf16(TEXT).subarray(0, -1), 'save it as UTF-8'],
  ['UTF-32', Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), 'save it as UTF-8'],
  ['an archive', singleBytes('PK\x03\x04\x14'), 'is not plain text'],
  ['a file over the limit', Buffer.alloc(INPUT_BYTES_MAX + 1, '#'), 'is larger than the limit of 4 MiB'],
])('refuses %s', async (_, content, message) => {
  await expect(readInput(scratchFile(content))).rejects.toThrow(message);
});

it('names a directory and a missing file', async () => {
  const directory = scratchDirectory();
  await expect(readInput(directory)).rejects.toThrow(`${directory}: is a directory`);
  await expect(readInput(join(directory, 'a.yaml'))).rejects.toThrow('a.yaml: no such file');
});
