import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { intentsOf } from '#channels';
import { Pump } from '#concurrency';
import { deriveId, type DiscordBot, HOUR_MS } from '#contracts';
import { PlatformClient } from '#egress';
import { createLog, OutageLog, postTroubles } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { Deliveries } from './deliveries.js';
import { IdentifyBudget } from './identify-budget.js';
import { shardsHeld } from './metrics.js';
import { ShardLeases, type Survey } from './shard-leases.js';
import { nameOf } from './shard-state.js';
import { type Assignment, type Parting, Shard } from './shard.js';

const ROUND_MS = 500;
const IDLE_REST_MS = HOUR_MS;

/** Every lease runs out while Postgres is away. Afterwards their holders get this long to renew them. */
const GRACE_MS = 2000;

function assignmentsOf(bots: Map<string, DiscordBot>, { shards }: Survey): Assignment[] {
  const recommended = new Map(
    shards.filter(({ shardId }) => shardId === 0).map((row) => [row.setup, row.shardCount]),
  );
  return [...bots].flatMap(([setup, bot]) => {
    const shardCount = bot.shards ?? recommended.get(setup) ?? undefined;
    return Array.from({ length: shardCount ?? 1 }, (_, shardId) => ({ setup, shardId, bot, shardCount }));
  });
}

/** Holds this replica's share of all Gateway bots' shards. */
@Injectable()
export class Gateways implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly outage = new OutageLog(createLog('ingest-discord'), 'leasing Gateway shards');
  private readonly pump = new Pump(() => this.round(), this.outage, ROUND_MS);
  private readonly held = new Map<string, Shard>();
  private readonly parting = new Map<string, Promise<void>>();
  private botsBySetup = new Map<string, DiscordBot>();
  private claimFromMs = 0;

  constructor(
    private readonly config: LiveConfig,
    private readonly platforms: PlatformClient,
    private readonly leases: ShardLeases,
    private readonly budget: IdentifyBudget,
    private readonly deliveries: Deliveries,
  ) {}

  onApplicationBootstrap(): void {
    this.config.onChange(() => this.followConfig());
    this.followConfig();
    this.pump.start();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.pump.stop();
    // First, so that the others count on a larger share by the time that the shards are free.
    const leaving = this.botsBySetup.size > 0 ? this.leases.leave().catch(() => undefined) : undefined;
    for (const shard of this.held.values()) this.part(shard, 'handover');
    await Promise.all([leaving, ...this.parting.values()]);
    await this.deliveries.answered();
  }

  private followConfig(): void {
    const bots = [...this.config.bots]
      .filter((bot) => bot.channel === 'discord')
      .filter((bot) => bot.gateway);
    this.botsBySetup = new Map(bots.map((bot) => [this.setupOf(bot), bot]));
    for (const shard of this.held.values()) {
      const bot = this.botsBySetup.get(shard.setup);
      if (bot) shard.bot = bot;
      else this.part(shard, bots.some(({ id }) => id === shard.bot.id) ? 'reconfigured' : 'removed');
    }
    this.pump.wake();
  }

  private setupOf(bot: DiscordBot): string {
    return deriveId(
      'gateway',
      bot.id,
      bot.token,
      this.platforms.rootOf(bot),
      bot.intents && intentsOf(bot),
      bot.shards,
    );
  }

  private async round(): Promise<number> {
    shardsHeld.report(
      this,
      [...this.held.values()].map(({ bot, status }) => [
        { tenant_id: bot.tenant, bot_id: bot.id, state: status },
        1,
      ]),
    );
    postTroubles(
      this,
      [...this.held.values()]
        .filter(({ status }) => status !== 'connected')
        .map(({ bot, status }) => ({
          kind: 'gateway_down',
          tenant_id: bot.tenant,
          stage: 'ingest',
          bot_id: bot.id,
          reason: status,
        })),
    );
    if (this.botsBySetup.size === 0) return IDLE_REST_MS;
    await Promise.all(
      [...this.held.values()].map(async (shard) => {
        if (!(await this.leases.renew(shard))) this.part(shard, 'handover');
      }),
    );
    const survey = await this.leases.survey([...this.botsBySetup.keys()]);
    if (this.outage.failing) this.claimFromMs = performance.now() + GRACE_MS;
    await this.balance(survey);
    return ROUND_MS;
  }

  private async balance(survey: Survey): Promise<void> {
    const wanted = new Map(assignmentsOf(this.botsBySetup, survey).map((each) => [nameOf(each), each]));
    for (const [name, shard] of this.held) {
      if (!wanted.has(name) || wanted.get(name)?.shardCount !== shard.shardCount)
        this.part(shard, 'handover');
    }
    const share = Math.ceil(wanted.size / survey.replicas);
    const newest = [...this.held.values()].at(-1);
    if (newest && this.held.size > share) this.part(newest, 'handover');
    if (performance.now() < this.claimFromMs) return;

    for (const row of survey.shards) if (row.isHeld) wanted.delete(nameOf(row));
    // The rest wait for the next round, or the leases that are already held would run out meanwhile.
    const untilMs = performance.now() + ROUND_MS;
    for (const [name, assignment] of wanted) {
      if (performance.now() > untilMs) break;
      if (this.held.size < share && !this.held.has(name) && !this.parting.has(name))
        await this.claim(assignment);
    }
  }

  private async claim(assignment: Assignment): Promise<void> {
    const state = await this.leases.claim(assignment);
    // The configuration may have changed meanwhile.
    const bot = this.botsBySetup.get(assignment.setup);
    if (state && bot)
      this.held.set(
        nameOf(assignment),
        new Shard({ ...assignment, bot }, state, this.leases, this.budget, this.deliveries),
      );
  }

  private part(shard: Shard, parting: Parting): void {
    const name = nameOf(shard);
    if (!this.held.delete(name)) return;
    const parted = shard
      .stop(parting)
      .then(() => this.leases.release(shard, parting !== 'handover'))
      // The lease then runs out by itself.
      .catch(() => undefined)
      .finally(() => this.parting.delete(name));
    this.parting.set(name, parted);
  }
}
