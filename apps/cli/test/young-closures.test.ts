import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { withYoungClosures } from '../young-closures.js';

const ASSETS = join(import.meta.dirname, '../../../dist/cli/assets');

const rewritten = (code) => withYoungClosures('chunk.js', code);

it.for([
  ['a.b = () => 1, c;', 'a.b = (0, () => 1), c;'],
  ['a[b] ??= async function* c() {};', 'a[b] ??= (0, async function* c() {});'],
  ['a.b = () => c.d = () => 1;', 'a.b = (0, () => c.d = (0, () => 1));'],
  ['"é😀"; a.b = () => "é😀"; c;', '"é😀"; a.b = (0, () => "é😀"); c;'],
])('rewrites %s', ([code, expected]) => {
  expect(rewritten(code)).toBe(expected);
});

it('leaves alone a function that takes its name from where it stands', () => {
  const code = 'a = () => 1; const b = { c: () => 1 }; class D { e = () => 1 } "f.g = () => 1";';
  expect(rewritten(code)).toBe(code);
});

it('has V8 make the function in the young generation', () => {
  const assign = rewritten('function assign(query) { query.callback = () => query; return query.callback; }');
  const program = `${assign} %InYoungGeneration(assign({}))`;
  const flags = ['--allow-natives-syntax', '--print'];
  expect(execFileSync(process.execPath, [...flags, program], { encoding: 'utf8' })).toContain('true');
});

it("has left no such assignment in the bundle's copy of pg", () => {
  const chunks = readdirSync(ASSETS).map((name) => readFileSync(join(ASSETS, name), 'utf8'));
  const withPg = chunks.filter((code) => code.includes('node_modules/pg/lib/client.js'));
  expect(withPg.map((code) => rewritten(code).length - code.length)).toEqual([0]);
});
