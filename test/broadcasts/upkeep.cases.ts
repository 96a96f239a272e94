import { describe, it } from 'vitest';
import { textsTo } from '../support/bots.js';
import { askToBroadcast, broadcast, chatIds, chatsOf } from '../support/broadcasts.js';
import { countOf, eraseUser, exported } from '../support/privacy.js';
import { useScratchFolder } from '../support/scratch-folder.js';
import { until } from '../support/until.js';
import { context, pacedBot } from './shared.js';

const scratch = useScratchFolder();

describe.concurrent('looking after broadcasts', () => {
  it('exports and erases a recipient, and still finishes', async ({ expect }) => {
    const { relevo } = context;
    const bot = await pacedBot(1);
    bot.revokeToken();
    const recipients = chatIds(6).map((chat_id) => ({ chat_id, variables: { pet: `pet of ${chat_id}` } }));
    const sending = await broadcast(relevo, bot, { recipients });
    await until(
      'four are queued',
      async () => (await countOf(relevo, 'outbound_sender.lanes', bot.name)) === 4,
    );

    const { text, tables } = await exported(
      relevo,
      '--tenant',
      bot.name,
      '--bot',
      bot.name,
      '--user',
      '1006',
    );
    expect([tables, text.match(/pet of \d+/g)]).toEqual([['router broadcast_recipients'], ['pet of 1006']]);
    for (const user of ['1001', '1006']) await eraseUser(relevo, { id: bot.name }, bot, user);
    await relevo.register(bot);
    await relevo.restoreToken(bot);
    expect((await sending.finished()).progress).toMatchObject({
      total: 6,
      sent: 4,
      skipped: 2,
      remaining: 0,
    });
    expect(chatsOf(bot).sort()).toEqual(chatIds(4, 1002));
    expect((await sending.recipients()).map(({ chat_id }) => chat_id)).toEqual(chatIds(4, 1002));
  });

  it("is gone after the tenant's history_days, unless it is unfinished", async ({ expect }) => {
    const { relevo } = context;
    const bot = await pacedBot(10);
    const send_at = new Date(Date.now() + 3_600_000).toISOString();
    const ended = await broadcast(relevo, bot, { chat_ids: ['1'] });
    const waiting = await broadcast(relevo, bot, { chat_ids: ['1'], send_at });
    await ended.finished();
    await relevo.sql(
      `UPDATE router.broadcasts SET created_at = created_at - $2::interval, finished_at = finished_at - $2::interval
       WHERE tenant_id = $1`,
      [bot.name, '2 days'],
    );
    await relevo.register(bot, { tenant: { retention: { history_days: 1 } } });
    await until('it has expired', async () => (await relevo.api('GET', ended.path)).status === 404);
    expect((await waiting.show()).status).toBe('scheduled');
  });

  it('refuses the 101st unfinished one, until another has ended', async ({ expect }) => {
    const bot = await pacedBot(1);
    const send_at = new Date(Date.now() + 3_600_000).toISOString();
    const request = { topic: 'news', message: { text: 'news' }, send_at };
    const [first] = await Promise.all(chatIds(100).map(() => broadcast(context.relevo, bot, request)));
    expect(await askToBroadcast(context.relevo, bot, request)).toMatchObject({
      status: 429,
      body: { detail: expect.stringContaining('100 unfinished') },
    });
    await first.steer('cancel');
    await first.finished();
    expect((await askToBroadcast(context.relevo, bot, request)).status).toBe(202);
  });

  it('sends, shows and steers from the command line', async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram');
    const cli = (...args: string[]) => context.relevo.cli(['broadcasts', ...args]);
    const csv = scratch.write(
      'list.csv',
      Buffer.from('ID;Name;Lang\r\n1;José;es\r\n2;Ann;\r\n1;José;es\r\n', 'latin1'),
    );
    const file = scratch.write(
      'message.yaml',
      'message: { text: "Hi {{name}}" }\ntranslations:\n  es: { text: "Hola {{name}}" }',
    );
    const send = ['send', '--tenant', bot.name, '--bot', bot.name, '--csv', csv, '-f', file];

    expect((await cli(...send, '--dry-run')).stdout).toMatch(
      /Hola José\n.*Hi Ann\n.*2 recipients, leaving out 1 duplicate/,
    );
    const id = (await cli(...send, '--name', 'Spring', '--key', 'spring')).stdout.trim();
    await until(
      'it has completed',
      async () => (await context.relevo.api('GET', `/v1/broadcasts/${id}`)).body.finished_at,
    );
    expect([textsTo(bot, 1), textsTo(bot, 2)]).toEqual([['Hola José'], ['Hi Ann']]);

    expect((await cli('list', '--bot', bot.name)).stdout).toMatch(/completed +2\/2 .* Spring/);
    expect((await cli('show', id)).stdout).toContain('2 sent, 0 failed, 0 skipped, 0 remaining');
    expect(await cli('pause', id)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('already completed'),
    });
  });
});

it('takes 100,000 chat ids, as numbers, in one request', async ({ expect }) => {
  const bot = await pacedBot(10);
  const sending = await broadcast(context.relevo, bot, { chat_ids: chatIds(100_000, 5e9).map(Number) });
  await until('it has begun', () => chatsOf(bot).includes('5000000000'));
  await sending.steer('cancel');
  const { progress } = await sending.finished();
  expect(progress).toMatchObject({ total: 100_000, sent: bot.sentCount, remaining: 0 });
});
