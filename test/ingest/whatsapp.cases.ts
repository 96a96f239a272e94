import { describe, expect, it } from 'vitest';
import type { WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, range } from '../support/bots.js';
import { ask, receivedBy } from '../support/exchanges.js';
import { context, post, problem, tenantNamed, user } from './shared.js';

describe.concurrent('WhatsApp', () => {
  /** An app with a number for each of `tenants`. Relevo is not told of a number whose tenant is undefined. */
  async function sharedApp(...tenants: (string | undefined)[]) {
    const { relevo } = context;
    const app = relevo.simulate<WhatsAppApp>('whatsapp', {
      limits: false,
      statuses: false,
      numbers: tenants.map(() => ({})),
    });
    const credentials = credentialsOf(app);
    const configure = (owners: (string | undefined)[]) =>
      relevo.apply({
        tenants: [...new Set(owners)].filter((id) => id !== undefined).map(tenantNamed),
        bots: [
          {
            ...credentials,
            tenant: owners[0],
            limits: NO_LIMITS,
            numbers: credentials.numbers
              ?.map((number, index) => ({ ...number, tenant: owners[index] }))
              .filter(({ tenant }) => tenant),
          },
        ],
      });
    await configure(tenants);
    return { app, configure, numbers: app.numbers.map(({ phoneNumberId }) => phoneNumberId) };
  }

  it('completes the handshake only with the right token', async () => {
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp');
    expect(await app.handshake()).toMatchObject({ ok: true, status: 200 });
    expect(await app.handshake('wrong')).toMatchObject({ ok: false, status: 403 });
    expect(await post(`/webhooks/whatsapp/${app.name}`, { method: 'GET', body: undefined })).toMatchObject(
      problem(403),
    );
  });

  it("answers every item of a batch once and in order, from its own number as that number's tenant", async () => {
    const tenants = ['number-a', 'number-b', 'number-a'];
    const { app, numbers } = await sharedApp(...tenants);
    const batch = app.sayAll(
      range(30).map((index) => ({ user, number: numbers[index % 3], text: `${index}` })),
    );
    await batch.accepted;
    // Meta may repeat items in a batch of another shape.
    await app.post({ ...batch.payload, entry: batch.payload.entry.slice(1) }).accepted;
    await app.sayAll(numbers.map((number) => ({ user, number, text: 'last' }))).accepted;

    await receivedBy(app, user, 33);
    numbers.forEach((number, index) => {
      const texts = [...range(10).map((round) => round * 3 + index), 'last'].map(
        (text) => `${tenants[index]}: ${text}`,
      );
      expect(app.sent.filter(({ account }) => account === number).map(({ text }) => text)).toEqual(texts);
    });
  });

  it('lets no malformed item hold up the rest of its batch', async () => {
    const { app, numbers } = await sharedApp('malformed');
    const change = (messages: unknown[]) => ({
      field: 'messages',
      value: { metadata: { phone_number_id: numbers[0] }, messages },
    });
    const message = (id: string) => ({ id, from: `${user}`, type: 'text', text: { body: id } });
    const entry = [
      null,
      {
        changes: [
          7,
          change([
            message('one'),
            null,
            { id: 'bare' },
            { ...message('odd'), type: 'hologram' },
            message('two'),
          ]),
        ],
      },
      {
        changes: [
          { field: 'messages', value: { messages: [message('numberless')] } },
          change([message('three')]),
        ],
      },
    ];
    expect(await app.post({ entry }).accepted).toMatchObject({ status: 200 });

    expect(await receivedBy(app, user, 3)).toEqual(['malformed: one', 'malformed: two', 'malformed: three']);
    expect(await context.relevo.deadLetters(app, 3)).toMatchObject(
      range(3).map(() => ({ stage: 'ingest', reason: 'malformed_item' })),
    );
  });

  it('keeps the messages of an unlisted number, and answers them in order when they are retried', async () => {
    const { relevo } = context;
    const { app, configure, numbers } = await sharedApp('listed', undefined);
    const texts = range(8).map(String);
    const batch = app.sayAll([
      { user, text: 'hi' },
      ...texts.map((text) => ({ user, number: numbers[1], text })),
    ]);
    expect(await receivedBy(app, user)).toEqual(['listed: hi']);
    const [letter] = await relevo.deadLetters(app, texts.length);
    expect(letter).toMatchObject({
      tenant_id: null,
      stage: 'ingest',
      reason: 'unknown_number',
      detail: expect.stringContaining(numbers[1]),
    });
    expect(await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`)).toMatchObject({ status: 409 });

    await configure(['listed', 'late']);
    expect((await relevo.api('POST', '/v1/dead-letters/retry', { bot_id: app.name })).body).toMatchObject({
      done: texts.length,
    });
    await receivedBy(app, user, 1 + texts.length);
    await app.repeat(batch).accepted;
    await ask(app, { user, number: numbers[1], text: 'last' });
    expect(await receivedBy(app, user)).toEqual([
      'listed: hi',
      ...[...texts, 'last'].map((text) => `late: ${text}`),
    ]);
  });
});
