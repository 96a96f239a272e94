import type { ChildProcess } from 'node:child_process';

const children = new Set<ChildProcess>();

function killAll() {
  for (const child of children) child.kill('SIGKILL');
}

function endBy(signal: NodeJS.Signals) {
  process.emit('exit', 130);
  process.kill(process.pid, signal);
}

/** A signal would end a worker of Vitest's without its exit handlers, and `process.exit` only throws there. */
export function exitOnSignals() {
  for (const signal of ['SIGINT', 'SIGTERM'])
    if (process.listenerCount(signal) === 0) process.once(signal, endBy);
}

/** So that a test that fails or is cut short leaves no process behind. */
export function killAtExit(child: ChildProcess) {
  exitOnSignals();
  if (children.add(child).size === 1) process.on('exit', killAll);
  // Or a worker would keep the log of every process that its files have run.
  child.once('close', () => {
    children.delete(child);
    if (children.size === 0) process.off('exit', killAll);
  });
}
