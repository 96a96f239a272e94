import { describe, expect, it } from 'vitest';
import { choices, harness, MESSAGE_ID, rowsOf } from '../support.js';

const whatsApp = harness('whatsapp');
const to = { chat_id: '15550001', account_id: '101' };

describe('render', () => {
  const link = { label: 'Site', url: 'https://a.example' };
  const shown = (buttons) => whatsApp.bodies(to, { text: 'hi', buttons })[0];

  it.each([
    ['15550001', { to: '+15550001' }],
    ['US.3', { recipient: 'US.3' }],
  ])('sends text to %s', (chat_id, address) => {
    expect(whatsApp.render({ ...to, chat_id }, { text: '*hi*' }).requests).toEqual([
      {
        method: 'POST',
        path: '/v26.0/101/messages',
        repeatable: false,
        headers: { 'content-type': 'application/json', authorization: 'Bearer acme-token' },
        body: {
          messaging_product: 'whatsapp',
          recipient_type: 'individual',
          ...address,
          biz_opaque_callback_data: MESSAGE_ID,
          type: 'text',
          text: { body: '*hi*' },
        },
      },
    ]);
  });

  it('shows three choices as buttons, and a link beside them as a line', () => {
    const buttons = choices(3).map(({ label, value }) => ({
      type: 'reply',
      reply: { id: value, title: label },
    }));
    expect(shown([choices(3), [link]]).interactive).toEqual({
      type: 'button',
      body: { text: 'hi\n\nSite: https://a.example' },
      action: { buttons },
    });
  });

  it.each([[[4]], [[5, 5]]])('shows rows of %j as a list', (sizes) => {
    const rows = rowsOf(...sizes)
      .flat()
      .map(({ label, value }) => ({ id: value, title: label }));
    expect(shown(rowsOf(...sizes)).interactive).toMatchObject({
      type: 'list',
      action: { sections: [{ rows }] },
    });
  });

  it('uses a list when shortened labels would look alike', () => {
    const labels = ['Deliver it to my address on Monday', 'Deliver it to my address on Friday'];
    const { rows } = shown([labels.map((label) => ({ label, value: label }))]).interactive.action.sections[0];
    expect(rows.map(({ title, description }) => [title.length, description])).toEqual(
      labels.map((label) => [24, label]),
    );
  });

  it('shows one link as a button and two as lines', () => {
    expect(shown([[link]]).interactive).toMatchObject({
      type: 'cta_url',
      action: { name: 'cta_url', parameters: { display_text: 'Site', url: link.url } },
    });
    expect(shown([[link, link]]).text.body).toBe('hi\n\nSite: https://a.example\nSite: https://a.example');
  });

  it('moves what a message with buttons cannot hold into the ones before it', () => {
    const bodies = whatsApp.bodies(to, { text: 'x'.repeat(7000), buttons: rowsOf(1) });
    expect(bodies.map((body) => [body.type, (body.text?.body ?? body.interactive.body.text).length])).toEqual(
      [
        ['text', 4096],
        ['text', 2048],
        ['interactive', 856],
      ],
    );
  });

  it.each([
    ['unknown_number', { ...to, account_id: '102' }, []],
    ['unknown_number', { chat_id: '1' }, []],
    ['invalid_destination', { ...to, chat_id: 'ana' }, []],
    ['too_many_buttons', to, rowsOf(8, 3)],
    ['duplicate_button_value', to, [...rowsOf(1), ...rowsOf(1)]],
    ['button_value_too_long', to, [choices(3), [{ label: 'A', value: 'x'.repeat(201) }]]],
  ])('refuses with %s', (reason, destination, buttons) => {
    expect(whatsApp.render(destination, { text: 'hi', buttons })).toMatchObject({ ok: false, reason });
  });
});
