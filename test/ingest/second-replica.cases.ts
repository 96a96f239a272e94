import { beforeAll, describe, expect, it } from 'vitest';
import type { TelegramBot } from '../../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, range } from '../support/bots.js';
import { ask, receivedBy } from '../support/exchanges.js';
import { nested, telegramMessage } from '../support/payloads.js';
import type { ServiceProcess } from '../support/service-process.js';
import { until } from '../support/until.js';
import { context, MIB, tenantNamed, user } from './shared.js';

describe('with a second replica that has RELEVO_PUBLIC_URL', () => {
  let second: ServiceProcess;
  beforeAll(async () => {
    const { relevo } = context;
    second = await relevo.launch(['ingest-telegram', 'tenant-config'], {
      RELEVO_PUBLIC_URL: `${relevo.processes[0].url}/`,
    });
    await second.ready();
  });

  const registrationOf = async (bot: TelegramBot) =>
    (await context.relevo.api('GET', `/v1/bots/${bot.name}`)).body.webhook_registration;
  const polledBot = (simulator: object = { webhook: undefined }) =>
    context.relevo.addBot<TelegramBot>('telegram', {
      simulator,
      bot: { mode: 'polling', webhook_secret: undefined },
    });

  it.concurrent('registers a webhook, and again when its secret changes', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot<TelegramBot>('telegram', {
      simulator: { webhook: undefined },
      bot: { webhook_secret: 'first' },
    });
    await until(
      'the webhook is registered',
      async () => (await registrationOf(bot))?.status === 'registered',
    );
    expect(bot.webhook).toEqual({
      url: `${relevo.processes[0].url}/webhooks/telegram/${bot.name}`,
      secret: 'first',
    });
    expect(await ask(bot, { user, text: 'one' })).toBe('echo one');

    await relevo.apply({ bots: [{ ...credentialsOf(bot), tenant: bot.name, webhook_secret: 'second' }] });
    await until('Telegram has the new secret', () => bot.webhook?.secret === 'second');
    expect(await ask(bot, { user, text: 'two' })).toBe('echo two');
  });

  it.concurrent('shows why Telegram refused a registration', async () => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram', {
      bot: { token: '123456:not-a-known-token' },
    });
    await until('the registration has failed', async () => (await registrationOf(bot))?.status === 'failing');
    expect((await registrationOf(bot)).error).toMatch(/401|Unauthorized/);
  });

  it.concurrent('removes a webhook that is in the way of polling', async () => {
    const bot = await polledBot({});
    await until('the webhook is gone', () => !bot.webhook);
    expect(await ask(bot, { user, text: 'polled' })).toBe('echo polled');
  });

  it.concurrent(
    'polls past an update that a webhook would have refused, and keeps it as a dead letter',
    async () => {
      const bot = await polledBot();
      bot.post(telegramMessage(bot, user, { text: 'at the limit', deep: nested(62) }));
      bot.post(telegramMessage(bot, user, { text: 'too deep', deep: nested(200) }));
      bot.post(telegramMessage(bot, user, { text: 'too large', padding: 'x'.repeat(4 * MIB) }));
      bot.say({ user, text: 'next' });
      expect(await receivedBy(bot, user, 2)).toEqual(['echo at the limit', 'echo next']);

      const letters = await context.relevo.deadLetters(bot, 2);
      expect(letters.map(({ detail }) => detail)).toEqual(
        expect.arrayContaining([
          expect.stringContaining('64 levels'),
          expect.stringContaining(`${4 * MIB} bytes`),
        ]),
      );
      expect(await context.relevo.api('POST', `/v1/dead-letters/${letters[0].id}/retry`)).toMatchObject({
        status: 400,
      });
    },
  );

  it('polls from one replica at a time, and from another when that one stops or is killed', async () => {
    const [first] = context.relevo.processes;
    // Whichever replica hears of a bot first leads it. With the first stopped, that is the second.
    const bot = context.relevo.simulate<TelegramBot>('telegram', { webhook: undefined, limits: false });
    await first.stop();
    await context.relevo.apply({
      tenants: [tenantNamed('polled')],
      bots: [{ ...credentialsOf(bot), tenant: 'polled', mode: 'polling', limits: NO_LIMITS }],
    });
    const sayAll = (texts: number[]) =>
      Promise.all(texts.map((text) => bot.say({ user, text: `${text}` }).accepted));
    await sayAll(range(10));
    await first.launch().ready();
    await sayAll(range(10).map((index) => 10 + index));
    await receivedBy(bot, user, 20);
    expect(await first.metric('relevo_events_received_total', 'tenant_id="polled"')).toBe(0);

    await second.stop();
    await sayAll(range(10).map((index) => 20 + index));
    await receivedBy(bot, user, 30);

    // A killed leader frees nothing, so its lease has to run out.
    const third = await context.relevo.launch(['all']);
    await third.ready();
    await first.kill();
    await sayAll(range(10).map((index) => 30 + index));
    expect(await receivedBy(bot, user, 40)).toEqual(range(40).map((index) => `polled: ${index}`));
    expect(bot.refused).toEqual([]);
  });
});
