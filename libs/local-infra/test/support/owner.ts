import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const sources = fileURLToPath(new URL('../../src', import.meta.url));
const nodeModules = fileURLToPath(new URL('../../../../node_modules', import.meta.url));

/** Runs `startInfrastructure` in a process of its own, which a test can crash. */
export async function startOwner(scratch, { directory, env }) {
  compileInto(scratch);
  const script = `
    import { startInfrastructure } from './index.js';
    const { urls } = await startInfrastructure({ directory: process.argv[1], env: process.env, progress() {} });
    console.log(JSON.stringify(urls));`;
  const owner = spawn(process.execPath, ['--input-type=module', '--eval', script, directory], {
    cwd: scratch,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(owner, 'exit');
  for await (const line of createInterface(owner.stdout)) {
    return { pid: owner.pid, urls: JSON.parse(line), crash: () => (owner.kill('SIGKILL'), exited) };
  }
  throw new Error('The owner ended before its servers were ready.');
}

function compileInto(scratch) {
  const compilerOptions = { target: 'ES2023', module: 'ESNext' };
  for (const file of readdirSync(sources, { recursive: true }).filter((name) => name.endsWith('.ts'))) {
    const output = join(scratch, file.replace(/ts$/, 'js'));
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(
      output,
      ts.transpileModule(readFileSync(join(sources, file), 'utf8'), { compilerOptions }).outputText,
    );
  }
  writeFileSync(join(scratch, 'package.json'), '{ "type": "module" }');
  symlinkSync(nodeModules, join(scratch, 'node_modules'));
}
