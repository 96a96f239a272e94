import { expect, it } from 'vitest';
import { textsTo } from './support/bots.js';
import { broadcast } from './support/broadcasts.js';
import { ask, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { ONE_PROCESS } from './support/installation.js';
import { HUMAN } from './support/tickets.js';

const context = useInstallation(ONE_PROCESS);

const [asker, member, patient, reader, objector] = ['11', '12', '13', '14', '15'];
const ENDED = { when: { platform_type: 'subscription_ended' }, reply: { text: 'ended' } };

it('holds tickets, subscription events, reminders and broadcasts, and loses none', async () => {
  const { relevo } = context;
  const bot = await relevo.addBot('telegram', { routes: [HUMAN, ENDED] });
  const owner = { tenant_id: bot.name, bot_id: bot.name };
  const steer = async (verb: string) =>
    relevo.inForce((await relevo.api('POST', `/v1/tenants/${bot.name}/${verb}`)).body.version);
  const held = (stage: string) => relevo.metric('relevo_suspended_jobs', `stage="${stage}"`);
  await ask(bot, { user: asker, text: '/human' });
  const [ticket] = (await relevo.api('GET', '/v1/tickets')).body.data;
  await steer('suspend');

  const subscription = { ...owner, topic: 'paid', user_id: member, expires_in_seconds: 1 };
  const taken = await Promise.all([
    relevo.api('POST', `/v1/tickets/${ticket.id}/replies`, { text: 'agent' }),
    relevo.api('POST', '/v1/subscriptions', subscription),
    relevo.send(bot, { chat_id: patient, text: 'reminder', send_at: new Date().toISOString() }),
  ]);
  expect(taken.filter(({ status }) => status >= 300)).toEqual([]);
  const news = await broadcast(relevo, bot, { chat_ids: [reader, objector] });
  await expect
    .poll(() => relevo.sql('SELECT FROM router.broadcasts WHERE per_second IS NOT NULL'))
    .toHaveLength(1);
  bot.say({ user: objector, text: 'STOP' });
  await expect.poll(() => relevo.sql('SELECT FROM router.mutes')).toHaveLength(1);

  await expect.poll(() => held('router')).toBeGreaterThanOrEqual(3);
  await expect.poll(() => held('outbound-sender')).toBe(1);
  await expect
    .poll(async () => (await relevo.api('GET', `/v1/subscriptions?tenant_id=${bot.name}`)).body.data)
    .toEqual([]);
  expect(await news.show()).toMatchObject({ status: 'running', progress: { sent: 0 } });
  expect(bot.sent).toHaveLength(1);

  await steer('resume');
  expect(await news.finished()).toMatchObject({ progress: { sent: 1, skipped: 1 } });
  expect(await receivedBy(bot, asker, 2)).toEqual(['One moment', 'agent']);
  expect(await receivedBy(bot, member)).toEqual(['ended']);
  expect(await receivedBy(bot, patient)).toEqual(['reminder']);
  expect([textsTo(bot, reader), textsTo(bot, objector)]).toEqual([['news'], []]);
});
