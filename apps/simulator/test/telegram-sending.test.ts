import { describe, expect, it } from 'vitest';
import { call, startSimulator, statusesOf, telegramApi, times } from './support.js';

async function setUp(options = {}) {
  const { sim, advance } = await startSimulator();
  const bot = sim.telegram.addBot(options);
  const api = telegramApi(sim, bot);
  return { sim, advance, bot, api, send: (chat_id) => api('sendMessage', { chat_id, text: 'hi' }) };
}

const keyboard = (...row) => ({ reply_markup: { inline_keyboard: [row] } });

describe('sendMessage', () => {
  it('records the text, the buttons and the topic', async () => {
    const { bot, api } = await setUp();
    const buttons = keyboard(
      { text: 'Yes', callback_data: 'y' },
      { text: 'Docs', url: 'https://example.test' },
    );
    const body = { chat_id: -5, message_thread_id: 7, text: 'Sure?', ...buttons };

    expect((await api('SENDMESSAGE', body)).body.result).toMatchObject({ message_id: 1, chat: { id: -5 } });
    expect(bot.sentTo(-5)).toEqual([
      {
        sequence: 1,
        channel: 'telegram',
        chat: '-5',
        thread: '7',
        text: 'Sure?',
        buttons: [
          [
            { label: 'Yes', value: 'y' },
            { label: 'Docs', url: 'https://example.test' },
          ],
        ],
        via: 'message',
        messageId: '1',
        arrivedAtMs: 1000,
        body,
      },
    ]);
  });

  it('reads parameters from the query and from a form', async () => {
    const { bot, api } = await setUp();
    const { reply_markup } = keyboard({ text: 'A', callback_data: 'a' });
    const form = new URLSearchParams({ text: 'año', reply_markup: JSON.stringify(reply_markup) });
    await api('sendMessage?chat_id=9', form.toString(), {
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
    });
    expect(bot.sent).toMatchObject([{ chat: '9', text: 'año', buttons: [[{ value: 'a' }]] }]);
  });

  it('counts code points, and cuts a long row of buttons in silence', async () => {
    const { bot, api } = await setUp();
    const row = times(13, { text: 'A', callback_data: 'é'.repeat(32) });
    await api('sendMessage', { chat_id: 1, text: '😀'.repeat(4096), ...keyboard(...row) });
    expect(bot.sent[0].buttons[0]).toHaveLength(12);
  });

  it.each([
    ['chat_id is empty', { chat_id: undefined }],
    ['message text is empty', { text: '' }],
    ['text must be non-empty', { text: ' \n' }],
    ['message is too long', { text: 'a'.repeat(4097) }],
    ['must be encoded in UTF-8', { text: '\ud83d' }],
    ['unsupported parse_mode', { parse_mode: 'rtf' }],
    ['message thread not found', { message_thread_id: 1 }],
    ['BUTTON_DATA_INVALID', keyboard({ text: 'A', callback_data: 'é'.repeat(33) })],
    ['BUTTON_URL_INVALID', keyboard({ text: 'A', url: 'nowhere' })],
    ['Text buttons are unallowed', keyboard({ text: 'A' })],
    ["can't parse reply keyboard", { reply_markup: '{' }],
  ])('refuses with "%s"', async (wording, fields) => {
    const { bot, api } = await setUp();
    const { status, body } = await api('sendMessage', { chat_id: 1, text: 'hi', ...fields });
    expect(status).toBe(400);
    expect(body).toEqual({ ok: false, error_code: 400, description: expect.stringContaining(wording) });
    expect(bot.refused).toMatchObject([{ status: 400, description: body.description }]);
    expect(bot.sent).toEqual([]);
  });
});

describe('limits', () => {
  it('allows a chat one message a second, and says how long to wait', async () => {
    const { bot, advance, send } = await setUp();
    await send(1);
    advance(999);
    expect(await send(1)).toMatchObject({
      status: 429,
      headers: { 'retry-after': '1' },
      body: { description: 'Too Many Requests: retry after 1', parameters: { retry_after: 1 } },
    });
    advance(1);
    expect((await send(1)).status).toBe(200);
    expect(bot.throttledCount).toBe(1);
  });

  it('allows a bot 30 in any second, not 30 in each', async () => {
    const { advance, send } = await setUp();
    await statusesOf(10, (index) => send(100 + index));
    advance(600);
    expect(await statusesOf(21, (index) => send(200 + index))).toEqual([...times(20, 200), 429]);
    advance(400);
    expect(await statusesOf(11, (index) => send(300 + index))).toEqual([...times(10, 200), 429]);
  });

  it('allows a group 20 a minute', async () => {
    const { advance, send } = await setUp({ limits: { perChatPerSecond: Infinity } });
    expect(await statusesOf(20, () => send(-7))).toEqual(times(20, 200));
    advance(15_000);
    expect((await send(-7)).body.parameters).toEqual({ retry_after: 45 });
    expect(await statusesOf(21, () => send(7))).toEqual(times(21, 200));
  });

  it('lifts them all on request', async () => {
    const { send } = await setUp({ limits: false });
    expect(await statusesOf(35, () => send(-7))).toEqual(times(35, 200));
  });
});

describe('other methods', () => {
  it('tells a wrong token from a wrong method', async () => {
    const { sim, api } = await setUp({ token: '42:secret' });
    expect((await api('getMe')).body.result).toMatchObject({ id: 42, is_bot: true });
    expect((await api('sendNothing')).body).toEqual({ ok: false, error_code: 404, description: 'Not Found' });
    expect((await call(`${sim.roots.telegram}/bot42:other/getMe`, {})).status).toBe(401);
  });

  it('answers only callback queries that it sent', async () => {
    const { bot, api } = await setUp();
    await api('sendMessage', { chat_id: 1, text: 'Pick', ...keyboard({ text: 'A', callback_data: 'a' }) });
    const query = bot.press({ user: 1, value: 'a' }).payload.callback_query;
    expect(query).toMatchObject({ data: 'a', message: { message_id: 1, text: 'Pick' } });

    const answer = (fields) => api('answerCallbackQuery', { callback_query_id: query.id, ...fields });
    expect((await answer({ callback_query_id: '1' })).body.description).toContain('query is too old');
    expect((await answer({ text: 'a'.repeat(201) })).status).toBe(400);
    expect((await answer({})).body).toEqual({ ok: true, result: true });
    expect(bot.answeredCallbacks).toMatchObject([{ id: query.id }]);
  });
});
