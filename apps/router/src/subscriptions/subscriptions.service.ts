import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Bot, type Deed, LIMITS, type Path, type SubscriptionEntry } from '#contracts';
import { Lanes } from '#lanes';
import { Outbox } from '#outbox';
import { type Caller, Refusal } from '#service';
import { LiveConfig } from '#tenancy';
import { type Owner, userKeyOf } from '../identity/user-key.js';
import { causesOf, isRepeat, refuseExcess, refuseReusedKey, standingsAmong } from './admission.js';
import { commitChanges, join, leave } from './changes.js';
import { Entries } from './entries.js';
import type { Subscriber } from './subscriber.js';
import { type ListedRow, SubscriptionsRepository } from './subscriptions.repository.js';

/** The audit log outlives erasure, so it names no user. */
function deedOf({ bot_id }: Owner, entries: SubscriptionEntry[]): Omit<Deed, 'tenant_id'> {
  const [topic, ...otherTopics] = new Set(entries.map((entry) => entry.topic));
  const { expires_at, expires_in_seconds, extend } = (entries.length === 1 ? entries[0] : undefined) ?? {};
  return {
    action: 'subscription.added',
    target: topic !== undefined && otherTopics.length === 0 ? topic : null,
    details: { bot_id, count: entries.length, expires_at, expires_in_seconds, extend },
  };
}

/** Changes that come through the API. Each is in force, and its event on the way, when it returns. */
@Injectable()
export class SubscriptionsService {
  constructor(
    private readonly config: LiveConfig,
    private readonly entries: Entries,
    private readonly subscriptions: SubscriptionsRepository,
    private readonly outbox: Outbox,
    private readonly lanes: Lanes,
  ) {}

  async addOne(caller: Caller, owner: Owner, entry: SubscriptionEntry, key?: string): Promise<ListedRow> {
    const [added] = await this.add(caller, owner, [entry], () => [], key);
    const row =
      added && (await this.subscriptions.find(caller, userKeyOf(owner, added.user.id), entry.topic));
    if (!row) throw new Refusal('conflict', 'the subscription ended as it was made');
    return row;
  }

  async addMany(caller: Caller, owner: Owner, entries: SubscriptionEntry[], key?: string): Promise<void> {
    await this.add(caller, owner, entries, (index) => ['subscriptions', index], key);
  }

  async remove(caller: Caller, owner: Owner, topic: string, userId: string): Promise<void> {
    const { channel } = await this.botOf(owner);
    const filter = { ...owner, topic, user_id: userId };
    const rows = await this.subscriptions.list(caller, filter, undefined, LIMITS.pageSize);
    if (rows.length === 0) return;
    const members = rows.map(({ user_id }) => ({ ...owner, channel, user: { id: user_id } }));
    const origin = { causes: [randomUUID()], depth: 0 };
    const effects = members.map((member) => leave(member, topic, 'removed', origin));
    const deed = { action: 'subscription.removed', target: topic, details: { bot_id: owner.bot_id } };
    await commitChanges(this.outbox, owner.tenant_id, members, effects, { caller, ...deed });
  }

  private async add(
    caller: Caller,
    owner: Owner,
    entries: SubscriptionEntry[],
    pathOf: (index: number) => Path,
    idempotencyKey: string | undefined,
  ): Promise<Subscriber[]> {
    const bot = await this.botOf(owner);
    const origin = { causes: causesOf(owner, entries, idempotencyKey), depth: 0 };
    const read = await this.entries.read(bot, owner.tenant_id, entries, pathOf);
    const wishes = read.map(({ subscriber, entry }) => ({
      userKey: userKeyOf(owner, subscriber.user.id),
      entry,
    }));
    const standings = await this.subscriptions.standingsOf(
      caller,
      wishes.map(({ userKey }) => userKey),
    );
    const wished = standingsAmong(standings, wishes);
    refuseReusedKey(wished, origin.causes);
    const subscribers = read.map(({ subscriber }) => subscriber);
    if (this.lanes.backlog.isFull(owner.tenant_id)) {
      if (isRepeat(wished, origin.causes)) return subscribers;
      throw Refusal.backlogFull(owner.tenant_id);
    }
    refuseExcess(standings, wishes);
    const effects = read.map(({ subscriber, entry }) => join(subscriber, entry, origin));
    await commitChanges(this.outbox, owner.tenant_id, subscribers, effects, {
      caller,
      ...deedOf(owner, entries),
    });
    return subscribers;
  }

  private async botOf({ tenant_id, bot_id }: Owner): Promise<Bot> {
    const bot = await this.config.findBotFor(tenant_id, bot_id);
    if (!bot) throw Refusal.noBot(tenant_id, bot_id);
    return bot;
  }
}
