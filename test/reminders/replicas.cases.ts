import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { chatLaneOf, type Shipment, shipMessage, shipNote } from '#contracts';
import { range, textsTo } from '../support/bots.js';
import { withChannel } from '../support/clean-slate.js';
import { receivedBy } from '../support/exchanges.js';
import { countOf } from '../support/privacy.js';
import { chat_id, type Context, HOUR_MS, inMs, verbsOf } from './shared.js';

const replyOf = ({ name }, text: string, terms: object) =>
  shipMessage({
    version: 1,
    id: randomUUID(),
    tenant_id: name,
    bot_id: name,
    channel: 'telegram',
    to: { chat_id },
    content: { text },
    created_at: inMs(0),
    ...terms,
  });

function cancelOf({ name }, key: string) {
  const owner = { tenant_id: name, bot_id: name };
  return shipNote(
    { version: 1, id: randomUUID(), ...owner, note: 'cancel', names: [key] },
    chatLaneOf({ ...owner, to: { chat_id } }),
  );
}

export function replicating(context: Context) {
  const { send, show, becomes, list } = verbsOf(context);
  /** As the router does, in one message. */
  const publish = (...shipments: Shipment[]) =>
    withChannel(context.relevo.urls.amqp, async (channel) => {
      const lines = shipments.map(({ parcel }) => JSON.stringify(parcel)).join('\n');
      channel.publish('relevo.outbound', 'shard.0', Buffer.from(lines), {
        contentType: 'application/x-ndjson',
      });
      await channel.checkExchange('relevo.outbound');
    });

  let replica;
  beforeAll(async () => {
    replica = await context.relevo.launch(['outbound-sender']);
    await replica.ready();
  });
  afterAll(() => replica.stop());

  it('sends one of many that race for a key, and each of the others once', async () => {
    const bot = await context.relevo.addBot('telegram');
    const send_at = inMs(8000);
    await Promise.all(range(20).map(() => send(bot, { text: 'keyed', key: 'visit', send_at })));
    await Promise.all(range(6).map((index) => send(bot, { chat_id: `${index + 1}`, send_at })));
    await expect.poll(() => bot.sent.length).toBe(7);
    expect((await list(bot)).data.filter(({ reason }) => reason === 'replaced')).toHaveLength(19);
    for (const index of range(6)) expect(textsTo(bot, index + 1)).toEqual(['hi']);
  });

  it('does not let a repeat of a cancel undo what was scheduled after it, nor a repeat revive what it cancelled', async () => {
    const bot = await context.relevo.addBot('telegram');
    const terms = { key: 'cart', send_at: inMs(HOUR_MS) };
    const [old, fresh] = [replyOf(bot, 'old', terms), replyOf(bot, 'fresh', terms)];
    const cancel = cancelOf(bot, 'cart');
    await publish(old, cancel, fresh);
    await publish(old, cancel, fresh, old, cancel, replyOf(bot, 'last', {}));
    expect(await receivedBy(bot, chat_id)).toEqual(['last']);
    expect(await becomes(old.parcel.id, 'cancelled')).toMatchObject({ reason: 'cancelled' });
    expect(await show(fresh.parcel.id)).toMatchObject({ status: 'scheduled' });
  });

  it("takes one chat's many reminders and cancels in a few commits, and in their order", async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const keyed = (key: string, text: string) => replyOf(bot, text, { key, send_at: inMs(HOUR_MS) });
    const rounds = range(40).flatMap(() => [keyed('cart', 'a'), keyed('cart', 'b'), cancelOf(bot, 'cart')]);
    const nudges = range(40).map(() => keyed('nudge', 'later'));
    const send_at = inMs(0);
    const due = range(20).map((index) => replyOf(bot, `${index}`, { send_at }));
    const named = replyOf(bot, 'cancelled by its id', { send_at: inMs(HOUR_MS) });
    await publish(...rounds, ...nudges, named, cancelOf(bot, named.parcel.id), ...due);
    expect(await receivedBy(bot, chat_id, 20)).toEqual(range(20).map(String));

    const ended = (reason: string) =>
      countOf(relevo, 'outbound_sender.endings', bot.name, `ending::json ->> 'reason' = '${reason}'`);
    await expect.poll(() => ended('replaced')).toBe(40 + 39);
    await expect.poll(() => ended('cancelled')).toBe(40 + 1);
    expect(await show(nudges[39].parcel.id)).toMatchObject({ status: 'scheduled' });
    const [{ commits }] = await relevo.sql(
      'SELECT count(DISTINCT xmin::text)::int AS commits FROM outbound_sender.reminders WHERE tenant_id = $1',
      [bot.name],
    );
    expect(commits).toBeLessThan(10);
  });

  it('expires a crowd that waits in many chats, and leaves what has no expiry', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', { tenant: { suspended: true } });
    const terms = { send_at: inMs(500), expires_at: inMs(2500) };
    const crowd = range(600).map((index) =>
      replyOf(bot, 'stale', { ...terms, to: { chat_id: `${index % 60}` } }),
    );
    await publish(...crowd, replyOf(bot, 'lasting', { send_at: terms.send_at, to: { chat_id: '1' } }));
    const count = (table: string, condition?: string) =>
      countOf(relevo, `outbound_sender.${table}`, bot.name, condition);
    await expect.poll(() => count('endings', `ending::json ->> 'status' = 'expired'`)).toBe(600);
    expect([await count('lanes'), await count('schedule')]).toEqual([1, 0]);
  });
}
