import { beforeAll, expect, it } from 'vitest';
import { withChannel } from '../support/clean-slate.js';
import { ask } from '../support/exchanges.js';
import { until } from '../support/until.js';
import { pythonWith } from './python.js';
import { applyExample, type Context, startProgram } from './run.js';

const CHESS = { tenant: 'chess', guild: '1200000000000000001', role: '1300000000000000001' };
const CHOIR = { tenant: 'choir', guild: '1200000000000000002', role: '1300000000000000002' };
const user = '1400000000000000001';

export function clubsCases(context: Context) {
  let python: string;
  // A first run downloads it.
  beforeAll(async () => void (python = await pythonWith('pika')), 600_000);

  it("the clubs' Python worker grants each guild's role while it is paid for", async (test) => {
    const { relevo } = context;
    const bot = relevo.simulate('discord', { name: 'clubs-discord' });
    for (const { guild } of [CHESS, CHOIR]) bot.addGuild(guild);
    await withChannel(relevo.urls.amqp, (channel) => channel.deleteQueue('relevo.shared.roles'));
    const worker = startProgram(test, [python, 'examples/discord-clubs/worker.py'], {
      AMQP_URL: relevo.urls.amqp,
    });
    await until('the worker waits for its queue', () => worker.complaints().includes('NOT_FOUND'));
    await applyExample(relevo, 'discord-clubs/relevo.yaml', {
      DISCORD_APPLICATION_ID: bot.applicationId,
      DISCORD_PUBLIC_KEY: bot.publicKey,
      DISCORD_TOKEN: bot.token,
    });

    const membership = ({ guild }) => ask(bot, { user, guild, text: '/membership' });
    const pay = async ({ tenant, guild }, expires_in_seconds) => {
      const { api } = await relevo.keyFor(tenant);
      const body = {
        bot_id: bot.name,
        topic: 'member',
        guild_id: guild,
        user_id: user,
        expires_in_seconds,
        extend: true,
      };
      expect((await api('POST', '/v1/subscriptions', body, { 'idempotency-key': 'payment-1' })).status).toBe(
        200,
      );
    };
    const roleChanges = ({ guild }) =>
      bot.actions.filter(({ name, params }) => name.endsWith('Role') && params.guild === guild);
    const change = (name, { guild, role }) => ({ name, params: { guild, user, role } });

    expect(await membership(CHESS)).toBe(`Join Chess Night at https://chess.example/join?user=${user}`);
    await pay(CHESS, 2_592_000);
    await until('the role is granted', () => roleChanges(CHESS).length);
    expect(await membership(CHESS)).toBe('You are a member of Chess Night.');
    expect(await membership(CHOIR)).toContain('Join The Choir');

    await pay(CHOIR, 1);
    await until('the role is taken away', () => roleChanges(CHOIR).length === 2);
    expect(roleChanges(CHOIR)).toMatchObject([change('addRole', CHOIR), change('removeRole', CHOIR)]);
    // The second is for /membership.
    await test.expect
      .poll(() => roleChanges(CHESS))
      .toMatchObject([change('addRole', CHESS), change('addRole', CHESS)]);
    expect(await membership(CHOIR)).toContain('Join The Choir');
  });
}
