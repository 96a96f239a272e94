import { execFile, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { findTool } from '#local-infra';
import { findDebianProgram } from './debian-program.js';
import { killAtExit } from './kill-at-exit.js';

const OUTPUT_KEPT = 20_000;

/** Each program that a test runs besides the three servers, and its package on conda-forge. */
const PACKAGES = {
  buildah: 'buildah',
  caddy: 'caddy',
  'docker-compose': 'docker-compose',
  etcd: 'etcd',
  helm: 'kubernetes-helm',
  'jaeger-all-in-one': 'jaeger-all-in-one',
  'kube-apiserver': 'kubernetes-server',
  kubectl: 'kubernetes-client',
  moto_server: 'moto',
  openssl: 'openssl',
  prometheus: 'prometheus',
  vault: 'vault',
};
export type ToolName = keyof typeof PACKAGES | 'promtool';
export const TOOL_NAMES = [...Object.keys(PACKAGES), 'promtool'] as ToolName[];

/** The program's path. It is installed if need be. */
export async function tool(program: ToolName) {
  if (program === 'promtool') {
    // conda-forge's Prometheus comes without it.
    const path = await findDebianProgram(program, 'prometheus');
    if (path) return path;
    throw new Error('Put promtool, which comes with Prometheus, on the PATH.');
  }
  const condaPackage = PACKAGES[program];
  const path = await findTool({ program, condaPackage }, { env: process.env, progress: console.error });
  if (path) return path;
  throw new Error(`Put ${program} on the PATH, or install micromamba, which fetches it.`);
}

/** Runs a program to its end and returns what it printed. A failure throws with its complaints. */
export async function runTool(
  program: ToolName,
  args: string[],
  { input, ...options }: Pick<SpawnOptions, 'cwd' | 'env'> & { input?: string } = {},
) {
  const path = await tool(program);
  return new Promise<string>((resolve, reject) => {
    const child = execFile(path, args, { ...options, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      error ? reject(new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`)) : resolve(stdout),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** Starts a server. `assertRunning` throws with its last output once it has exited. */
export async function startTool(
  program: ToolName,
  args: string[],
  options: Pick<SpawnOptions, 'cwd' | 'env'> = {},
) {
  const child = spawn(await tool(program), args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  killAtExit(child);
  let isRunning = true;
  const closed = once(child, 'close').then(() => (isRunning = false));
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output = `${output}${chunk}`.slice(-OUTPUT_KEPT)));
  return {
    output: () => output,
    assertRunning() {
      if (!isRunning) throw new Error(`${program} exited:\n${output}`);
    },
    async stop() {
      child.kill('SIGKILL');
      await closed;
    },
  };
}
