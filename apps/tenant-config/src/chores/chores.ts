import { setTimeout as sleep } from 'node:timers/promises';
import {
  type BeforeApplicationShutdown,
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  Optional,
} from '@nestjs/common';
import { Batcher, Pump } from '#concurrency';
import { type Bot, groupBy, memoized, START_GATE, type StartGate } from '#contracts';
import { createLog, OutageLog } from '#telemetry';
import { LiveConfig } from '#tenancy';
import type { Chore, ChoreKey, ChoreState, Duty, Urgency } from './chore.js';
import { ChoreRunner } from './chore-runner.js';
import { ChoresRepository, type Claim } from './chores.repository.js';

/** For each kind, so that a platform that hangs holds up no other. */
const RUNS_AT_ONCE = 8;
const RECHECK_INTERVAL_MS = 1000;
const AWAIT_POLL_MS = 40;

/** A replica with other settings, as in a rolling update, may have planned since, and then gone. */
const REPLAN_AFTER_MS = 60_000;

const log = createLog('tenant-config');

interface Kind {
  chore: Chore;
  /** With the tenant of each. */
  running: Map<Promise<void>, string>;
  /** By subject. A bot may have thousands. */
  dutiesOf: (bot: Bot) => Map<string, Duty>;
}

function dutiesBySubject(chore: Chore, bot: Bot): Map<string, Duty> {
  if (bot.channel !== chore.channel) return new Map();
  return new Map(chore.dutiesOf(bot).map((duty) => [duty.subject ?? '', duty]));
}

/** A tenant may have thousands due at once, which would all go before another's. */
function holdersOfHalf(running: Kind['running']): string[] {
  const runs = groupBy(running.values(), (tenantId) => tenantId);
  return [...runs].flatMap(([tenantId, own]) => (own.length >= RUNS_AT_ONCE / 2 ? [tenantId] : []));
}

/** Keeps the table of chores in step with the configuration, and does those that are due. */
@Injectable()
export class Chores implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly kinds = new Map<string, Kind>();
  private readonly pump = new Pump(() => this.startDue(), new OutageLog(log, 'finding due chores'), 1000);
  private readonly outage = new OutageLog(log, 'doing chores');
  private readonly planning = new Batcher<void>(() => this.plan(), { sizeMax: Infinity });
  private readonly stopping = new AbortController();
  private held = true;
  private changes = 0;
  private plannedChanges = -1;
  private replanAtMs = performance.now() + REPLAN_AFTER_MS;

  constructor(
    private readonly config: LiveConfig,
    private readonly repository: ChoresRepository,
    private readonly runner: ChoreRunner,
    @Optional() @Inject(START_GATE) private readonly gate?: StartGate,
  ) {}

  /** Each chore adds itself as it is constructed. */
  add(chore: Chore): void {
    const dutiesOf = memoized((bot: Bot) => dutiesBySubject(chore, bot));
    this.kinds.set(chore.kind, { chore, running: new Map(), dutiesOf });
  }

  onApplicationBootstrap(): void {
    this.config.onChange(() => {
      this.changes += 1;
      this.pump.wake();
    });
    this.pump.start();
    void Promise.resolve(this.gate?.opened).then(() => {
      this.held = false;
      this.pump.wake();
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.pump.stop();
    await Promise.all([...this.kinds.values()].flatMap(({ running }) => [...running.keys()]));
  }

  /** Resolves once the table has every duty of this replica's configuration. */
  planned(): Promise<void> {
    return this.planning.add();
  }

  async stateOf<Facts>({ kind, botId, subject = '' }: ChoreKey): Promise<ChoreState<Facts> | undefined> {
    return (await this.repository.statesOf<Facts>({ kind, botId, subject }))[0];
  }

  /** Makes a chore due for these subjects. One that is running runs again, since it may have missed the news. */
  async hasten(kind: string, botId: string, urgency: Urgency, subjects = ['']): Promise<number[]> {
    await this.planned();
    const runs = await this.repository.hasten(kind, botId, subjects, urgency);
    this.pump.wake();
    return runs;
  }

  /** Hastens a chore and waits for it, on whichever replica. `fresh` is false if it does not end in time. */
  async refresh<Facts>(
    key: ChoreKey,
    urgency: Urgency,
    waitMs: number,
  ): Promise<(ChoreState<Facts> & { fresh: boolean }) | undefined> {
    const deadlineMs = performance.now() + waitMs;
    const [run = Infinity] = await this.hasten(key.kind, key.botId, urgency, [key.subject ?? '']);
    for (;;) {
      const state = await this.stateOf<Facts>(key);
      if (!state) return undefined;
      const fresh = state.lastRun >= run;
      const isLate = performance.now() + Math.max(state.dueInMs, AWAIT_POLL_MS) > deadlineMs;
      if (fresh || isLate || this.stopping.signal.aborted) return { ...state, fresh };
      await sleep(AWAIT_POLL_MS);
    }
  }

  private async plan(): Promise<void> {
    const { changes } = this;
    if (!this.config.loaded || (changes === this.plannedChanges && !(await this.shouldPlanAgain()))) return;
    const bots = [...this.config.bots];
    const duties = [...this.kinds].flatMap(([name, kind]) =>
      bots.flatMap((bot) =>
        [...kind.dutiesOf(bot)].map(([subject, duty]) => ({
          ...duty,
          kind: name,
          botId: bot.id,
          subject,
          firstRestMs: kind.chore.firstRestMs ?? 0,
        })),
      ),
    );
    await this.repository.plan(
      [...this.kinds.keys()],
      bots.map(({ id }) => id),
      duties,
    );
    this.plannedChanges = changes;
  }

  /** Never from a copy of the configuration that may be old, which would undo the plan of a current one. */
  private async shouldPlanAgain(): Promise<boolean> {
    if (performance.now() < this.replanAtMs) return false;
    this.replanAtMs = performance.now() + REPLAN_AFTER_MS;
    return this.config
      .find(() => undefined)
      .then(
        () => true,
        () => false,
      );
  }

  private async startDue(): Promise<number> {
    if (this.held || !this.config.loaded) return RECHECK_INTERVAL_MS;
    await this.planned();
    const room = [...this.kinds].map(([kind, { running }]) => ({
      kind,
      size: RUNS_AT_ONCE - running.size,
      passOver: holdersOfHalf(running),
    }));
    for (const claim of await this.repository.claim(room)) {
      const kind = this.kinds.get(claim.kind);
      if (!kind) continue;
      const run: Promise<void> = this.run(kind, claim).finally(() => {
        kind.running.delete(run);
        this.pump.wake();
      });
      kind.running.set(run, claim.tenantId);
    }
    return RECHECK_INTERVAL_MS;
  }

  /** If it throws, the chore comes due again when its lease ends. */
  private async run(kind: Kind, claim: Claim): Promise<void> {
    const bot = this.config.bot(claim.botId);
    try {
      if (bot && kind.dutiesOf(bot).get(claim.subject)?.fingerprint === claim.fingerprint) {
        await this.runner.run(kind.chore, bot, claim, this.stopping.signal);
      } else {
        // Another replica planned from a different copy of the configuration. They will agree in a moment.
        await this.repository.finish(claim, { restMs: 0 });
        await sleep(RECHECK_INTERVAL_MS);
        this.replanAtMs = 0;
      }
      this.outage.succeeded();
    } catch (error) {
      this.outage.failed(error);
    }
  }
}
