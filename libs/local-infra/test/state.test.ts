import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { State } from '../src/state.js';
import { temporaryDirectory } from './support/sandbox.js';

it.each([
  ['{ "format_version": 2 }', 'from a newer Relevo'],
  ['{ "format_version": 1 }', 'is damaged'],
  ['', 'is damaged'],
])('refuses the file %j rather than replace its passwords', (text, cause) => {
  const directory = temporaryDirectory();
  writeFileSync(join(directory, 'infrastructure.json'), text);
  expect(() => new State(directory)).toThrow(cause);
});

it('refuses data whose passwords are gone', () => {
  const directory = temporaryDirectory();
  mkdirSync(join(directory, 'postgres/data'), { recursive: true });
  expect(() => new State(directory)).toThrow('infrastructure.json is missing');
});

it('makes no new passwords for data that it cannot look into', () => {
  const directory = temporaryDirectory();
  // No mode keeps root out of a folder, but nobody can list a file.
  writeFileSync(join(directory, 'postgres'), '');
  expect(() => new State(directory)).toThrow('ENOTDIR');
  expect(readdirSync(directory)).toEqual(['postgres']);
});
