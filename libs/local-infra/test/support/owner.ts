import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));

/** Runs `startInfrastructure` in a process of its own, which a test can crash. */
export async function startOwner({ directory, env }) {
  const script = `
    import { startInfrastructure } from '#local-infra';
    const { urls } = await startInfrastructure({ directory: process.argv[1], env: process.env, progress() {} });
    console.log(JSON.stringify(urls));`;
  const owner = spawn(process.execPath, ['--input-type=module', '--eval', script, directory], {
    cwd: ROOT,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(owner, 'exit');
  for await (const line of createInterface(owner.stdout)) {
    return { pid: owner.pid, urls: JSON.parse(line), crash: () => (owner.kill('SIGKILL'), exited) };
  }
  throw new Error('The owner ended before its servers were ready.');
}
