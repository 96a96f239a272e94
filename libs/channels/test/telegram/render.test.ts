import { describe, expect, it } from 'vitest';
import { harness, rowsOf } from '../support.js';

const telegram = harness('telegram');
const to = { chat_id: '42' };

describe('render', () => {
  it('sends text as it is, with no parse mode', () => {
    expect(
      telegram.render({ ...to, account_id: 'b1', thread_id: '5' }, { text: '<b>*hi*' }).requests,
    ).toEqual([
      {
        method: 'POST',
        path: '/bot123456:telegram-token/sendMessage',
        headers: { 'content-type': 'application/json' },
        body: { chat_id: 42, business_connection_id: 'b1', message_thread_id: 5, text: '<b>*hi*' },
        repeatable: false,
      },
    ]);
  });

  it('leaves out the General topic', () => {
    expect(telegram.bodies({ ...to, thread_id: '1' }, { text: 'hi' })).toEqual([{ chat_id: 42, text: 'hi' }]);
  });

  it('splits around an emoji and puts the buttons last', () => {
    const buttons = [
      [
        { label: 'A', value: 'é'.repeat(32) },
        { label: 'B', url: 'https://b.example' },
      ],
    ];
    const inline_keyboard = [
      [
        { text: 'A', callback_data: 'é'.repeat(32) },
        { text: 'B', url: 'https://b.example' },
      ],
    ];
    expect(telegram.bodies(to, { text: `${'x'.repeat(4095)}😀`, buttons })).toEqual([
      { chat_id: 42, text: 'x'.repeat(4095) },
      { chat_id: 42, text: '😀', reply_markup: { inline_keyboard } },
    ]);
  });

  it.each([
    ['button_value_too_long', { buttons: [[{ label: 'A', value: 'é'.repeat(33) }]] }],
    ['too_many_buttons', { buttons: rowsOf(...Array(13).fill(8)) }],
    ['invalid_button', { buttons: [[{ label: ' ', value: 'a' }]] }],
    ['empty_text', { text: '\0' }],
  ])('refuses with %s', (reason, content) => {
    expect(telegram.render(to, { text: 'hi', ...content })).toMatchObject({ ok: false, reason });
  });
});
