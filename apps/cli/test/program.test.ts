import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { describeFailure } from '../src/failure.js';
import { runCli } from './support/run-cli.js';
import { scratchDirectory } from './support/scratch.js';

it('lists its commands and knows its version', async () => {
  const help = await runCli(['--help']);
  expect(help.code).toBe(0);
  for (const command of ['up', 'migrate', 'serve', 'apply', 'dlq', 'chat'])
    expect(help.stdout).toContain(`\n  ${command} `);
  expect(await runCli(['--version'])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
});

it.each(['help', 'help dlq', 'help dlq retry'])('answers "relevo %s" as it does --help', async (line) => {
  const words = line.split(' ');
  const [asCommand, asOption] = await Promise.all([runCli(words), runCli([...words.slice(1), '--help'])]);
  expect(asCommand).toEqual({ code: 0, stdout: asOption.stdout, stderr: '' });
});

/** V8's coverage names every script that was loaded, and the bundler heads each module in a script with its path. */
async function partsLoadedBy(args) {
  const folder = scratchDirectory();
  await runCli(args, { env: { NODE_V8_COVERAGE: folder } });
  const loaded = readdirSync(folder).flatMap(
    (file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).result,
  );
  const paths = loaded.flatMap(({ url }) =>
    url.includes('/dist/cli/') ? (readFileSync(new URL(url), 'utf8').match(/^\/\/.*/gm) ?? []) : url,
  );
  const parts = paths.flatMap(
    (path) => /.*(?:node_modules|dist\/apps|dist\/libs)\/([^/]+)/.exec(path)?.[1] ?? [],
  );
  return new Set(parts);
}

it('answers --help without loading what the commands need', async () => {
  expect(await partsLoadedBy(['--help'])).toEqual(
    new Set(['cli', 'commander', 'concurrency', 'reflect-metadata']),
  );
});

it.each([
  ['chat', 'ws'],
  ['dlq show not-an-id', 'string-width'],
])('runs "relevo %s" without loading %s', async (line, part) => {
  const parts = await partsLoadedBy(line.split(' '));
  expect([parts.has('contracts'), parts.has(part)]).toEqual([true, false]);
});

it.each([
  ['dlq \u001b[2J', "unknown command '\\u001b[2J'"],
  ['aply', 'Did you mean apply?'],
  ['help dlq undo', "unknown command 'undo'"],
  ['serve', "missing required argument 'services'"],
  ['apply', '--file'],
  ['tail -n all', 'from 0 to 500'],
  ['apply -f a.yaml -f b.yaml', 'only once'],
  ['broadcasts list --status runing', '--status: "runing" is not one of'],
  ['usage --channel slack', '--channel: "slack" is not one of'],
  ['keys create --tenant acme --scopes read,sned', '--scopes: "sned" is not one of'],
])('exits 2 for "relevo %s"', async (line, complaint) => {
  expect(await runCli(line.split(' '))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(complaint),
  });
});

it('shows a stack only for a bug, or when debugging', () => {
  expect(describeFailure(new Error('PORT is busy'), { debug: false })).toBe('error: PORT is busy');
  expect(describeFailure(new Error('PORT is busy'), { debug: true })).toContain('    at ');
  expect(describeFailure(new TypeError('x is undefined'), { debug: false })).toContain('    at ');
});
