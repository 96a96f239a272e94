import { hasCode } from '#concurrency';
import { waitUntil } from '../waiting.js';
import { isAlive, listProcesses, type ProcessIdentity } from './process-table.js';

const KILL_TIMEOUT_MS = 30_000;

/**
 * A process and its descendants. They are found by parentage because Postgres's and Erlang's children
 * leave their process group, and remembered because parentage is lost when the root dies.
 */
export class ProcessTree {
  private members: ProcessIdentity[];

  constructor(private readonly root: ProcessIdentity) {
    this.members = [root];
  }

  freeze(): void {
    // A process may fork between being listed and being stopped, so look until no one is new.
    const stopped = new Set<number>();
    for (;;) {
      const running = this.refresh().filter(({ pid }) => !stopped.has(pid));
      if (running.length === 0) return;
      for (const { pid } of running) {
        send(pid, 'SIGSTOP');
        stopped.add(pid);
      }
    }
  }

  thaw(): void {
    for (const { pid } of this.refresh()) send(pid, 'SIGCONT');
  }

  async kill(): Promise<void> {
    this.freeze();
    for (const { pid } of this.members) send(pid, 'SIGKILL');
    if (!(await this.hasEndedWithin(KILL_TIMEOUT_MS))) {
      throw new Error(`Process ${this.root.pid} or one of its children is still there after SIGKILL.`);
    }
  }

  askToStop(signal: NodeJS.Signals): void {
    this.thaw();
    if (isAlive(this.root)) send(this.root.pid, signal);
  }

  async stop(signal: NodeJS.Signals, graceMs: number): Promise<void> {
    this.askToStop(signal);
    await waitUntil(() => !isAlive(this.root), graceMs);
    await this.kill();
  }

  private hasEndedWithin(timeoutMs: number): Promise<boolean> {
    return waitUntil(() => !this.members.some(isAlive), timeoutMs);
  }

  private refresh(): ProcessIdentity[] {
    const table = listProcesses();
    const members = new Set(
      table.filter((entry) =>
        this.members.some(({ pid, started }) => pid === entry.pid && started === entry.started),
      ),
    );
    // Iterating a set also visits what is added on the way.
    for (const member of members) {
      for (const entry of table) if (entry.parentPid === member.pid) members.add(entry);
    }
    this.members = [...members];
    return this.members;
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, 'ESRCH')) throw error;
  }
}
