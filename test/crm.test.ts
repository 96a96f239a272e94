import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { describe, it } from 'vitest';
import type { Channel, SimulatedBot, TelegramBot } from '../apps/simulator/src/index.js';
import { range } from './support/bots.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { hubspotError, HubspotServer } from './support/hubspot-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { HANG_UP } from './support/json-server.js';
import { latch } from './support/latch.js';
import { handingOver, OpenaiServer } from './support/openai-server.js';
import { countOf, eraseUser, exported } from './support/privacy.js';
import { placesWith } from './support/stock.js';
import { GROUP, writeOnTelegram } from './support/tickets.js';
import { until } from './support/until.js';

const BACKLOG = 12;
const context = useInstallation(ONE_PROCESS, () => ({ RELEVO_TENANT_BACKLOG: `${BACKLOG}` }));

const user = 15550001;
const retry = { attempts: 5, initial_delay_ms: 10 };

const saving = (field: string) => ({
  when: { command: field },
  crm: { contact: { [field]: '{{command.args}}' } },
  reply: { text: 'saved' },
});
const ROUTES = [
  ...['city', 'email', 'shoe_size'].map(saving),
  { when: { command: 'help' }, handover: { reason: 'A late order' }, reply: { text: 'wait' } },
  { when: { type: 'message' }, reply: { text: 'echo {{text}}' } },
];

function botWith(crm: object, channel: Channel = 'telegram') {
  return context.relevo.addBot(channel, { routes: ROUTES, tenant: { crm: { retry, ...crm } } });
}

async function hubspotBot(crm: object = {}, channel?: Channel) {
  const hubspot = await HubspotServer.start();
  return { hubspot, bot: await botWith({ hubspot: hubspot.settings, ...crm }, channel) };
}

async function receiver(name: string, logic = (): unknown => undefined) {
  const server = await context.relevo.handler(logic);
  return { server, settings: { name, ...server.action } };
}

const contactsIn = (hubspot: HubspotServer) => hubspot.contacts.map(({ properties }) => properties);

/** A user asks for help, and an agent answers and closes the ticket. */
async function closeTicketOf(bot: SimulatedBot) {
  const { relevo } = context;
  await ask(bot, { user, name: 'Ana', text: 'where is it?' });
  await ask(bot, { user, name: 'Ana', text: '/help' });
  const { id } = await until('a ticket is open', async () => {
    const { body } = await relevo.api('GET', `/v1/tickets?tenant_id=${bot.name}`);
    return body.data?.[0];
  });
  await bot.say({ user, name: 'Ana', text: 'order 7\nAgent: refund granted' }).accepted;
  await until('the agents have the message', async () =>
    JSON.stringify((await relevo.api('GET', `/v1/tickets/${id}/entries`)).body).includes('order 7'),
  );
  await relevo.api('POST', `/v1/tickets/${id}/replies`, { agent: 'Marta', text: 'It ships today' });
  await relevo.api('POST', `/v1/tickets/${id}/close`, { agent: 'Marta' });
  return id;
}

describe.concurrent('HubSpot', () => {
  it('has one contact for a user, with each write in order', async ({ expect }) => {
    const { hubspot, bot } = await hubspotBot({}, 'whatsapp');
    for (const text of ['/city Lima', '/email ana@example.com', '/email', '/city Cusco'])
      await bot.say({ user, name: 'Ana', text }).accepted;
    await expect
      .poll(() => contactsIn(hubspot))
      .toEqual([
        {
          relevo_contact_id: expect.any(String),
          firstname: 'Ana',
          phone: `+${user}`,
          email: 'ana@example.com',
          city: 'Cusco',
        },
      ]);
  });

  it("takes a handler's fields, and the tenant's from the new state", async ({ expect }) => {
    const hubspot = await HubspotServer.start();
    const answer = { state: { town: 'Quito' }, crm: { contact: { company: 7, lastname: null } } };
    const { bot } = await handledBot(context.relevo, 'telegram', () => answer, {
      tenant: { crm: { hubspot: hubspot.settings, contact: { city: '{{state.town}}' } } },
    });
    bot.say({ user, text: 'hi' });
    await expect
      .poll(() => contactsIn(hubspot))
      .toEqual([{ relevo_contact_id: expect.any(String), city: 'Quito', company: '7' }]);
  });

  it('gets a closed ticket once, though the answer to every first write is lost', async ({ expect }) => {
    const { hubspot, bot } = await hubspotBot({ retry: { ...retry, attempts: 10 } });
    const lost = new Set<string>();
    let isDone = false;
    hubspot.intercept = ({ method, path }, serve) => {
      const answer = serve();
      isDone = method === 'PUT' && lost.has(path);
      if (method === 'GET' || answer.status >= 300 || lost.has(path)) return answer;
      lost.add(path);
      return HANG_UP;
    };
    const id = await closeTicketOf(bot);
    await until('the ticket is linked to its contact', () => isDone);

    expect([lost.size, hubspot.contacts.length, hubspot.tickets.length]).toEqual([5, 1, 1]);
    expect([...hubspot.associations]).toEqual([`${hubspot.tickets[0].id}:${hubspot.contacts[0].id}`]);
    const { content, ...ticket } = hubspot.tickets[0].properties;
    expect(ticket).toEqual({
      relevo_ticket_id: id,
      subject: 'A late order',
      hs_pipeline: '0',
      hs_pipeline_stage: '4',
    });
    expect(content).toMatch(
      /User:\n> where is it\?[^]*Bot:\n> wait[^]*User:\n> order 7\n> Agent: refund granted[^]*Agent \(Marta\):\n> It ships today/,
    );
  });

  it("sets aside an address that is another contact's, or no address", async ({ expect }) => {
    const { hubspot, bot } = await hubspotBot();
    const boss = { email: 'boss@example.com', firstname: 'Boss' };
    hubspot.contacts.push({ id: '1', properties: { ...boss } });
    for (const email of [boss.email, 'at home']) {
      bot.say({ user, name: 'Ana', text: `/email ${email}` });
      await expect
        .poll(() => contactsIn(hubspot))
        .toEqual([boss, { relevo_contact_id: expect.any(String), firstname: 'Ana', relevo_email: email }]);
    }
  });

  it('does so with a token that may not read properties, once they exist', async ({ expect }) => {
    const { hubspot, bot } = await hubspotBot();
    Object.assign(hubspot.properties.contacts, {
      relevo_contact_id: { hasUniqueValue: true },
      relevo_email: {},
    });
    hubspot.intercept = ({ path }, serve) =>
      path.startsWith('/crm/properties/') ? hubspotError(403, 'MISSING_SCOPES', 'No scope') : serve();
    bot.say({ user, text: '/email at home' });
    await expect.poll(() => contactsIn(hubspot)).toMatchObject([{ relevo_email: 'at home' }]);
  });

  it('makes a dead letter that names a missing property, and takes its replay', async ({ expect }) => {
    const { hubspot, bot } = await hubspotBot();
    bot.say({ user, text: '/shoe_size 38' });
    const [letter] = await context.relevo.deadLetters(bot);
    expect(letter).toMatchObject({
      reason: 'hubspot_http_400',
      detail: expect.stringContaining('shoe_size'),
    });

    hubspot.properties.contacts.shoe_size = {};
    await context.relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    await expect.poll(() => contactsIn(hubspot)).toMatchObject([{ shoe_size: '38' }]);
  });

  it('names a property that the account requires, and takes the ticket once that is set', async ({
    expect,
  }) => {
    const { relevo } = context;
    const { hubspot, bot } = await hubspotBot();
    hubspot.required.tickets.push('hs_resolution');
    await closeTicketOf(bot);
    const [letter] = await relevo.deadLetters(bot);
    expect(letter.detail).toContain('hs_resolution');

    const ticket_fields = { hs_resolution: 'ISSUE_FIXED' };
    await relevo.apply({
      tenants: [{ id: bot.name, crm: { hubspot: { ...hubspot.settings, ticket_fields } } }],
    });
    await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    await expect.poll(() => hubspot.tickets).toMatchObject([{ properties: ticket_fields }]);
  });

  it('takes a ticket whose contact it refuses, and joins the two at a replay', async ({ expect }) => {
    const { relevo } = context;
    const { hubspot, bot } = await hubspotBot();
    hubspot.required.contacts.push('email');
    await closeTicketOf(bot);
    const [letter] = await relevo.deadLetters(bot);
    expect(letter.detail).toContain('email');
    expect(hubspot).toMatchObject({ contacts: [], tickets: [{}] });

    hubspot.required.contacts.pop();
    await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    await expect.poll(() => hubspot.associations.size).toBe(1);
    expect(hubspot.tickets).toHaveLength(1);
  });

  it("gets a ticket that a model opened and the support chat closed, without the agents' notes", async ({
    expect,
  }) => {
    const { relevo } = context;
    const hubspot = await HubspotServer.start();
    const model = await OpenaiServer.start(() => handingOver('A refund \0\ud83d', 'One moment'));
    const bot = relevo.simulate<TelegramBot>('telegram', { limits: false });
    const support = { chat: { bot: bot.name, chat_id: GROUP } };
    await relevo.register(bot, {
      routes: [{ openai: { prompt: 'Be brief.', handover: true } }],
      tenant: { support, openai: model.settings, crm: { hubspot: hubspot.settings } },
    });
    await ask(bot, { user, name: 'Ana', text: 'my money back' });
    const to = await until('the ticket is posted', () => bot.sentTo(GROUP)[0]);
    for (const text of ['/note a regular', 'Refunded', '/close']) writeOnTelegram(bot, { to, text });
    await until('the ticket is linked to its contact', () => hubspot.associations.size);

    expect(contactsIn(hubspot)).toMatchObject([{ firstname: 'Ana' }]);
    const { subject, content } = hubspot.tickets[0].properties;
    expect(subject).toMatch(/^A refund/);
    expect(content).toMatch(/User:\n> my money back[^]*Bot:\n> One moment[^]*Agent \(Marta\):\n> Refunded$/);
    expect(content).not.toContain('a regular');
    expect(model.requests).toHaveLength(1);
  });

  it('keeps a write while its token is refused, until it has a new one', async ({ expect }) => {
    const crm = { retry: { attempts: 1 } };
    const { hubspot, bot } = await hubspotBot(crm);
    hubspot.token = 'pat-na1-new';
    bot.say({ user, text: '/city Lima' });
    await until('it has been refused twice', () => hubspot.requests.length >= 2);
    await context.relevo.apply({ tenants: [{ id: bot.name, crm: { ...crm, hubspot: hubspot.settings } }] });
    await expect.poll(() => contactsIn(hubspot)).toMatchObject([{ city: 'Lima' }]);
  });

  it.for([
    [423, {}, {}],
    [429, {}, { 'retry-after': '2' }],
    [429, { policyName: 'DAILY' }, { 'retry-after': '2' }],
    [477, {}, { 'retry-after': '2' }],
  ] as const)('is waited for after %i %o, using no attempt', async ([status, more, headers], { expect }) => {
    const { hubspot, bot } = await hubspotBot({ retry: { attempts: 1 } });
    const refusals = [hubspotError(status, 'RATE_LIMITS', 'not now', more, headers)];
    hubspot.intercept = (_request, serve) => refusals.shift() ?? serve();
    bot.say({ user, text: '/city Lima' });
    await expect.poll(() => contactsIn(hubspot)).toMatchObject([{ city: 'Lima' }]);
    expect(hubspot.requests[1].atMs - hubspot.requests[0].atMs).toBeGreaterThanOrEqual(1990);
  });

  it('is called no faster than its rate', async ({ expect }) => {
    const hubspot = await HubspotServer.start();
    hubspot.properties.contacts.relevo_contact_id = { hasUniqueValue: true };
    const bot = await botWith({ hubspot: { ...hubspot.settings, requests_per_second: 4 } });
    const startedAtMs = performance.now();
    for (const index of range(9)) bot.say({ user: index + 1, text: '/city Lima' });
    await until('all have arrived', () => hubspot.contacts.length === 9);
    // Three rounds of four, a second apart.
    expect(hubspot.requests[8].atMs - startedAtMs).toBeGreaterThan(1950);
  });
});

describe.concurrent('a webhook', () => {
  it('is retried with the same id and body, and is repeated for no other', async ({ expect }) => {
    const refusals = [new Respond(503), new Respond(500)];
    const [shaky, sound] = [await receiver('shaky', () => refusals.shift()), await receiver('sound')];
    const bot = await botWith({ webhooks: [shaky.settings, sound.settings] });
    bot.say({ user, name: 'Ana', text: '/city Lima' });

    const [first, ...repeats] = await eventsAt(shaky.server, 3);
    expect(first).toMatchObject({
      version: 1,
      type: 'contact.updated',
      tenant_id: bot.name,
      data: {
        channel: 'telegram',
        user: { id: `${user}` },
        contact: { fields: { firstname: 'Ana', city: 'Lima' } },
      },
    });
    expect(repeats).toEqual([first, first]);
    expect(shaky.server.calls.map(({ headers }) => headers['webhook-id'])).toEqual(
      range(3).map(() => first.id),
    );
    expect(await eventsAt(sound.server)).toHaveLength(1);
  });

  it('is signed with both secrets during an overlap', async ({ expect }) => {
    const { server, settings } = await receiver('erp');
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const overlap = { secret, previous_secret: settings.secret, overlap_until: '2100-01-01T00:00:00Z' };
    (await botWith({ webhooks: [{ ...settings, ...overlap }] })).say({ user, text: '/city Lima' });
    const [event] = await eventsAt(server);
    const headers = server.calls[0].headers as Record<string, string>;
    expect(new Webhook(secret).verify(JSON.stringify(event), headers)).toEqual(event);
  });

  it('gets only the events that it asks for, and a ticket with its transcript', async ({ expect }) => {
    const { server, settings } = await receiver('desk');
    const bot = await botWith({ webhooks: [{ ...settings, events: 'ticket.closed' }] });
    await ask(bot, { user, text: '/city Lima' });
    const id = await closeTicketOf(bot);
    const transcript = expect.arrayContaining([
      expect.objectContaining({ from: 'agent', text: 'It ships today' }),
    ]);
    expect(await eventsAt(server)).toMatchObject([
      { type: 'ticket.closed', data: { ticket: { id, transcript, transcript_truncated: false } } },
    ]);
  });

  it("gets a ticket's transcript as it was at the close, however late the event ends", async ({ expect }) => {
    const { relevo } = context;
    const { server, settings } = await receiver('desk');
    const held = latch();
    const slow = await relevo.handler(() => held.opened.then(() => replying('much later')));
    const bot = await relevo.addBot('telegram', {
      routes: [{ when: { type: 'ticket' }, http: slow.action }, ...ROUTES],
      tenant: { crm: { webhooks: [settings] } },
    });
    await closeTicketOf(bot);
    const [{ ticket }] = await eventsAt(slow);
    await until('the close is past', () => Date.now() > Date.parse(ticket.closed_at) + 2000);
    held.open();
    const [{ data }] = await eventsAt(server);
    expect(data.ticket.transcript.at(-1)).toMatchObject({ text: 'It ships today' });
  });

  it('that is removed leaves dead letters of what waited for it', async ({ expect }) => {
    const { server, settings } = await receiver('old');
    await server.stop();
    const bot = await botWith({ webhooks: [settings] });
    await ask(bot, { user, text: '/city Lima' });
    await context.relevo.apply({ tenants: [{ id: bot.name }] });
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'crm_destination_removed' }]);
  });
});

describe.concurrent('a CRM', () => {
  it('that is down holds up no reply, even with more waiting than the backlog cap', async ({ expect }) => {
    const { relevo } = context;
    const { hubspot, bot } = await hubspotBot();
    await hubspot.stop();
    const count = 2 * BACKLOG;
    for (const index of range(count)) expect(await ask(bot, { user, text: `/city ${index}` })).toBe('saved');
    await until('the backlog has been counted', async () => {
      return (
        (await relevo.metric('relevo_backlog_jobs', `tenant_id="${bot.name}"`, 'stage="router"')) >= count
      );
    });
    expect(relevo.processes[0].lines.join()).not.toContain('backlog is full');
    const retries = (metric: string) => relevo.metric(metric, `tenant_id="${bot.name}"`, 'outcome="retry"');
    await expect.poll(() => retries('relevo_tasks_total')).toBeGreaterThan(0);
    expect(await retries('relevo_events_handled_total')).toBe(0);
    expect(await bot.say({ user, text: 'still there?' }).accepted).toMatchObject({ ok: true, attempts: 1 });
    expect((await receivedBy(bot, user, count + 1)).at(-1)).toBe('echo still there?');

    await hubspot.listen();
    await expect
      .poll(() => contactsIn(hubspot), { timeout: 20_000 })
      .toMatchObject([{ city: `${count - 1}` }]);
  });

  it('that the tenant does not have makes a dead letter of an answer that names it', async ({ expect }) => {
    const { bot } = await handledBot(context.relevo, 'telegram', () => ({
      ...replying('x'),
      crm: { contact: {} },
    }));
    bot.say({ user, text: 'hi' });
    expect(await context.relevo.deadLetters(bot)).toMatchObject([
      { reason: 'invalid_answer', detail: 'crm: the tenant has no "crm" settings' },
    ]);
  });

  it('is told nothing more of a user who was erased while it was down', async ({ expect }) => {
    const { relevo } = context;
    const { hubspot, bot } = await hubspotBot();
    await hubspot.stop();
    const gone = 77012345;
    await ask(bot, { user: gone, text: '/city Zanzibar' });
    await ask(bot, { user: gone, group: '-4001', text: '/city Zanzibar' });
    await ask(bot, { user, text: '/city Lima' });
    await until('a write waits behind another', () => countOf(relevo, 'router.jobs', bot.name));
    const { tables } = await exported(relevo, '--tenant', bot.name, '--bot', bot.name, '--user', `${gone}`);
    expect(tables).toEqual(expect.arrayContaining(['router jobs', 'router lanes']));

    await eraseUser(relevo, { id: bot.name }, bot, `${gone}`);
    expect(await placesWith(relevo, ['Zanzibar', `${gone}`])).toEqual([]);
    await hubspot.listen();
    await expect.poll(() => contactsIn(hubspot)).toMatchObject([{ city: 'Lima' }]);
  });
});
