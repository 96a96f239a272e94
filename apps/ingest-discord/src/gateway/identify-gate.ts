import { randomUUID } from 'node:crypto';
import { type GatewayInfo, isBudgetSpent } from '#channels';
import { clamp, type DiscordBot } from '#contracts';
import { createLog } from '#telemetry';
import { type IdentifyBudget, type InfoAnswer, nextIdentifyAtMs, noteIdentify } from './identify-budget.js';
import type { Holding, ShardLeases } from './shard-leases.js';

const IN_LINE: InfoAnswer = { kind: 'wait', delayMs: 500 };
const BUDGET_REST_MIN_MS = 2000;
const BUDGET_REST_MAX_MS = 60_000;

const log = createLog('ingest-discord');

/** What one shard must pass to begin a session: its own backoff, its turn, and the application's budget. */
export class IdentifyGate {
  isOutOfIdentifies = false;
  /** Names one attempt: the next must wait for a turn of its own. */
  private taker = randomUUID();
  private bucket: number | undefined;

  constructor(
    private readonly shard: Holding & { readonly bot: DiscordBot },
    private readonly leases: ShardLeases,
    private readonly budget: IdentifyBudget,
  ) {}

  /** Before connecting. `answered` means that it is this shard's turn. */
  async approach(): Promise<InfoAnswer> {
    const { state, bot, shardId } = this.shard;
    const delayMs = nextIdentifyAtMs(state) - Date.now();
    if (delayMs > 0) return { kind: 'wait', delayMs };
    this.taker = randomUUID();
    // Shards that wait in line ask Postgres, and not Discord.
    if (this.bucket !== undefined && !(await this.takeTurn())) return IN_LINE;

    const answer = await this.budget.ask(bot);
    if (answer.kind !== 'answered') return answer;
    if (isBudgetSpent(answer.info)) return this.awaitBudget(answer.info);
    this.isOutOfIdentifies = false;
    this.bucket = shardId % answer.info.session_start_limit.max_concurrency;
    return (await this.takeTurn()) ? answer : IN_LINE;
  }

  /** Once connected, since the 5 s count from the identify. It is saved first, so that a crash does not forget it. */
  async pass(): Promise<boolean> {
    noteIdentify(this.shard.state, Date.now());
    return (await this.leases.renew(this.shard)) && this.takeTurn();
  }

  private takeTurn(): Promise<boolean> {
    return this.budget.takeTurn(this.shard.bot, this.bucket ?? 0, this.taker);
  }

  private awaitBudget({ session_start_limit: { remaining, reset_after } }: GatewayInfo): InfoAnswer {
    const { tenant: tenant_id, id: bot_id } = this.shard.bot;
    if (!this.isOutOfIdentifies)
      log.error('the Gateway waits, to keep its last identifies', {
        tenant_id,
        bot_id,
        remaining,
        reset_after_ms: reset_after,
      });
    this.isOutOfIdentifies = true;
    this.bucket = undefined;
    return { kind: 'wait', delayMs: clamp(reset_after, BUDGET_REST_MIN_MS, BUDGET_REST_MAX_MS) };
  }
}
