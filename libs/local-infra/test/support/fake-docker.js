// Acts as the Docker client for one Valkey container, which it runs as a real local server.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [command, ...args] = process.argv.slice(2);
const pidFile = (name) => join(process.env.FAKE_DOCKER_HOME, `${name}.pid`);
const option = (name) => args[args.indexOf(name) + 1];
const SIGNALS = { stop: 'SIGTERM', kill: 'SIGKILL', rm: 'SIGKILL', pause: 'SIGSTOP', unpause: 'SIGCONT' };

if (command === 'info') {
  console.log('28.0.0 [name=seccomp]');
} else if (command === 'image') {
  process.exitCode = 1;
} else if (command === 'run') {
  const [address, port] = option('--publish').split(':');
  const [, source] = /"source=(.*)"/.exec(option('--mount'));
  const server = spawn(process.env.FAKE_DOCKER_SERVER, ['./redis.conf', '--bind', address, '--port', port], {
    cwd: source,
    stdio: 'inherit',
  });
  writeFileSync(pidFile(option('--name')), String(server.pid));
  server.on('exit', (code) => {
    rmSync(pidFile(option('--name')));
    process.exitCode = code ?? 137;
  });
} else if (command in SIGNALS) {
  const file = pidFile(args.at(-1));
  process.kill(Number(readFileSync(file, 'utf8')), SIGNALS[command]);
  // Like the engine, it returns once the container has ended.
  while ((command === 'stop' || command === 'kill') && existsSync(file)) await sleep(10);
}
