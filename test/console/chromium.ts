import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { findOnPath } from '../../libs/local-infra/src/programs/search-path.js';

/** The shell has no windows to draw, and so takes less CPU. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const ON_A_MAC = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function findInstalled() {
  const candidates = [process.env.CHROMIUM, ...NAMES.map((name) => findOnPath(name, process.env)), ON_A_MAC];
  return candidates.find((path) => path && existsSync(path));
}

/** The machine's own, or else Debian's, or else the one that Playwright downloads (undefined). */
export async function findChromium() {
  if (findInstalled()) return findInstalled();
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(program, args, {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
      maxBuffer: 2 ** 26,
    });
  console.error('Installing Chromium, unless Playwright has it already…');
  if (process.getuid?.() === 0 && findOnPath('apt-get', process.env)) {
    await run('apt-get', 'update', '--quiet');
    await run('apt-get', 'install', '--yes', '--quiet', '--no-install-recommends', NAMES[0]);
    return findInstalled();
  }
  await run('npx', 'playwright-core', 'install', '--only-shell', 'chromium').catch((cause) => {
    throw new Error("The console's tests need Chromium. Install it, or set CHROMIUM to its path.", { cause });
  });
  return undefined;
}
