import { describe, it } from 'vitest';
import { range, textsTo } from '../support/bots.js';
import { Respond } from '../support/handler-server.js';
import { json } from '../support/json-server.js';
import { latch } from '../support/latch.js';
import { until } from '../support/until.js';
import { OldWebhook } from './old-webhook.js';
import { context } from './shared.js';
import { dropIn, idsOf, QUICK_RETRY, QUICKLY, textsOf } from './updates.js';

const routes = [{ drop_in: {}, retry: QUICK_RETRY }];
const bodiesAt = ({ requests }: OldWebhook) => requests.map(({ body }) => body);

describe.concurrent("a drop-in bot's webhook", () => {
  it('gets updates as Telegram sends them, and ends polling', async ({ expect }) => {
    const { bot, call, info, pending, say, logRow, waitingPoll } = await dropIn();
    const [hook, { answer }] = await Promise.all([OldWebhook.start(), waitingPoll()]);
    const url = `${hook.url}/${bot.token}`;
    const terms = { max_connections: 5, allowed_updates: ['message'] };
    expect(await call('setWebhook', { url, secret_token: 'hush-hush', ...terms })).toMatchObject({
      ok: true,
    });
    expect((await answer).description).toBe('Conflict: terminated by setWebhook request');
    expect(await call('getUpdates')).toMatchObject({
      status: 409,
      description: expect.stringContaining('while webhook is active'),
    });

    const sent = await say('one', 'two');
    await expect.poll(() => bodiesAt(hook), QUICKLY).toEqual(sent);
    expect(hook.requests[0]).toMatchObject({
      path: `/hook/${bot.token}`,
      headers: { 'content-type': 'application/json', 'x-telegram-bot-api-secret-token': 'hush-hush' },
    });
    await pending(0);
    expect(await info()).toEqual({ url, has_custom_certificate: false, pending_update_count: 0, ...terms });
    expect(JSON.stringify(await logRow())).not.toMatch(/hush-hush|\/hook/);
  });

  it.for([
    [{ url: 'ftp://127.0.0.1/hook' }, 'http or https'],
    [{ url: 'http://127.0.0.2:9/hook' }, 'private address'],
    [{ url: 'http://127.0.0.1:9/hook', secret_token: 'a b' }, 'secret token'],
  ] as const)('is refused for %o', async ([params, words], { expect }) => {
    const { call, info } = await dropIn();
    expect(await call('setWebhook', params)).toMatchObject({
      status: 400,
      description: expect.stringContaining(words),
    });
    expect((await info()).url).toBe('');
  });

  it('gets one update of a chat at a time, and max_connections in all', async ({ expect }) => {
    const { bot, call, pending } = await dropIn();
    const held = latch();
    const hook = await OldWebhook.start(() => held.opened.then(() => undefined));
    await call('setWebhook', { url: hook.url, max_connections: 3 });
    for (const n of range(5)) for (const user of range(6)) bot.say({ user: user + 1, text: `n${n}` });
    await pending(30);
    await until('three are under way', () => hook.running >= 3);
    expect(new Set(bodiesAt(hook).map(({ message }) => message.chat.id)).size).toBe(3);
    held.open();
    await pending(0);
    expect(hook.runningMax).toBe(3);
    for (const user of range(6))
      expect(textsOf(bodiesAt(hook).filter(({ message }) => message.chat.id === user + 1))).toEqual(
        range(5).map((n) => `n${n}`),
      );
  });

  it('is tried again in order, and then leaves a dead letter that can be retried', async ({ expect }) => {
    const { bot, call, info, pending, say } = await dropIn({ routes });
    const hook = await OldWebhook.start(({ message }) =>
      message.text === 'bad' ? new Respond(404) : undefined,
    );
    await call('setWebhook', { url: hook.url });
    await say('bad', 'good');
    const [letter] = await context.relevo.deadLetters(bot);
    expect(letter).toMatchObject({ reason: 'webhook_http_404', attempts: 3, payload: { text: 'bad' } });
    await expect.poll(() => textsOf(bodiesAt(hook)), QUICKLY).toEqual(['bad', 'bad', 'bad', 'good']);
    expect(await info()).toMatchObject({
      last_error_message: 'Wrong response from the webhook: 404 Not Found',
      last_error_date: expect.any(Number),
    });

    hook.logic = () => undefined;
    await context.relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    await expect.poll(() => textsOf(bodiesAt(hook)).slice(4), QUICKLY).toEqual(['bad']);
    await pending(0);
  });

  it('uses no attempt while it is down', async ({ expect }) => {
    const { call, info, pending, say } = await dropIn({ routes: [{ drop_in: {}, retry: { attempts: 1 } }] });
    const hook = await OldWebhook.start();
    await hook.stop();
    await call('setWebhook', { url: hook.url });
    const sent = await say('one', 'two');
    await until('it has failed', async () => (await info()).last_error_message);
    await pending(2);
    await hook.listen();
    await expect.poll(() => bodiesAt(hook), QUICKLY).toEqual(sent);
  });

  it('has the call in its answer carried out, in any encoding', async ({ expect }) => {
    const { bot, call, pending, say } = await dropIn();
    const send = (text: string) => ({ method: 'sendMessage', chat_id: '7', text });
    const form = { 'content-type': 'application/x-www-form-urlencoded' };
    const answers = {
      json: json(200, send('as JSON')),
      ignored: json(200, { method: 'deleteWebhook' }),
      form: new Respond(200, new URLSearchParams(send('as a form')).toString(), form),
    };
    const hook = await OldWebhook.start(({ message }) => answers[message.text]);
    await call('setWebhook', { url: hook.url });
    await say('json', 'ignored', 'form');
    await expect.poll(() => textsTo(bot, 7), QUICKLY).toEqual(['as JSON', 'as a form']);
    await pending(0);
    expect([bot.sentCount, hook.requests.length]).toEqual([2, 3]);
    const feed = async () =>
      (await context.relevo.api('GET', `/v1/messages/feed?tenant_id=${bot.name}`)).body.data;
    await expect.poll(feed, QUICKLY).toMatchObject([{ chat_id: '7' }, { chat_id: '7' }]);
  });

  it('takes over from polling and gives way to it, with the same ids and order', async ({ expect }) => {
    const { call, poll, pending, say } = await dropIn();
    const sent = await say('a', 'b', 'c', 'd', 'e');
    await pending(5);
    await poll({ limit: 2 });
    await poll({ offset: sent[1].update_id, limit: 1 });

    const hook = await OldWebhook.start(({ message }) =>
      message.text === 'c' ? new Respond(500) : undefined,
    );
    await call('setWebhook', { url: hook.url });
    await until('it is stuck', () => hook.requests.length >= 2);
    expect(await call('deleteWebhook')).toMatchObject({ description: 'Webhook was deleted' });
    expect(bodiesAt(hook).slice(0, 2)).toEqual(sent.slice(1, 3));
    expect(await poll()).toEqual(sent.slice(2));
    await poll({ offset: sent[3].update_id });

    const next = await OldWebhook.start();
    await call('setWebhook', { url: next.url });
    await pending(0);
    expect(idsOf(bodiesAt(next))).toEqual(idsOf(sent.slice(3)));
  });

  it('starts afresh with drop_pending_updates', async ({ expect }) => {
    const { call, pending, say } = await dropIn();
    const hook = await OldWebhook.start();
    await say('old');
    await pending(1);
    await call('setWebhook', { url: hook.url, drop_pending_updates: 'True' });
    await say('new');
    await expect.poll(() => textsOf(bodiesAt(hook)), QUICKLY).toEqual(['new']);
  });
});
