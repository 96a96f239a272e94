import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import Fastify from 'fastify';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { useScratchFolder } from '../../../test/support/scratch-folder.js';
import { expectConsoleAt } from '../../../test/support/served-console.js';
import { newSecret, signed } from './signed.js';

const inRoot = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const folder = useScratchFolder();
const installed = join(folder.path, 'node_modules/relevo');

function run(program: string, args: string[], cwd = folder.path) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

// Packed from a copy without scripts, since packing the checkout would build it under the other tests.
beforeAll(() => {
  const copy = join(folder.path, 'copy');
  const { scripts: _scripts, ...manifest } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'));
  for (const path of ['bin', 'dist/cli', 'dist/libs', 'dist/console', 'dist/apps/tenant-config'])
    cpSync(inRoot(path), join(copy, path), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  const archive = run('npm', ['pack', '--silent', '--offline', '--dry-run=false'], copy).trim();
  mkdirSync(installed, { recursive: true });
  run('tar', ['-xzf', join(copy, archive), '--strip-components=1', '-C', installed]);

  folder.write('package.json', '{ "type": "module" }');
  for (const name of ['bot.ts', 'hosts.ts'])
    folder.write(name, readFileSync(new URL(`consumer/${name}.txt`, import.meta.url)));
}, 60_000);

function typeErrors(...args: string[]) {
  const strict = ['--noEmit', '--strict', '--target', 'es2022'];
  return run(process.execPath, [inRoot('node_modules/typescript/bin/tsc'), ...strict, ...args]);
}

/** Answers an event and makes a client, and returns every module that this loaded. */
function modulesLoaded() {
  const secret = newSecret();
  folder.write(
    'hooks.js',
    `import { appendFileSync } from 'node:fs';
     export const load = (url, context, next) => (appendFileSync('loaded.txt', url + '\\n'), next(url, context));`,
  );
  folder.write(
    'use.js',
    `import { register } from 'node:module';
     register('./hooks.js', import.meta.url);
     const { createClient, fetchHandler } = await import('relevo/sdk');
     createClient({ url: 'http://127.0.0.1', token: 'key' });
     const serve = fetchHandler(() => ({}), { secret: '${secret}' });
     console.log((await serve(new Request('http://127.0.0.1', ${JSON.stringify(signed(secret))}))).status);`,
  );
  expect(run(process.execPath, ['use.js'])).toBe('200\n');
  return readFileSync(join(folder.path, 'loaded.txt'), 'utf8').trim().split('\n');
}

it("loads only its own files: no server, no dependency and none of Node's modules", () => {
  const loaded = modulesLoaded();
  expect(loaded.length).toBeGreaterThan(10);
  expect(loaded.filter((url) => !url.includes('/node_modules/relevo/dist/libs/sdk/src/'))).toEqual([]);
});

it('gives other hosts an entry that imports no package and needs no global of Node', () => {
  const { exports } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  const files = new Set([join(installed, exports['./sdk'].default)]);
  for (const file of files) {
    const code = readFileSync(file, 'utf8');
    expect(code).not.toMatch(/\bimport\(|\bBuffer\b|\bprocess\.\w/);
    for (const [, specifier] of code.matchAll(/ from '(.*)'/g)) {
      expect(specifier).toMatch(/^\./);
      files.add(join(file, '..', specifier));
    }
  }
  expect(files.size).toBeGreaterThan(10);
});

it('has types that stand alone, narrow events and refuse mistakes', { timeout: 90_000 }, () => {
  expect(typeErrors('bot.ts', '--module', 'preserve', '--exactOptionalPropertyTypes')).toBe('');
});

it("has types that fit Node's, Fastify's and the shop example", { timeout: 90_000 }, () => {
  for (const name of ['@types', 'fastify'])
    symlinkSync(inRoot(`node_modules/${name}`), join(folder.path, 'node_modules', name));
  const forNode = ['--module', 'nodenext', '--lib', 'es2022', '--types', 'node', '--skipLibCheck'];
  cpSync(inRoot('examples/telegram-shop'), folder.path, { recursive: true });
  expect(typeErrors('hosts.ts', 'shop.ts', '--allowImportingTsExtensions', ...forNode)).toBe('');
});

it('runs the command, and holds the licences of what is bundled into it', () => {
  const { bin, version } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  expect(run(process.execPath, [join(installed, bin.relevo), '--version'])).toBe(`${version}\n`);
  const licences = readFileSync(join(installed, 'dist/cli/licenses.txt'), 'utf8');
  expect(licences).toContain('@nestjs/core');
  // One has its licence in its README, and the other credits copied code in a comment.
  expect(licences).toMatch(/## Notices in pgpass\s+Copyright/);
  expect(licences).toMatch(/## Notices in standardwebhooks\s+.*scure-base/);
});

// Last, because the SDK must pass the tests above without the package's dependencies.
it('serves the console from its own files', async () => {
  const { dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies)) {
    const link = join(installed, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(inRoot(`node_modules/${name}`), link);
  }
  const file = join(installed, 'dist/apps/tenant-config/src/console/console-files.js');
  const { site } = await import(pathToFileURL(file).href);
  const server = Fastify();
  onTestFinished(() => server.close());
  await server.register(site);
  await expectConsoleAt(await server.listen({ host: '127.0.0.1', port: 0 }));
});
