import { type Dispatch, readReady, receiveDispatch } from '#channels';
import type { DiscordBot } from '#contracts';
import { strayIfOverLimits } from '#ingest';
import { createLog, OutageLog } from '#telemetry';
import type { Deliveries, Delivery } from './deliveries.js';
import { Feed } from './feed.js';
import { dropped } from './metrics.js';
import type { Session, ShardState } from './shard-state.js';

const READY_SEQUENCE = 1;

const log = createLog('ingest-discord');

interface Item extends Delivery {
  bytes: number;
  /** Where the shard stands once this item is stored. */
  session: Session | undefined;
}

/** Carries a shard's dispatches to storage across its connections. The state's session follows what is stored. */
export class SessionStream {
  private readonly feed: Feed<Item>;
  private readonly outage: OutageLog;
  /** As far as Discord has sent. */
  private received: Session | undefined;

  constructor(
    private readonly shard: { readonly bot: DiscordBot; readonly state: ShardState },
    deliveries: Deliveries,
    onNewSession: () => void,
  ) {
    this.received = shard.state.session;
    this.outage = new OutageLog(log, `storing the Gateway's events for ${shard.bot.id}`);
    this.feed = new Feed(async (batch, mustPass) => {
      await deliveries.store(shard.bot, batch, mustPass);
      const previous = shard.state.session;
      shard.state.session = batch.at(-1)?.session;
      if (shard.state.session?.id !== previous?.id) onNewSession();
    }, this.outage);
  }

  get isFull(): boolean {
    return this.feed.isFull;
  }

  get isStalled(): boolean {
    return this.outage.failing;
  }

  /** Never past what is stored, so that Discord keeps the rest for whoever holds the shard next. */
  get resumePoint(): Session | undefined {
    const { session: stored } = this.shard.state;
    if (!this.received) return undefined;
    return stored?.id === this.received.id ? stored : { ...this.received, sequence: READY_SEQUENCE };
  }

  /** Returns false if READY does not describe a session. */
  begin(ready: unknown, shardCount: number): boolean {
    const session = readReady(ready);
    this.advance(session && { ...session, shardCount, sequence: READY_SEQUENCE });
    return session !== undefined;
  }

  forget(): void {
    this.advance(undefined);
  }

  take(dispatch: Dispatch, isReplay: boolean): void {
    const { received } = this;
    // A resume repeats what is still waiting here.
    if (!received || !(dispatch.sequence > received.sequence)) return;
    const { bot } = this.shard;
    const session = { ...received, sequence: dispatch.sequence };
    const context = { sessionId: session.id, userId: session.userId, isReplay, nowMs: Date.now() };
    const reception = receiveDispatch(bot, dispatch, context);
    if (reception === 'no_tenant') dropped.inc({ tenant_id: bot.tenant, reason: reception });
    if (typeof reception === 'string') return this.advance(session);
    const json = JSON.stringify(dispatch.data ?? null);
    this.advance(session, strayIfOverLimits(json) ?? reception, json.length);
  }

  stop(): Promise<void> {
    return this.feed.stop();
  }

  private advance(session: Session | undefined, reception?: Delivery['reception'], bytes = 0): void {
    this.received = session;
    this.feed.push({ session, reception, bytes });
  }
}
