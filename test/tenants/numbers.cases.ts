import { describe, expect, it } from 'vitest';
import type { WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, range, textsTo } from '../support/bots.js';
import { counting } from '../support/handled-bot.js';
import { reached } from '../support/sends.js';
import { until } from '../support/until.js';
import { context, edit, itemsAt, listed, user } from './shared.js';

describe('a Meta app with several numbers', () => {
  it("serves a tenant on each, and gives a number's next tenant nothing of the former's", async () => {
    const { relevo } = context;
    const app = relevo.simulate<WhatsAppApp>('whatsapp', {
      numbers: [{}, {}, {}],
      limits: false,
      statuses: false,
    });
    const handler = await relevo.handler((event) => (event.type === 'message' ? counting(event) : undefined));
    const ids = range(3).map((index) => `clinic-${index}`);
    const routes = [{ when: { type: ['message', 'status'] }, handler: 'clinics' }];
    await relevo.apply({
      handlers: [{ id: 'clinics', ...handler.action }],
      profiles: [{ id: 'clinic', routes }],
      tenants: [{ id: 'app-owner' }, ...[...ids, 'newcomer'].map((id) => ({ id, extends: 'clinic' }))],
      bots: [{ ...credentialsOf(app), tenant: 'app-owner', limits: NO_LIMITS, numbers: [] }],
    });
    const pathOf = (index: number) => `/v1/bots/${app.name}/numbers/${app.numbers[index].phoneNumberId}`;
    const attach = (index: number, tenant_id: string) =>
      edit('PUT', pathOf(index), { tenant_id, access_token: app.numbers[index].accessToken });
    for (const [index, id] of ids.entries()) await attach(index, id);
    const number = app.numbers[0].phoneNumberId;
    await app.sayAll(app.numbers.map(({ phoneNumberId }) => ({ user, number: phoneNumberId, text: 'hi' })))
      .accepted;
    await expect.poll(() => textsTo(app, user)).toEqual(['1', '1', '1']);
    expect(handler.calls.map(({ event }) => `${event.tenant_id} ${event.account_id}`).toSorted()).toEqual(
      ids.map((id, index) => `${id} ${app.numbers[index].phoneNumberId}`),
    );

    const [former, next] = await Promise.all(
      [ids[0], 'newcomer'].map((id) => relevo.keyFor(id, ['read', 'send', 'manage'])),
    );
    const shown = (await former.api('GET', `/v1/bots/${app.name}`)).body;
    expect(shown.numbers).toMatchObject([{ phone_number_id: number }]);
    expect(JSON.stringify(shown)).not.toMatch(/app-owner|clinic-[12]/);
    const send = (api: typeof former.api, more = {}) =>
      api('POST', '/v1/messages', { bot_id: app.name, chat_id: `${user}`, text: 'by API', ...more });
    expect((await send(former.api, { account_id: app.numbers[1].phoneNumberId })).status).toBe(400);
    const params = {
      messaging_product: 'whatsapp',
      to: `${user}`,
      type: 'text',
      text: { body: 'by a call' },
    };
    const request = { bot_id: app.name, method: 'POST', path: `/${number}/messages`, params };
    const call = (await former.api('POST', '/v1/calls', request)).body.id;
    await reached(relevo, call, 'sent', 'calls');
    const called = app.sent[3];
    app.inject({
      fault: { kind: 'refusal', status: 500, body: {} },
      when: (text) => text === 'waiting',
      times: 100,
    });
    const waiting = (await send(former.api, { text: 'waiting' })).body.id;
    await until('it has been tried', () => app.refusedCount > 0);

    await edit('DELETE', pathOf(0));
    await attach(0, 'newcomer');
    app.clearFaults();
    await reached(relevo, waiting, 'failed');
    const [letter] = await listed(former.api, '/v1/dead-letters');
    await former.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    await until('it has died again', async () =>
      (await itemsAt(former.api, '/v1/dead-letters')).some(({ id }) => id !== letter.id),
    );
    for (const list of [
      'conversations?',
      'dead-letters?',
      `events?chat_id=${user}`,
      `messages?chat_id=${user}`,
    ])
      expect(await itemsAt(next.api, `/v1/${list}`)).toEqual([]);
    const unasked = (await send(next.api)).body.id;
    expect(await reached(relevo, unasked, 'failed')).toMatchObject({ reason: 'window_closed' });

    const formers = app.sent.find(({ account }) => account === number)!;
    for (const sent of [formers, called]) await app.report(sent, 'read').accepted;
    app.say({ user, number, text: 'hello again' });
    await expect.poll(() => textsTo(app, user)).toEqual(['1', '1', '1', 'by a call', '1']);
    await app.report(app.sent[4], 'read').accepted;
    const statuses = () =>
      handler.calls.filter(({ event }) => event.type === 'status').map(({ event }) => event.message_id);
    await expect.poll(statuses).toContain(app.sent[4].messageId);
    const { biz_opaque_callback_data: formersId } = formers.body;
    expect(await reached(relevo, formersId as string, 'read')).toMatchObject({ tenant_id: ids[0] });
    const toldOf = 'SELECT tenant_id FROM outbound_sender.statuses WHERE message_id = $1';
    await expect.poll(() => relevo.sql(toldOf, [call])).toEqual([{ tenant_id: ids[0] }]);
    for (const { messageId } of [formers, called]) expect(statuses()).not.toContain(messageId);
  });

  it('treats a business account as shared when two tenants reach it through their own bots', async () => {
    const { relevo } = context;
    const numbers = [{ businessAccountId: '90077' }];
    const app = relevo.simulate<WhatsAppApp>('whatsapp', { numbers, limits: false });
    app.templates.add({ name: 'hello_world' });
    await relevo.register(app);
    const { api } = await relevo.keyFor(app.name, ['read', 'send', 'manage']);
    const call = () =>
      api('POST', '/v1/calls', { bot_id: app.name, method: 'GET', path: '/90077/message_templates' });
    expect((await call()).status).toBe(202);

    await relevo.addBot<WhatsAppApp>('whatsapp', { simulator: { numbers } });
    expect((await call()).status).toBe(403);
    const [template] = await listed(api, '/v1/templates?name=hello_world');
    expect((await api('DELETE', `/v1/templates/${template.id}`)).status).toBe(403);
  });
});
