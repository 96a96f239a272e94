import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { range, textsTo } from './support/bots.js';
import { createDatabase, query, withRedis } from './support/clean-slate.js';
import { useInstallation } from './support/fixture.js';
import { handledBot } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { latch } from './support/latch.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS, () => ({ RELEVO_TENANT_BACKLOG: '5' }));

async function restartWith(env: Record<string, string>) {
  const [process] = context.relevo.processes;
  await process.stop();
  Object.assign(process.env, env);
  await process.launch().ready();
}

it("refuses a tenant's new work while its backlog is full, and no one else's", async () => {
  const { relevo } = context;
  const [full, other] = [
    await relevo.addBot('telegram', { simulator: { retryDelaysMs: [] } }),
    await relevo.addBot('telegram'),
  ];
  full.revokeToken();
  const sendNumber = (index) =>
    relevo.send(full, { chat_id: '1', text: `${index}` }, { 'idempotency-key': `key-${index}` });
  const accepted = [];
  for (const index of range(5)) accepted.push(await sendNumber(index));
  expect(accepted.map(({ status }) => status)).toEqual(range(5).map(() => 202));
  await expect.poll(() => relevo.metric('relevo_backlog_jobs', `tenant_id="${full.name}"`)).toBe(5);

  const refusal = await relevo.send(full, { chat_id: '1', text: 'one too many' });
  expect(refusal).toMatchObject({
    status: 429,
    body: { detail: expect.stringContaining('RELEVO_TENANT_BACKLOG') },
  });
  expect(refusal.headers.get('retry-after')).toBe('2');
  expect(await sendNumber(5)).toMatchObject({ status: 429 });
  const named = { chat_id: '1', text: 'due at once', key: 'one', send_at: new Date().toISOString() };
  expect(await relevo.send(full, named)).toMatchObject({ status: 429 });
  expect(await sendNumber(4)).toMatchObject({ status: 202, body: accepted[4].body });
  const webhookStatus = async () => (await full.say({ user: 2, text: 'hi' }).accepted).status;
  await expect.poll(webhookStatus).toBe(429);
  expect(await other.say({ user: 1, text: 'hi' }).accepted).toMatchObject({ status: 200, attempts: 1 });

  await context.relevo.restoreToken(full);
  await expect.poll(() => textsTo(full, 1)).toEqual(['0', '1', '2', '3', '4']);
  await expect.poll(webhookStatus).toBe(200);
});

it('answers a repeated subscription while the backlog is full', async () => {
  const { relevo } = context;
  const { open, opened } = latch();
  onTestFinished(open);
  const { bot } = await handledBot(relevo, 'telegram', () => opened);
  const subscribe = (user_id: string) =>
    relevo.api(
      'POST',
      '/v1/subscriptions',
      { tenant_id: bot.name, bot_id: bot.name, topic: 'news', user_id },
      { 'idempotency-key': `user-${user_id}` },
    );
  const { status, body } = await subscribe('1');
  expect(body).toMatchObject({ topic: 'news' });
  let user = 1;
  await until('new ones are refused', async () => (await subscribe(`${++user}`)).status === 429);
  expect(await subscribe('1')).toMatchObject({ status, body });
});

it('restores a backup into an empty database and carries on', async () => {
  const { relevo } = context;
  const directory = await mkdtemp(join(tmpdir(), 'relevo-backup-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  const handler = await relevo.handler(({ text, state }) => {
    const count = Number(state.count ?? 0) + 1;
    return text === 'bad' ? new Respond(400) : { replies: [{ text: `${text} #${count}` }], state: { count } };
  });
  const bot = await relevo.addBot('telegram', { routes: [{ http: handler.action }] });
  const first = bot.say({ user: 1, text: 'before' });
  await bot.say({ user: 1, text: 'bad' }).accepted;
  const [letter] = await relevo.deadLetters(bot);
  await expect.poll(() => relevo.metric('relevo_messages_total', `tenant_id="${bot.name}"`)).toBe(1);
  await handler.stop();
  await bot.say({ user: 1, text: 'waiting' }).accepted;
  await expect.poll(() => relevo.metric('relevo_breaker_open', `tenant_id="${bot.name}"`)).toBe(1);

  const file = join(directory, 'my backup.dump');
  expect(await relevo.cli(['backup', file])).toMatchObject({ code: 0 });
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(await readdir(directory)).toEqual(['my backup.dump']);

  const DATABASE_URL = await createDatabase(relevo.urls.database);
  const cutShort = join(directory, 'cut.dump');
  // A newer pg_dump ends the file with a second table of contents, which a restore does not miss.
  const whole = await readFile(file);
  await writeFile(cutShort, whole.subarray(0, Math.floor(whole.length / 2)));
  const refusals = await Promise.all([
    relevo.cli(['backup', file]),
    relevo.cli(['restore', file]),
    relevo.cli(['restore', import.meta.filename], { DATABASE_URL }),
    relevo.cli(['restore', cutShort], { DATABASE_URL }),
  ]);
  expect(refusals).toMatchObject(
    ['never replaces', 'Restore into an empty database', 'is not a file that', 'pg_restore failed'].map(
      (cause) => ({ code: 1, stderr: expect.stringContaining(cause) }),
    ),
  );
  expect(await query(DATABASE_URL, `SELECT FROM pg_namespace WHERE nspname = 'router'`)).toEqual([]);

  expect(await relevo.cli(['restore', file], { DATABASE_URL })).toMatchObject({ code: 0 });
  await withRedis(relevo.urls.redis, (redis) => redis.flushall());
  await restartWith({ DATABASE_URL });
  await handler.listen();
  await bot.repeat(first).accepted;
  await bot.say({ user: 1, text: 'after' }).accepted;
  await expect.poll(() => textsTo(bot, 1)).toEqual(['before #1', 'waiting #2', 'after #3']);
  expect(await relevo.deadLetters(bot)).toEqual([letter]);
});

it('deletes finished work, dedupe keys and dead letters when their time is up, each by its own setting', async () => {
  const { relevo } = context;
  const { DATABASE_URL } = relevo.processes[0].env;
  const count = async (table: string) =>
    (await query(DATABASE_URL!, `SELECT count(*)::int FROM ${table}`))[0].count;
  const finished = () =>
    Promise.all(
      ['router.inbox', 'router.endings', 'outbound_sender.inbox', 'outbound_sender.endings'].map(count),
    );
  const bot = await relevo.addBot('telegram');
  bot.inject({
    fault: { kind: 'refusal', status: 400, body: { ok: false, description: 'Bad Request: chat not found' } },
  });
  await bot.say({ user: 1, text: 'hi' }).accepted;
  await relevo.deadLetters(bot);
  expect(await finished()).not.toContain(0);

  await restartWith({ RELEVO_KEEP_FINISHED: '1s' });
  await expect.poll(finished).toEqual([0, 0, 0, 0]);
  expect(await count('dlq_inspector.dead_letters')).toBeGreaterThan(0);

  await restartWith({ RELEVO_KEEP_DEAD_LETTERS: '1s' });
  await expect.poll(() => count('dlq_inspector.dead_letters')).toBe(0);
  expect(await count('router.conversations')).toBeGreaterThan(0);
});
