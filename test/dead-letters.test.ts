import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import type { TelegramBot } from '../apps/simulator/src/index.js';
import { range } from './support/bots.js';
import { QUEUES, withChannel } from './support/clean-slate.js';
import { ask, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { nested, telegramMessage } from './support/payloads.js';
import { useScratchFolder } from './support/scratch-folder.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);
const folder = useScratchFolder();

const user = 15550001;

const api = (method: string, path: string, body?: unknown) =>
  context.relevo.api(method, `/v1/dead-letters${path}`, body);
const list = async (query: string) => (await api('GET', `?${query}`)).body;
const dlq = (...args: string[]) => context.relevo.cli(['dlq', ...args]);
const textsOf = (letters) => letters.map(({ payload }) => payload.text);

/** A bot whose handler has refused each of `texts`, with the status that the text starts with, until `mend`. */
async function brokenBot(...texts: string[]) {
  const { relevo } = context;
  const handler = await relevo.handler(({ text = '' }) => new Respond(Number.parseInt(text), 'out of tea'));
  const routes = [{ http: handler.action, retry: { attempts: 2, initial_delay_ms: 10 } }];
  const bot = await relevo.addBot<TelegramBot>('telegram', { routes });
  for (const text of texts) bot.say({ user, text });
  const letters = await relevo.deadLetters(bot, texts.length);
  const mend = () => (handler.logic = ({ text }) => ({ replies: [{ text }] }));
  return { bot, handler, letters, mend };
}

/** Every reply that was on its way, known to be all because a later message has been answered. */
async function settledReplies(bot: TelegramBot, count: number) {
  await receivedBy(bot, user, count);
  bot.say({ user, text: 'last' });
  await until('the last message is answered', () => bot.sent.at(-1)?.text === 'last');
  return (await receivedBy(bot, user)).slice(0, -1);
}

describe.concurrent('the API', () => {
  it("shows the stage, the reason, each attempt's error and the original payload", async () => {
    const { bot, handler, letters } = await brokenBot('500');
    const {
      attempt: _attempt,
      state: _state,
      state_version: _version,
      vars: _vars,
      ...payload
    } = handler.calls[0].event;
    const error = { reason: 'handler_http_500', detail: expect.stringContaining('out of tea') };
    expect(letters).toMatchObject([
      {
        tenant_id: bot.name,
        stage: 'router',
        ...error,
        attempts: 2,
        errors: [error, error],
        trace_id: payload.trace_id,
      },
    ]);
    expect(letters[0].payload).toEqual(payload);
    expect((await api('GET', `/${letters[0].id}`)).body).toEqual(letters[0]);
  });

  it('filters, pages newest first, and groups by reason', async () => {
    const { bot, letters } = await brokenBot('400 a', '404 b', '400 c', '400 d', '404 e');
    await brokenBot('400 of another tenant');
    const own = `tenant_id=${bot.name}`;

    const first = await list(`${own}&limit=3`);
    const second = await list(`${own}&limit=3&cursor=${first.next_cursor}`);
    expect([textsOf(first.data), textsOf(second.data), second.next_cursor]).toEqual([
      ['404 e', '400 d', '400 c'],
      ['404 b', '400 a'],
      null,
    ]);
    expect(textsOf((await list(`${own}&reason=handler_http_404`)).data)).toEqual(['404 e', '404 b']);
    expect((await list(`${own}&stage=outbound-sender`)).data).toEqual([]);
    const { created_at } = letters[2];
    expect((await list(`${own}&since=${created_at}&until=${created_at}`)).data).toEqual([letters[2]]);
    expect(
      (await list(`${own}&since=0000-01-01T00:00:00Z&until=9999-12-31T23:59:59-23:00`)).data,
    ).toHaveLength(5);

    expect((await api('GET', `/groups?${own}`)).body.data).toMatchObject([
      {
        reason: 'handler_http_400',
        count: 3,
        oldest_at: letters[0].created_at,
        newest_at: letters[3].created_at,
      },
      { reason: 'handler_http_404', count: 2 },
    ]);
    for (const query of ['stage=routr', 'since=yesterday', 'cursor=x', 'tenant=x', 'tenant_id=%00'])
      expect(await list(query)).toMatchObject({ status: 400 });
  });

  it('replays an event under its own id, once however many ask at once', async () => {
    const { bot, handler, letters, mend } = await brokenBot('400');
    mend();
    const answers = await Promise.all(range(8).map(() => api('POST', `/${letters[0].id}/retry`)));
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([
      202,
      ...range(7).map(() => 404),
    ]);
    expect(await settledReplies(bot, 1)).toEqual(['400']);
    expect(handler.callsWith('400').map(({ event }) => event.id)).toEqual(
      range(2).map(() => letters[0].payload.id),
    );
    expect((await list(`bot_id=${bot.name}`)).data).toEqual([]);
  });

  it('makes a new letter of a replay that dies, with a full set of attempts', async () => {
    const { bot, letters, mend } = await brokenBot('500');
    await api('POST', `/${letters[0].id}/retry`);
    const [again] = await context.relevo.deadLetters(bot);
    expect(again).toMatchObject({ attempts: 2, replay: 1, payload: letters[0].payload });
    mend();
    await api('POST', `/${again.id}/retry`);
    expect(await settledReplies(bot, 1)).toEqual(['500']);
  });

  it('replays an edited payload, but not one that is invalid or has changed hands', async () => {
    const { bot, letters, mend } = await brokenBot('400');
    const [{ id, payload }] = letters;
    mend();
    const retryWith = (change: object) => api('POST', `/${id}/retry`, { payload: { ...payload, ...change } });
    for (const change of [{ tenant_id: 'other' }, { bot_id: 'other' }, { id: randomUUID() }, { text: 7 }]) {
      expect(await retryWith(change)).toMatchObject({
        status: 400,
        body: { errors: [{ path: ['payload', ...Object.keys(change)] }] },
      });
    }
    expect((await retryWith({ text: 'edited' })).status).toBe(202);
    expect(await settledReplies(bot, 1)).toEqual(['edited']);
  });

  it('sends a reply that could not be rendered once its buttons are edited', async () => {
    const { relevo } = context;
    const routes = [{ reply: { text: 'Pick', buttons: [[{ label: 'Long', value: 'x'.repeat(65) }]] } }];
    const bot = await relevo.addBot('telegram', { routes });
    bot.say({ user, text: 'hi' });
    const [{ id, stage, reason, payload }] = await relevo.deadLetters(bot);
    expect([stage, reason]).toEqual(['outbound-sender', 'button_value_too_long']);

    payload.content.buttons[0][0].value = 'short';
    await api('POST', `/${id}/retry`, { payload });
    await receivedBy(bot, user);
    expect(bot.sent).toMatchObject([{ text: 'Pick', buttons: [[{ value: 'short' }]] }]);
  });

  it('discards a letter for good', async () => {
    const { bot, letters } = await brokenBot('400 a', '400 b');
    const path = `/${letters[0].id}`;
    expect((await api('DELETE', path)).status).toBe(204);
    for (const answer of [
      await api('GET', path),
      await api('DELETE', path),
      await api('POST', `${path}/retry`),
    ]) {
      expect(answer).toMatchObject({ status: 404, body: { detail: expect.stringContaining('discarded') } });
    }
    expect(textsOf((await list(`bot_id=${bot.name}`)).data)).toEqual(['400 b']);
  });

  it('retries in bulk, in order and once, after a dry run that changes nothing', async () => {
    // More than the service takes in one page.
    const texts = range(210).map((index) => `400 ${index}`);
    const { bot, mend } = await brokenBot(...texts, '404');
    mend();
    const filter = { tenant_id: bot.name, reason: 'handler_http_400' };
    expect((await api('POST', '/retry', { ...filter, dry_run: true })).body).toEqual({
      matched: 210,
      done: 0,
      skipped: [],
      dry_run: true,
    });

    const [one, other] = await Promise.all(range(2).map(() => api('POST', '/retry', filter)));
    expect(one.body.done + other.body.done).toBe(210);
    expect(await settledReplies(bot, 210)).toEqual(texts);
    expect(textsOf((await list(`bot_id=${bot.name}`)).data)).toEqual(['404']);
  });

  it('works in steps, which leave out a letter that came after the first', async () => {
    const { bot } = await brokenBot('400 a', '400 b', '400 c', '400 d');
    const step = async (body: object) =>
      (await api('POST', '/discard', { bot_id: bot.name, limit: 2, ...body })).body;
    const [newest] = (await list(`bot_id=${bot.name}`)).data;
    expect(await step({ ids: [newest.id] })).toMatchObject({ matched: 1, done: 1, next_cursor: null });

    const count = await step({ dry_run: true });
    bot.say({ user, text: '400 late' });
    await context.relevo.deadLetters(bot, 4);
    const first = await step({ cursor: count.next_cursor });
    expect(first).toMatchObject({ matched: 3, done: 2, skipped_count: 0 });
    expect(await step({ cursor: first.next_cursor })).toMatchObject({
      matched: 1,
      done: 1,
      next_cursor: null,
    });
    expect(textsOf((await list(`bot_id=${bot.name}`)).data)).toEqual(['400 late']);
    expect((await step({ cursor: '1' })).detail).toContain('next_cursor');
  });

  it('discards in bulk only what a filter names', async () => {
    const { bot } = await brokenBot('400', '404');
    for (const body of [
      {},
      { dry_run: false },
      { tenant_id: '' },
      { tenant_id: null },
      { tennant_id: bot.name },
    ]) {
      expect((await api('POST', '/discard', body)).status).toBe(400);
    }
    const filter = { bot_id: bot.name, reason: 'handler_http_404' };
    expect((await api('POST', '/discard', { ...filter, dry_run: true })).body).toMatchObject({
      matched: 1,
      done: 0,
    });
    expect((await api('POST', '/discard', filter)).body).toMatchObject({ matched: 1, done: 1 });
    expect(textsOf((await list(`bot_id=${bot.name}`)).data)).toEqual(['400']);
  });
});

describe.concurrent('relevo dlq', () => {
  it('lists, groups and shows letters', async () => {
    const { bot, letters } = await brokenBot('400 \u001b[31m', '404');
    const [listed, grouped, shown] = await Promise.all([
      dlq('list', '--tenant', bot.name, '--since', '1h'),
      dlq('groups', '--bot', bot.name),
      dlq('show', letters[0].id),
    ]);
    expect(listed.stdout).toMatch(
      new RegExp(`^ID.*\n${letters[1].id} .*handler_http_404.*\n${letters[0].id} .*\n$`),
    );
    expect(grouped.stdout).toMatch(new RegExp(`^1 +${bot.name} +router +handler_http_400`, 'm'));
    expect(shown.stdout).toContain('out of tea');
    expect(shown.stdout).toContain('"text": "400 \\u001b[31m"');
  });

  it('retries and discards by id and in bulk', async () => {
    const { bot, letters, mend } = await brokenBot('400 a', '400 b', '404 c', '410 d');
    mend();
    const own = ['--tenant', bot.name];
    const [dryRun, unconfirmed] = await Promise.all([
      dlq('retry', ...own, '--dry-run'),
      dlq('discard', ...own),
    ]);
    expect(dryRun.stdout).toContain('Would retry 4 dead letters');
    expect(unconfirmed).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });

    const outputs = await Promise.all([
      dlq('retry', ...own, '--reason', 'handler_http_400'),
      dlq('discard', ...own, '--reason', 'handler_http_404', '--yes'),
    ]);
    expect(outputs.map(({ stdout }) => stdout)).toEqual([
      'Retried 2 dead letters.\n',
      'Discarded 1 dead letter.\n',
    ]);
    expect(await dlq('retry', letters[2].id, letters[3].id)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(`Skipped ${letters[2].id}.*\nRetried 1 of 2`),
    });
    expect(await settledReplies(bot, 3)).toEqual(['400 a', '400 b', '410 d']);
  });

  it('shows and retries a payload that is nested as deeply as a webhook may be', async () => {
    const { bot, mend } = await brokenBot();
    bot.post(telegramMessage(bot, user, { text: '400', deep: nested(62) }));
    await context.relevo.deadLetters(bot);
    mend();
    const listed = await dlq('list', '--bot', bot.name, '--json');
    expect(listed).toMatchObject({ code: 0, stderr: '' });
    const [{ id, payload }] = JSON.parse(listed.stdout).data;
    const file = folder.write('payload.json', JSON.stringify({ ...payload, text: 'edited' }));
    expect(await dlq('retry', id, '--payload', file)).toMatchObject({ code: 0, stderr: '' });
    expect(await receivedBy(bot, user)).toEqual(['edited']);
  });
});

describe('what is not a message at all', () => {
  const stageOf = (queue: string) =>
    ({
      events: 'router',
      outbound: 'outbound-sender',
      accounts: 'tenant-config',
      audit: 'tenant-config',
      dead: 'dlq-inspector',
    })[queue.split('.')[1]];

  it('becomes a dead letter, from every queue, and blocks nothing', async () => {
    const { relevo } = context;
    const garbage = (queue: string) => [
      Buffer.from(`${queue}\nis not JSON`),
      Buffer.concat([Buffer.from(queue), Buffer.from([0, 0xff, 0xfe])]),
      Buffer.from(JSON.stringify({ queue, version: 2 })),
      Buffer.from(`["${queue}",${'['.repeat(50_000)}${']'.repeat(50_001)}`),
      Buffer.from(
        JSON.stringify({
          version: 1,
          id: randomUUID(),
          replay: 0,
          lane: randomUUID(),
          tenant_id: null,
          body: { queue },
        }),
      ),
    ];
    await withChannel(relevo.urls.amqp, async (channel) => {
      for (const queue of QUEUES) for (const content of garbage(queue)) channel.sendToQueue(queue, content);
      await channel.waitForConfirms();
    });

    const ownerless = async () =>
      (await list('limit=500')).data.filter(({ tenant_id }) => tenant_id === null);
    await until('all of it is kept', async () => (await ownerless()).length === 5 * QUEUES.length);
    const letters = await ownerless();
    for (const queue of QUEUES) {
      expect(letters).toContainEqual(
        expect.objectContaining({
          stage: stageOf(queue),
          reason: 'unreadable',
          payload: `${queue}\nis not JSON`,
        }),
      );
    }
    const bot = await relevo.addBot('telegram');
    expect(await Promise.all(range(20).map((index) => ask(bot, { user: 1 + index, text: 'hi' })))).toEqual(
      range(20).map(() => 'echo hi'),
    );

    expect(await dlq('list', '--reason', 'unreadable')).toMatchObject({ code: 0, stderr: '' });
    const traceless = letters.find(({ reason, trace_id }) => reason === 'unreadable' && !trace_id);
    expect(await relevo.cli(['trace', traceless.id])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('unreadable'),
    });
    const { body } = await api('POST', '/retry', { reason: 'unreadable' });
    expect([body.done, body.skipped.length]).toEqual([0, body.matched]);
  });

  it('does not spoil the sound events that share its batch, nor does one that Postgres refuses', async () => {
    const { bot, letters, mend } = await brokenBot('400');
    const { payload } = letters[0];
    mend();
    const line = (change: object) => {
      const body = { ...payload, id: randomUUID(), ...change };
      return JSON.stringify({
        version: 1,
        id: body.id,
        replay: 0,
        lane: body.conversation_id,
        tenant_id: bot.name,
        body,
      });
    };
    const batch = [
      line({ text: 'before' }),
      '{"cut":',
      line({ tenant_id: 'nul\0' }),
      line({ channel: 'fax' }),
      line({ text: 'after' }),
    ];
    await withChannel(context.relevo.urls.amqp, async (channel) => {
      channel.sendToQueue('relevo.events.0', Buffer.from(batch.join('\n')), {
        contentType: 'application/x-ndjson',
      });
      await channel.waitForConfirms();
    });

    expect(await receivedBy(bot, user, 2)).toEqual(['before', 'after']);
    const reasons = (await context.relevo.deadLetters(bot, 3)).map(({ reason }) => reason);
    expect(new Set(reasons)).toEqual(new Set(['handler_http_400', 'unstorable', 'invalid_payload']));
  });
});
