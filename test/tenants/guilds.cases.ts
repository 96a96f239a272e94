import { describe, expect, it } from 'vitest';
import type { DiscordBot } from '../../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, textsTo } from '../support/bots.js';
import { counting } from '../support/handled-bot.js';
import { type Logic, Respond } from '../support/handler-server.js';
import { latch } from '../support/latch.js';
import { reached } from '../support/sends.js';
import { until } from '../support/until.js';
import { context, edit, itemsAt, listed, user } from './shared.js';

const [guild, chat, otherGuild, otherChat] = ['1201', '1301', '1202', '1302'];

/** `former` has both guilds, and `next` has none yet. */
async function sharedBot(logic: Logic) {
  const { relevo } = context;
  const bot = relevo.simulate<DiscordBot>('discord', { limits: false });
  bot.addChannel(chat, guild);
  bot.addChannel(otherChat, otherGuild);
  const handler = await relevo.handler(logic);
  const ids = ['owner', 'former', 'next'].map((role) => `${role}-of-${bot.name}`);
  const [owner, former, next] = await relevo
    .apply({
      handlers: [{ id: bot.name, ...handler.action }],
      tenants: ids.map((id) => ({ id, routes: [{ handler: bot.name }] })),
      bots: [
        {
          ...credentialsOf(bot),
          tenant: ids[0],
          limits: NO_LIMITS,
          guilds: { [guild]: ids[1], [otherGuild]: ids[1] },
        },
      ],
    })
    .then(() =>
      Promise.all(ids.map(async (id) => ({ ...(await relevo.keyFor(id, ['read', 'send', 'manage'])), id }))),
    );
  return { bot, handler, owner, former, next, path: `/v1/bots/${bot.name}` };
}

describe('a guild', () => {
  it('is attached and detached by the operator, and shown only to its tenant', async () => {
    const { relevo } = context;
    const { bot, owner, former, next, path } = await sharedBot(counting);
    expect((await next.api('GET', path)).status).toBe(404);
    expect((await relevo.api('PUT', `${path}/guilds/${guild}`, { tenant_id: next.id })).status).toBe(409);
    expect((await relevo.api('PUT', `${path}/guilds/7`, { tenant_id: 'nobody' })).body.detail).toMatch(
      /^tenant_id: there is no/,
    );
    await edit('PUT', `${path}/guilds/1203`, { tenant_id: next.id });

    const { body, headers } = await next.api('GET', path);
    expect(body).toMatchObject({ shared: true, application_id: bot.applicationId });
    expect([body.guilds, headers.get('etag')]).toEqual([{ 1203: next.id }, null]);
    expect(await itemsAt(next.api, '/v1/bots')).toEqual([body]);
    for (const { api, id } of [next, owner]) {
      const refusals = await Promise.all([
        api('PUT', `${path}/guilds/${guild}`, {}),
        api('PUT', `${path}/guilds/${guild}?move=true`, {}),
        api('DELETE', `${path}/guilds/${guild}`),
        api('DELETE', `${path}/guilds/7`),
        api('POST', `${path}/check`),
        api('PUT', path, { ...credentialsOf(bot), tenant: id, limits: { per_second: 1 } }),
      ]);
      expect(refusals.map(({ status }) => status)).toEqual(Array(6).fill(403));
      const seen = JSON.stringify([refusals, await api('GET', path), await api('GET', '/v1/audit')]);
      for (const other of [owner, former, next]) expect(seen.includes(other.id)).toBe(other.id === id);
    }
    expect((await owner.api('DELETE', path)).status).toBe(403);

    for (const id of [guild, otherGuild, '1203']) await edit('DELETE', `${path}/guilds/${id}`);
    expect(await bot.say({ user, guild, chat, text: '/hi' }).accepted).toMatchObject({
      body: { data: { content: expect.stringContaining('not available') } },
    });
  });

  it("is named in no command that the bot's owner sees, and survives either's export", async () => {
    const { relevo } = context;
    const { owner, former, path } = await sharedBot(counting);
    const commands = [
      { name: 'everywhere', description: 'a' },
      { name: 'theirs', description: 'b', guilds: [guild] },
      { name: 'both', description: 'c', guilds: [guild, '77'] },
    ];
    await edit('PUT', path, {
      ...(await relevo.api('GET', path)).body,
      commands,
      fallback_tenant: former.id,
    });

    const own = (await owner.api('GET', '/v1/config')).body;
    expect(own.bots[0].commands).toEqual([commands[0], { ...commands[2], guilds: ['77'] }]);
    const operators = (await relevo.api('GET', `/v1/config?tenant_id=${owner.id}`)).body;
    for (const { body } of [
      await owner.api('POST', '/v1/config', own),
      await relevo.api('POST', '/v1/config', operators),
    ])
      expect(body.changes.map(({ action }) => action)).toEqual(['unchanged', 'unchanged']);
    expect((await relevo.api('GET', path)).body).toMatchObject({ commands, fallback_tenant: former.id });
  });

  it('brings its next tenant nothing, and is out of its former tenant’s reach', async () => {
    const { relevo } = context;
    const slow = latch();
    const { bot, handler, former, next, path } = await sharedBot(async (event) => {
      if (event.text === '/slow') await slow.opened;
      return event.text === '/fail' ? new Respond(400) : counting(event);
    });
    const send = async (api: typeof former.api, text: string) =>
      (await api('POST', '/v1/messages', { bot_id: bot.name, chat_id: chat, text })).body.id;
    for (const text of ['/one', '/fail', '/two', '/slow'])
      await bot.say({ user, guild, chat, text }).accepted;
    await expect.poll(() => textsTo(bot, chat)).toEqual(expect.arrayContaining(['1', '2']));
    await until('the slow event is in the handler', () => handler.callsWith('/slow').length > 0);
    bot.inject({
      fault: { kind: 'refusal', status: 500, body: { code: 0 } },
      when: (text) => text === 'waiting',
      times: 100,
    });
    const waiting = await send(former.api, 'waiting');
    await until('it has been tried', () => bot.refusedCount > 0);

    await edit('PUT', `${path}/guilds/${guild}?move=true`, { tenant_id: next.id });
    const sentBefore = bot.sentCount;
    bot.clearFaults();
    slow.open();
    expect(await reached(relevo, waiting, 'failed')).toMatchObject({ reason: 'chat_not_found' });
    const letters = await listed(former.api, '/v1/dead-letters', 3);
    for (const list of [
      'conversations?',
      'dead-letters?',
      `events?chat_id=${chat}`,
      `messages?chat_id=${chat}`,
    ])
      expect(await itemsAt(next.api, `/v1/${list}`)).toEqual([]);

    // The event is handled this time, so each of the three ends as a send that is refused.
    handler.logic = counting;
    for (const { id } of letters)
      expect((await former.api('POST', `/v1/dead-letters/${id}/retry`)).status).toBe(202);
    const again = await listed(former.api, '/v1/dead-letters?reason=chat_not_found', 3);
    expect(again.map(({ id }) => id).filter((id) => letters.some((letter) => letter.id === id))).toEqual([]);
    await reached(relevo, await send(former.api, 'after'), 'failed');
    const post = {
      bot_id: bot.name,
      method: 'POST',
      path: `/channels/${chat}/messages`,
      params: { content: 'x' },
    };
    await reached(relevo, (await former.api('POST', '/v1/calls', post)).body.id, 'failed', 'calls');
    const ban = { bot_id: bot.name, method: 'PUT', path: `/guilds/${guild}/bans/${user}` };
    expect((await former.api('POST', '/v1/calls', ban)).status).toBe(403);
    expect(bot.sentCount).toBe(sentBefore);

    bot.say({ user, guild, chat, text: '/new' });
    await expect.poll(() => textsTo(bot, chat).slice(sentBefore)).toEqual(['1']);
    expect(handler.callsWith('/new')[0].event.tenant_id).toBe(next.id);
    await reached(relevo, await send(next.api, 'welcome'), 'sent');
  });
});
