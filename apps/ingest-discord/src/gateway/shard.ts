import { type GatewayEnding, type GatewayInfo, intentsOf, INVALID_TOKEN } from '#channels';
import { Pump } from '#concurrency';
import { type Cause, type DiscordBot, HOUR_MS } from '#contracts';
import { createLog, type LogFields, OutageLog } from '#telemetry';
import type { Connection } from './connection.js';
import type { Deliveries } from './deliveries.js';
import type { IdentifyBudget, InfoAnswer } from './identify-budget.js';
import { IdentifyGate } from './identify-gate.js';
import { gaps } from './metrics.js';
import { SessionStream } from './session-stream.js';
import type { Holding, ShardLeases } from './shard-leases.js';
import type { ShardState } from './shard-state.js';
import { StallWatch } from './stall-watch.js';

const HALT_MS = HOUR_MS;
const RETRY_DELAY_MS = 5000;
const FULL_REST_MS = 250;
const RECONNECT_FIRST_MS = 200;
const RECONNECT_MAX_MS = 10_000;
/** A connection that lasted this long was no failure. */
const STEADY_MS = 15_000;
/** After this many, the session's own address is taken for gone, and every other resume is tried at the common one. */
const UNANSWERED_RESUMES_MAX = 3;

const log = createLog('ingest-discord');

export interface Assignment {
  setup: string;
  shardId: number;
  bot: DiscordBot;
  /** Undefined until shard 0 has asked Discord. */
  shardCount: number | undefined;
}

/** Why a shard stops. It lives on elsewhere after a `handover`, and its session ends with either of the others. */
export type Parting = 'handover' | 'reconfigured' | 'removed';

/** Keeps one shard connected while this replica holds it. Each step returns how long to rest. */
export class Shard implements Holding {
  readonly setup: string;
  readonly shardId: number;
  readonly shardCount: number | undefined;
  bot: DiscordBot;
  private readonly stream: SessionStream;
  private readonly gate: IdentifyGate;
  private readonly pump: Pump;
  private readonly stopped = new AbortController();
  private connection: Connection | undefined;
  private isEstablished = false;
  private isContentRefused = false;
  private shortConnections = 0;
  private unanswered = 0;

  constructor(
    assignment: Assignment,
    readonly state: ShardState,
    private readonly leases: ShardLeases,
    private readonly budget: IdentifyBudget,
    deliveries: Deliveries,
  ) {
    ({ setup: this.setup, shardId: this.shardId, shardCount: this.shardCount, bot: this.bot } = assignment);
    this.stream = new SessionStream(this, deliveries, () => void leases.renew(this).catch(() => undefined));
    this.gate = new IdentifyGate(this, leases, budget);
    const outage = new OutageLog(log, `connecting ${this.bot.id} to the Gateway`);
    // The log of the replica that halted it may be gone.
    if (state.halt && state.halt.untilMs > Date.now()) this.logHalt(state.halt);
    this.pump = new Pump(() => this.step(), outage, RETRY_DELAY_MS);
    this.pump.start();
  }

  get status(): string {
    if (this.state.halt) return 'halted';
    if (this.gate.isOutOfIdentifies) return 'out_of_identifies';
    if (this.stream.isStalled) return 'stalled';
    return this.isEstablished ? 'connected' : 'connecting';
  }

  async stop(parting: Parting): Promise<void> {
    this.stopped.abort(parting);
    this.connection?.end({ next: 'resume', detail: parting });
    await this.pump.stop();
    await this.stream.stop();
    if (parting === 'reconfigured') this.loseSession('the configuration changed');
    if (parting !== 'handover') this.state.session = this.state.halt = undefined;
  }

  private get fields(): LogFields {
    return { tenant_id: this.bot.tenant, bot_id: this.bot.id, shard: this.shardId };
  }

  private async step(): Promise<number> {
    const { state, shardCount, stream } = this;
    if (state.halt && state.halt.untilMs > Date.now()) return state.halt.untilMs - Date.now();
    state.halt = undefined;
    if (stream.isFull) return FULL_REST_MS;
    if (shardCount === undefined)
      return this.follow(await this.budget.ask(this.bot), (info) => this.adoptShardCount(info));
    if (stream.resumePoint?.shardCount !== shardCount) this.loseSession('the number of shards changed');

    const session = stream.resumePoint;
    const connectToCommonUrl = ({ url }: GatewayInfo): Promise<number> => this.connect(url, shardCount);
    if (!session) return this.follow(await this.gate.approach(), connectToCommonUrl);
    // After a freeze, another replica may have this session. Without Postgres, none can have taken it.
    if (!(await this.leases.renew(this).catch(() => true))) return RETRY_DELAY_MS;
    return this.unanswered < UNANSWERED_RESUMES_MAX || this.unanswered % 2 === 0
      ? this.connect(session.resumeUrl, shardCount)
      : this.follow(await this.budget.ask(this.bot), connectToCommonUrl);
  }

  private follow(
    answer: InfoAnswer,
    proceed: (info: GatewayInfo) => number | Promise<number>,
  ): number | Promise<number> {
    if (answer.kind === 'unauthorized') return this.halt(INVALID_TOKEN);
    return answer.kind === 'wait' ? answer.delayMs : proceed(answer.info);
  }

  /** Every replica then starts its shards again, with the new count. */
  private async adoptShardCount({ shards }: GatewayInfo): Promise<number> {
    await this.leases.setShardCount(this.setup, shards);
    return RETRY_DELAY_MS;
  }

  private async connect(url: string, shardCount: number): Promise<number> {
    // Loaded late: an installation without a Gateway bot does not pay for the library.
    const { Connection } = await import('./connection.js');
    if (this.stopped.signal.aborted) return 0;
    const { stream, shardId, bot } = this;
    const startedAtMs = performance.now();
    const stalls = new StallWatch();
    const onEstablished = (how: string): void => {
      [this.isEstablished, this.unanswered] = [true, 0];
      log.info(`the Gateway ${how}`, this.fields);
    };
    const connection = (this.connection = new Connection({
      url,
      token: bot.token,
      intents: intentsOf(bot, this.isContentRefused),
      shardId,
      shardCount,
      resumePoint: () => stream.resumePoint,
      mayIdentify: () => this.gate.pass(),
      onReady(ready) {
        if (stream.begin(ready, shardCount)) onEstablished('began a session');
        else connection.end({ next: 'identify', detail: 'READY names no session that could be resumed' });
      },
      onDispatch: (dispatch) => {
        if (dispatch.name === 'RESUMED') onEstablished('resumed');
        stream.take(dispatch, !this.isEstablished || stalls.hasJustWoken());
        if (stream.isFull) connection.end({ next: 'resume', detail: 'too many events wait to be stored' });
      },
    }));
    this.unanswered += 1;
    const ending = await connection
      .run(() => this.stopped.signal.reason === 'removed')
      .finally(() => stalls.stop());
    this.isEstablished = false;
    this.shortConnections = performance.now() - startedAtMs < STEADY_MS ? this.shortConnections + 1 : 0;
    return this.stopped.signal.aborted ? 0 : this.recover(ending, shardCount);
  }

  private async recover(ending: GatewayEnding, shardCount: number): Promise<number> {
    if (ending.next !== 'resume') this.loseSession(ending.detail);
    if (ending.next !== 'halt') {
      log.warn('the Gateway disconnected', { ...this.fields, error: ending.detail });
      return (
        Math.min(RECONNECT_FIRST_MS * 2 ** this.shortConnections, RECONNECT_MAX_MS) * (1 - Math.random() / 2)
      );
    }
    if (ending.reason === 'disallowed_intents' && !this.bot.intents && !this.isContentRefused) {
      this.isContentRefused = true;
      log.warn(
        'going on without the message_content intent, which Discord refuses: most guild messages will have no text',
        this.fields,
      );
      return 0;
    }
    if (ending.reason !== 'sharding_required' || this.bot.shards) return this.halt(ending);
    return this.follow(await this.budget.askAfresh(this.bot), (info) =>
      info.shards > shardCount ? this.adoptShardCount(info) : this.halt(ending),
    );
  }

  private loseSession(error: string): void {
    if (!this.stream.resumePoint) return;
    this.stream.forget();
    gaps.inc({ tenant_id: this.bot.tenant, bot_id: this.bot.id });
    log.warn('a Gateway session cannot be resumed, so events may be missed', { ...this.fields, error });
  }

  private halt({ reason, detail }: Cause): number {
    this.state.halt = { reason, detail, untilMs: Date.now() + HALT_MS };
    this.logHalt({ reason, detail });
    return HALT_MS;
  }

  private logHalt({ reason, detail }: Cause): void {
    log.error('the Gateway has halted for an hour, or until the bot is changed', {
      ...this.fields,
      reason,
      error: detail,
    });
  }
}
