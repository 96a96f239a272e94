import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { messageOf } from '#concurrency';
import { holdsAnything, removeDurably, writePrivateFile } from '../files.js';
import { ABANDON_GRACE_MS, STOP_GRACE_MS, type Running } from '../processes/child.js';
import { LogFile } from '../processes/log-file.js';
import { waitUntilReady } from '../processes/ready.js';
import type { Environment } from '../processes/run.js';
import type { NativeProgram, Program, ServerName } from '../programs/program.js';
import type { PortName, State } from '../state.js';
import { withProgress, type Progress } from '../waiting.js';
import { PROBES } from './probes.js';

const READY_TIMEOUT_MS = 120_000;
const PORT_ATTEMPTS = 3;
const PORT_TAKEN = /address already in use|eaddrinuse|already allocated|could not bind|already a epmd/i;

export interface ServerContext {
  directory: string;
  env: Environment;
  state: State;
  progress: Progress;
}

export function recordsDirectory(directory: string): string {
  return join(directory, 'run');
}

/** While this file exists, the server's data is half made. */
export function firstStartMark(directory: string, server: ServerName): string {
  return join(recordsDirectory(directory), `${server}.first-start`);
}

/** The life cycle that the three servers share. Calls take effect one at a time, in the order made. */
export abstract class ManagedServer {
  abstract readonly url: string;
  protected abstract readonly portNames: PortName[];
  protected running: Running | undefined;
  private readonly exitListeners = new Set<(error: Error) => void>();
  private lastCall: Promise<unknown> = Promise.resolve();
  private isRetired = false;
  private log: LogFile | undefined;
  private noteLaunch = (): void => {};
  /** Resolves when its process first runs, which can be seconds before it answers. */
  readonly launched = new Promise<void>((resolve) => (this.noteLaunch = resolve));

  constructor(
    readonly name: ServerName,
    protected readonly program: Program,
    protected readonly context: ServerContext,
  ) {}

  get port(): number {
    return this.context.state.port(this.name);
  }

  /** For instance "Postgres 18.1". */
  get description(): string {
    return `${this.program.title} ${this.program.version}`;
  }

  /** Starts it again on the same port and data, and resolves once it answers a client. */
  start(signal?: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      if (this.isRetired)
        throw new Error(`${this.description} cannot start: its infrastructure was stopped.`);
      if (this.running) await this.running.thaw();
      else await this.startAndWait(signal);
    });
  }

  /** A clean shutdown, frozen or not. */
  stop(): Promise<void> {
    return this.inTurn(() => this.release()?.stop(STOP_GRACE_MS));
  }

  /** SIGKILL for every one of its processes. */
  kill(): Promise<void> {
    return this.inTurn(() => this.release()?.kill());
  }

  /** SIGSTOP for every one of its processes: connections stay open and get no answer. */
  freeze(): Promise<void> {
    return this.inTurn(() => this.running?.freeze());
  }

  thaw(): Promise<void> {
    return this.inTurn(() => this.running?.thaw());
  }

  /** Reports an exit that neither `stop` nor `kill` caused. */
  onUnexpectedExit(listener: (error: Error) => void): void {
    this.exitListeners.add(listener);
  }

  /** The start that `startInfrastructure` makes: the only one that may move ports. */
  async open(signal: AbortSignal): Promise<void> {
    const { state, progress } = this.context;
    for (let attempt = 1; ; attempt++) {
      for (const name of this.portNames) {
        const busy = await state.choosePort(name);
        if (busy !== undefined) progress(`Port ${busy} is busy, so ${name} moves to ${state.port(name)}`);
      }
      try {
        return await withProgress(progress, `Starting ${this.description} on port ${this.port}`, () =>
          this.start(signal),
        );
      } catch (error) {
        // Another program can take a port between our check and the server's bind.
        if (signal.aborted || attempt === PORT_ATTEMPTS || !PORT_TAKEN.test(this.log?.tail() ?? ''))
          throw error;
      }
    }
  }

  /** Stops it for good: once the directory's lock is released, the data is no longer ours to open. */
  retire(): Promise<void> {
    this.isRetired = true;
    return this.stop();
  }

  protected abstract launch(log: LogFile, signal?: AbortSignal): Promise<Running>;

  /** Rejects until the server is ready for Relevo. */
  protected checkReady(): Promise<void> {
    return PROBES[this.name](this.url);
  }

  protected get home(): string {
    return join(this.context.directory, this.name);
  }

  protected recordPrefix(name: string = this.name): string {
    return join(recordsDirectory(this.context.directory), name);
  }

  /** Built from nothing, so that the user's PG* or RABBITMQ_* settings and Relevo's secrets stay out. */
  protected environmentFor({ helperDirectories }: NativeProgram): Environment {
    const { PATH, LD_LIBRARY_PATH } = this.context.env;
    return {
      PATH: [...helperDirectories, '/usr/bin', '/bin', PATH].filter(Boolean).join(delimiter),
      LD_LIBRARY_PATH,
      LC_ALL: 'C',
    };
  }

  private async startAndWait(signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    const mark = firstStartMark(this.context.directory, this.name);
    if (existsSync(mark) && holdsAnything(this.home)) this.setAsideHome();
    if (!holdsAnything(this.home)) writePrivateFile(mark, '');
    mkdirSync(this.home, { recursive: true, mode: 0o700 });

    const log = (this.log = new LogFile(join(this.context.directory, 'logs', `${this.name}.log`)));
    const running = await this.launch(log, signal);
    this.noteLaunch();
    try {
      await waitUntilReady(running, {
        title: this.description,
        log,
        check: () => this.checkReady(),
        timeoutMs: READY_TIMEOUT_MS,
        signal,
      });
      removeDurably(mark);
    } catch (error) {
      await running.stop(ABANDON_GRACE_MS);
      throw error;
    }
    this.running = running;
    void running.exited.then(({ description }) => {
      if (this.running !== running) return;
      this.running = undefined;
      // Its children may be left, and would keep the next start from the data.
      this.inTurn(() => running.kill()).catch((error: unknown) => this.context.progress(messageOf(error)));
      const error = log.failure(`${this.description} ${description}`);
      for (const listener of this.exitListeners) listener(error);
    });
  }

  /** Not deleted, since the user may have put older data back in its place. */
  private setAsideHome(): void {
    const aside = `${this.home}.unfinished-${Date.now()}`;
    renameSync(this.home, aside);
    this.context.progress(
      `The first start of ${this.description} did not finish, so it starts afresh. Delete ${aside}, unless you put data there`,
    );
  }

  private release(): Running | undefined {
    const { running } = this;
    this.running = undefined;
    return running;
  }

  private inTurn(call: () => Promise<void> | undefined): Promise<void> {
    const result = this.lastCall.then(call);
    this.lastCall = result.catch(() => {});
    return result;
  }
}
