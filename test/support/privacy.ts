import { expect } from 'vitest';
import type { SayInput, SimulatedBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS } from './bots.js';
import { ask } from './exchanges.js';
import { Respond } from './handler-server.js';
import type { Installation } from './installation.js';
import { accepted, reached } from './sends.js';
import { until } from './until.js';

export type Shop = Awaited<ReturnType<typeof openShop>>;
export type Customer = ReturnType<typeof customer>;

/** Someone whose every id, and all that they write, can be searched for. */
export function customer(word: string, digit: number) {
  const idAt = (place: number) => `${place}${digit}0973${digit}4861${digit}`;
  const ids = { telegram: idAt(1), discord: idAt(2), dm: idAt(3), phone: idAt(4), newPhone: idAt(5) };
  return { word, ...ids, markers: [word, ...Object.values(ids)] };
}

/** A tenant with a bot on each platform. Its handler counts, and fails or stalls on request. */
export async function openShop(relevo: Installation, id: string, bot: object = {}) {
  const handler = await relevo.handler(({ text = '', state, user }) => {
    if (text.includes('fail')) return new Respond(400);
    if (text.includes('stall')) return new Respond(429, '', { 'retry-after': '600' });
    const count = Number(state.count ?? 0) + 1;
    const name = text.includes('anonymous') ? undefined : user?.name;
    return { replies: [{ text: `${name ?? 'all'} ${count}` }], state: { count, name } };
  });
  const [telegram, discord] = (['telegram', 'discord'] as const).map((channel) =>
    relevo.simulate(channel, { limits: false }),
  );
  const whatsapp = relevo.simulate<WhatsAppApp>('whatsapp', { limits: false, statuses: false });
  const bots = [telegram, discord, whatsapp];
  // A route of its own, so that stalling closes no gate but that one.
  const routes = [
    { when: { command: 'stall' }, http: handler.action },
    { when: { type: 'message' }, http: handler.action },
  ];
  await relevo.apply({
    tenants: [{ id, routes }],
    bots: bots.map((each) => ({ ...credentialsOf(each), tenant: id, limits: NO_LIMITS, ...bot })),
  });
  return { id, handler, telegram, discord, whatsapp, bots };
}

export function send(relevo: Installation, { id }: Shop, bot: SimulatedBot, message: object) {
  return accepted(relevo, bot, { tenant_id: id, ...message });
}

export async function countOf(relevo: Installation, table: string, tenant: string, condition = 'true') {
  const sql = `SELECT count(*)::int FROM ${table} WHERE tenant_id = $1 AND ${condition}`;
  return (await relevo.sql(sql, [tenant]))[0].count as number;
}

/** Leaves state, history, statuses, dead letters and waiting jobs, on every platform. */
export async function visit(relevo: Installation, shop: Shop, person: Customer) {
  const { id, telegram, discord, whatsapp } = shop;
  const { word: name, phone, newPhone } = person;
  const lettersBefore = await countOf(relevo, 'dlq_inspector.dead_letters', id);
  const places: [SimulatedBot, SayInput][] = [
    [telegram, { user: person.telegram, name }],
    [telegram, { user: person.telegram, name, group: '-4001' }],
    [discord, { user: person.discord, name, chat: person.dm }],
    [whatsapp, { user: phone, name }],
  ];
  for (const [bot, place] of places) {
    await ask(bot, { ...place, text: `/hello ${name}` });
    await bot.say({ ...place, text: `/fail ${name} \u0000` }).accepted;
  }

  const sentId = await send(relevo, shop, whatsapp, {
    chat_id: phone,
    text: `for ${name}`,
    metadata: { name },
  });
  await reached(relevo, sentId, 'sent');
  await whatsapp.report(whatsapp.sent.at(-1)!, 'failed', { code: 131026 }).accepted;
  await until(
    'the letters have arrived',
    async () =>
      (await countOf(relevo, 'dlq_inspector.dead_letters', id)) === lettersBefore + places.length + 1,
  );
  await whatsapp.changeNumber({ user: phone, name, to: newPhone }).accepted;
  await until('the new number is known', () => countOf(relevo, 'router.aliases', id, `name = '${newPhone}'`));
  expect(await ask(whatsapp, { user: newPhone, name, text: `moved ${name}` })).toMatch(/ [2-9]$/);

  const jobsBefore = await countOf(relevo, 'router.jobs', id);
  await telegram.say({ user: person.telegram, name, text: `/stall ${name}` }).accepted;
  await telegram.say({ user: person.telegram, name, text: `behind ${name}` }).accepted;
  await until(
    'a job waits behind another',
    async () => (await countOf(relevo, 'router.jobs', id)) > jobsBefore,
  );
  await until('the sender is idle', async () => (await countOf(relevo, 'outbound_sender.lanes', id)) === 0);
}

export async function completed(relevo: Installation, { tenant_id, id }: { tenant_id: string; id: string }) {
  const path = `/v1/tenants/${tenant_id}/erasures/${id}`;
  const whenComplete = async () => {
    const { body } = await relevo.api('GET', path);
    return body.status === 'completed' && body;
  };
  // It takes turns with those of other tests, and waits for their messages to leave the broker.
  return until('the erasure completes', whenComplete, { timeoutMs: 120_000 });
}

export async function eraseUser(
  relevo: Installation,
  { id }: Pick<Shop, 'id'>,
  bot: SimulatedBot,
  user_id: string,
) {
  const { status, body } = await relevo.api('POST', `/v1/tenants/${id}/users/erase`, {
    bot_id: bot.name,
    user_id,
  });
  expect(status, `${body.detail}`).toBe(202);
  return completed(relevo, body);
}

export async function eraseTenant(relevo: Installation, id: string) {
  const { code, stderr } = await relevo.cli(['privacy', 'erase', '--tenant', id, '--all', '--yes']);
  expect({ code, stderr }).toMatchObject({ code: 0 });
}

export async function exported(relevo: Installation, ...args: string[]) {
  const { code, stdout, stderr } = await relevo.cli(['privacy', 'export', ...args]);
  const lines = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const tables = new Set(lines.flatMap(({ service, table }) => (table ? [`${service} ${table}`] : [])));
  return { code, stderr, text: stdout, lines, tables: [...tables].sort() };
}
