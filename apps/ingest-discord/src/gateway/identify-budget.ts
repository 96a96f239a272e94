import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { discordRequest, type GatewayInfo, gatewayInfoSchema, readDiscordThrottle } from '#channels';
import { clamp, deriveId, type DiscordBot, HOUR_MS } from '#contracts';
import { Database, statement } from '#database';
import { PlatformClient } from '#egress';
import { SCHEMA } from './migration.js';
import type { ShardState } from './shard-state.js';

/** Discord's 5 s, and a margin for the way there. */
const TURN = `interval '5500 ms'`;

const BACKOFF_FIRST_MS = 5000;
const BACKOFF_MAX_MS = 15 * 60_000;
const STREAK_ENDS_MS = 2 * BACKOFF_MAX_MS;

const INFO_FRESH_MS = 2000;
const INFO_TIMEOUT_MS = 5000;
const INFO_WAIT_MAX_MS = HOUR_MS;

const TAKE_TURN = statement<object>(`
  INSERT INTO ${SCHEMA}.gateway_identifies AS turn VALUES ($1, $2, $3, now() + ${TURN})
  ON CONFLICT (application_id, bucket) DO UPDATE SET taker = $3, next_at = excluded.next_at
  WHERE turn.next_at <= now() OR turn.taker = $3
  RETURNING 1`);

export type InfoAnswer =
  { kind: 'answered'; info: GatewayInfo } | { kind: 'unauthorized' } | { kind: 'wait'; delayMs: number };

/** The wait doubles with each identify of a streak, so a shard that can never keep a session spends 100 a day. */
export function nextIdentifyAtMs({ identified }: ShardState): number {
  if (!identified) return 0;
  return identified.atMs + Math.min(BACKOFF_FIRST_MS * 2 ** (identified.streak - 1), BACKOFF_MAX_MS);
}

export function noteIdentify(state: ShardState, atMs: number): void {
  const { identified } = state;
  const streak = identified && atMs - identified.atMs < STREAK_ENDS_MS ? identified.streak + 1 : 1;
  state.identified = { atMs, streak };
}

/** What Discord allows an application in new sessions, shared between all its shards on all replicas. */
@Injectable()
export class IdentifyBudget {
  private readonly answers = new LRUCache<string, Promise<InfoAnswer>>({ max: 1000, ttl: INFO_FRESH_MS });

  constructor(
    private readonly database: Database,
    private readonly platforms: PlatformClient,
  ) {}

  /** Shards that start together share one request. */
  ask(bot: DiscordBot): Promise<InfoAnswer> {
    const key = deriveId(bot.token, bot.api_root);
    const answer = this.answers.get(key) ?? this.askAfresh(bot);
    this.answers.set(key, answer, { noUpdateTTL: true });
    return answer;
  }

  /** A taker may take its own turn again, which starts the 5 s anew, unless another has taken one since. */
  async takeTurn(bot: DiscordBot, bucket: number, taker: string): Promise<boolean> {
    return (await this.database.run(TAKE_TURN, [bot.application_id, bucket, taker])).length > 0;
  }

  async askAfresh(bot: DiscordBot): Promise<InfoAnswer> {
    const response = await this.platforms.call(bot, discordRequest(bot, 'GET', '/gateway/bot'), {
      signal: AbortSignal.timeout(INFO_TIMEOUT_MS),
    });
    if (response.kind !== 'answered') throw new Error(`GET /gateway/bot: ${response.detail}`);
    const { status, body } = response;
    if (status === 401) return { kind: 'unauthorized' };
    if (status === 429) {
      const { delayMs } = readDiscordThrottle(response, 0);
      return { kind: 'wait', delayMs: clamp(delayMs, INFO_FRESH_MS, INFO_WAIT_MAX_MS) };
    }
    const { data: info } = gatewayInfoSchema.safeParse(body);
    if (!info) throw new Error(`GET /gateway/bot: the answer, a ${status}, does not describe a Gateway`);
    return { kind: 'answered', info };
  }
}
