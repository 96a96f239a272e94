import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { useScratchFolder } from '../support/scratch-folder.js';

const SCRIPT = new URL('../../scripts/set-up.js', import.meta.url);
const scratch = useScratchFolder();

/** Notes the script that it is asked for and writes what that would. It then runs `ENDING`. */
const NPM = `#!/bin/sh
for script; do :; done
echo "$script" >> ran
mkdir -p dist/cli dist/console
if [ "$script" = build ]; then echo '{ "fileNames": [], "fileInfos": [] }' > dist/.tsbuildinfo; fi
if [ "$script" != build:console ]; then touch dist/cli/main.js; fi
if [ "$script" != build:cli ]; then touch dist/console/index.html; fi
eval "$ENDING"
`;

/** A checkout with nothing to install or compile. */
function makeCheckout() {
  const root = mkdtempSync(join(scratch.path, 'checkout-'));
  const files = {
    'scripts/set-up.js': readFileSync(SCRIPT, 'utf8'),
    'package.json': JSON.stringify({ type: 'module', engines: { node: '>=20.19' } }),
    'package-lock.json': JSON.stringify({ packages: { '': {} } }),
    'node_modules/.package-lock.json': JSON.stringify({ packages: {} }),
    'apps/cli/vite.config.js': '',
    'apps/cli/other-notices.js': '',
    'apps/cli/young-closures.js': '',
    'tools/npm': NPM,
  };
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text, { mode: 0o755 });
  }

  function setUp(env = {}) {
    writeFileSync(join(root, 'ran'), '');
    const { status, signal } = spawnSync(process.execPath, [join(root, 'scripts/set-up.js')], {
      env: { PATH: join(root, 'tools') + delimiter + process.env.PATH, ...env },
    });
    return { end: signal ?? status, ran: readFileSync(join(root, 'ran'), 'utf8').split('\n').slice(0, -1) };
  }
  return { setUp, remove: (file) => rmSync(join(root, file)) };
}

it('builds once, and afterwards only what is missing', () => {
  const { setUp, remove } = makeCheckout();
  expect(setUp()).toEqual({ end: 0, ran: ['build'] });
  expect(setUp()).toEqual({ end: 0, ran: [] });
  remove('dist/console/index.html');
  expect(setUp()).toEqual({ end: 0, ran: ['build:console'] });
});

it.for([
  ['build', 'dist/.tsbuildinfo'],
  ['build:cli', 'dist/cli/main.js'],
  ['build:console', 'dist/console/index.html'],
])('builds anew after `npm run %s` was cut short, though its output looks new', ([script, output]) => {
  const { setUp, remove } = makeCheckout();
  setUp();
  remove(output);
  expect(setUp({ ENDING: 'kill -KILL $PPID' })).toEqual({ end: 'SIGKILL', ran: [script] });
  expect(setUp()).toEqual({ end: 0, ran: ['build'] });
  expect(setUp()).toEqual({ end: 0, ran: [] });
});

it('does not take a failed build for a good one, though the compiler wrote its record', () => {
  const { setUp } = makeCheckout();
  expect(setUp({ ENDING: 'exit 2' })).toEqual({ end: 1, ran: ['build'] });
  expect(setUp()).toEqual({ end: 0, ran: ['build'] });
});
