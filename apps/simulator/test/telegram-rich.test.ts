import { expect, it } from 'vitest';
import { formOf, startSimulator, statusesOf, telegramApi } from './support.js';

async function setUp(options = { limits: false }) {
  const { sim, advance } = await startSimulator();
  const bot = sim.telegram.addBot(options);
  const api = telegramApi(sim, bot);
  return { sim, bot, api, advance, inChat: (method, body) => api(method, { chat_id: 1, ...body }) };
}

const html = (text) => ({ text, parse_mode: 'HTML' });
const marked = (entity) => ({ text: '😀a', entities: [{ type: 'bold', offset: 0, length: 2, ...entity }] });
const photo = { type: 'photo', media: 'https://example.test/a.png' };

it('turns HTML into text and entities', async () => {
  const { bot, inChat } = await setUp();
  await inChat('sendMessage', html('&#x1F600;<b>a &lt; <a href="https://example.test/?a&amp;b">c</a></b>'));
  expect(bot.sent[0].text).toBe('😀a < c');
  expect(bot.sent[0].entities).toEqual([
    { type: 'bold', offset: 2, length: 5 },
    { type: 'text_link', offset: 6, length: 1, url: 'https://example.test/?a&b' },
  ]);
});

it.each([
  ['Unsupported start tag "br" at byte offset 2', 'sendMessage', html('é<br>')],
  ['Unmatched end tag', 'sendMessage', html('<b><i>a</b></i>')],
  ["Can't find end tag", 'sendMessage', html('<b>a')],
  ['ends after the end', 'sendMessage', marked({ length: 4 })],
  ['cuts a UTF-16 symbol', 'sendMessage', marked({ length: 1 })],
  ['wrong URL', 'sendMessage', marked({ type: 'text_link', url: 'nowhere' })],
  ['to be replied not found', 'sendMessage', { text: 'a', reply_parameters: { message_id: 9 } }],
  ['caption is too long', 'sendPhoto', { photo: photo.media, caption: 'a'.repeat(1025) }],
  ['wrong file identifier', 'sendDocument', { document: 'unknown' }],
  ["can't be mixed", 'sendMediaGroup', { media: [photo, { ...photo, type: 'audio' }] }],
  ['not modified', 'editMessageText', { message_id: 1, text: 'first' }],
  ['to edit not found', 'editMessageText', { message_id: 9, text: 'a' }],
  ['no caption', 'editMessageCaption', { message_id: 1, caption: 'a' }],
  ['to delete not found', 'deleteMessage', { message_id: 9 }],
  ['REACTION_INVALID', 'setMessageReaction', { message_id: 1, reaction: [{ type: 'emoji', emoji: '🥔' }] }],
  [
    'PAYMENT_PROVIDER_INVALID',
    'sendInvoice',
    { title: 'a', description: 'a', payload: 'a', currency: 'EUR', prices: [{ label: 'a', amount: 1 }] },
  ],
])('refuses with "%s"', async (wording, method, body) => {
  const { bot, inChat } = await setUp();
  await inChat('sendMessage', { text: 'first' });
  expect((await inChat(method, body)).body.description).toContain(wording);
  expect([bot.sequence, bot.refusedCount]).toEqual([1, 1]);
});

it('records an upload, its edit and its deletion in order', async () => {
  const { bot, api, inChat } = await setUp();
  await api('sendDocument', formOf({ chat_id: '1', document: new File(['words'], 'a.txt') }));
  await inChat('editMessageCaption', { message_id: 1, caption: 'Read' });
  await inChat('deleteMessage', { message_id: 1 });
  expect(bot.sent).toMatchObject([
    { attachments: [{ kind: 'document', name: 'a.txt', bytes: Buffer.from('words') }] },
    { text: 'Read', edited: true, messageId: '1' },
  ]);
  expect(bot.actions).toMatchObject([{ name: 'deleteMessage', chat: '1', sequence: 3 }]);
});

it('charges an album for each item, and typing nothing', async () => {
  const { inChat } = await setUp({ limits: { perChatPerSecond: 2 } });
  expect((await inChat('sendMediaGroup', { media: [photo, photo] })).body.result).toHaveLength(2);
  expect((await inChat('sendChatAction', { action: 'typing' })).status).toBe(200);
  expect((await inChat('sendDice', {})).status).toBe(429);
});

it("serves a user's file", async () => {
  const { sim, bot, api } = await setUp();
  const { file_id } = bot.say({ user: 1, attachment: { kind: 'voice', bytes: 'sound' } }).payload.message
    .voice;
  const { file_path } = (await api('getFile', { file_id })).body.result;
  expect(await (await fetch(`${sim.roots.telegram}/file/bot${bot.token}/${file_path}`)).text()).toBe('sound');
});

it('takes one timely answer to a checkout, and one refund', async () => {
  const { bot, api, advance } = await setUp();
  const [first, second] = [1, 2].map((user) => bot.checkout({ user }).payload.pre_checkout_query.id);
  const answer = (id) => api('answerPreCheckoutQuery', { pre_checkout_query_id: id, ok: true });
  expect(await statusesOf(2, () => answer(first))).toEqual([200, 400]);
  advance(10_000);
  expect((await answer(second)).body.description).toContain('query is too old');
  const payment = bot.pay({ user: 1 }).payload.message.successful_payment;
  expect(await statusesOf(2, () => api('refundStarPayment', { user_id: 1, ...payment }))).toEqual([200, 400]);
});

it('refuses a user who blocked it, and a group that moved', async () => {
  const { bot, inChat } = await setUp();
  bot.block(1);
  expect((await inChat('sendDice', {})).status).toBe(403);
  bot.unblock(1);
  expect((await inChat('sendDice', {})).status).toBe(200);
  bot.migrate(-5, -1001000000005);
  expect((await inChat('sendDice', { chat_id: -5 })).body.parameters).toEqual({
    migrate_to_chat_id: -1001000000005,
  });
});
