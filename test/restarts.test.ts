import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { range, textsTo } from './support/bots.js';
import { useInstallation } from './support/fixture.js';

const SLOW_HANDLER_MS = 40_000;

const context = useInstallation([['all'], ['all']]);

it('loses and repeats nothing in a rolling restart, with a handler that takes 40 s', async () => {
  const { relevo } = context;
  const handler = await relevo.handler(async ({ text }) => {
    if (text === 'slow') await sleep(SLOW_HANDLER_MS);
    return { replies: [{ text: `echo ${text}` }] };
  });
  const bot = await relevo.addBot('telegram', { routes: [{ http: handler.action }] });
  relevo.simulator.latencyMs = 250;
  await bot.say({ user: 100, text: 'slow' }).accepted;
  await bot.say({ user: 100, text: 'after' }).accepted;
  await expect.poll(() => handler.callsWith('slow').length).toBe(1);

  let rolling = true;
  const users = range(5).map(async (user) => {
    let said = 0;
    // Each answers the bot's last reply, so something is always in flight.
    while (rolling) {
      await bot.say({ user: user + 1, text: `${said++}` }).accepted;
      await expect.poll(() => bot.sentTo(user + 1).length).toBeGreaterThanOrEqual(said);
    }
    return said;
  });
  for (const process of relevo.processes) {
    // A caller that never finishes its request must not hold up the exit.
    const dawdler = connect(process.port, '127.0.0.1').on('error', () => undefined);
    await once(dawdler, 'connect');
    dawdler.write('POST /v1/messages HTTP/1.1\r\n');
    expect(await process.stop()).toBe(0);
    await process.launch().ready();
  }
  rolling = false;

  const counts = await Promise.all(users);
  counts.forEach((said, user) =>
    expect(textsTo(bot, user + 1)).toEqual(range(said).map((index) => `echo ${index}`)),
  );
  await expect.poll(() => textsTo(bot, 100)).toEqual(['echo slow', 'echo after']);
  expect(handler.calls).toHaveLength(2 + counts.reduce((sum, said) => sum + said));
});

it('after a crash, calls the handler again under the same id, and resends and marks the send that was in flight', async () => {
  const { relevo } = context;
  const handler = await relevo.handler(({ text }) =>
    handler.callsWith('stuck').length === 1 && text === 'stuck'
      ? new Promise(() => undefined)
      : { replies: [{ text: `echo ${text}` }] },
  );
  const bot = await relevo.addBot('telegram', { routes: [{ http: handler.action }] });
  const cautious = await relevo.addBot('telegram', { bot: { on_unknown_outcome: 'dead_letter' } });
  for (const each of [bot, cautious]) each.inject({ fault: { kind: 'hang', recorded: true }, chat: 2 });
  const { id } = (await relevo.send(bot, { chat_id: '2', text: 'in flight' })).body;
  await relevo.send(cautious, { chat_id: '2', text: 'in flight' });
  await bot.say({ user: 1, text: 'stuck' }).accepted;
  await expect.poll(() => [handler.calls.length, bot.sentCount, cautious.sentCount]).toEqual([1, 1, 1]);

  await Promise.all(relevo.processes.map((process) => process.kill()));
  await relevo.processes[0].launch().ready();

  await expect.poll(() => textsTo(bot, 1)).toEqual(['echo stuck']);
  expect(handler.calls.map(({ headers }) => headers['webhook-id'])).toEqual(
    range(2).map(() => handler.calls[0].event.id),
  );
  await expect
    .poll(async () => (await relevo.api('GET', `/v1/messages/${id}`)).body)
    .toMatchObject({ status: 'sent', maybe_duplicated: true });
  expect(textsTo(bot, 2)).toEqual(['in flight', 'in flight']);
  expect(await relevo.deadLetters(cautious)).toMatchObject([
    { stage: 'outbound-sender', reason: 'unknown_outcome' },
  ]);
  expect(cautious.sentCount).toBe(1);
});
