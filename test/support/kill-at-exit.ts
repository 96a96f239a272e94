import type { ChildProcess } from 'node:child_process';

const children = new Set<ChildProcess>();

function killAll() {
  for (const child of children) child.kill('SIGKILL');
}

/** So that a test that fails or is cut short leaves no process behind. */
export function killAtExit(child: ChildProcess) {
  if (children.add(child).size === 1) process.on('exit', killAll);
  // Or a worker would keep the log of every process that its files have run.
  child.once('close', () => {
    children.delete(child);
    if (children.size === 0) process.off('exit', killAll);
  });
}
