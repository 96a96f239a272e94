import { SCOPES } from '#contracts';
import type { DiscordBot, TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS } from '../support/bots.js';
import { replying } from '../support/handled-bot.js';
import { Respond } from '../support/handler-server.js';
import type { Installation } from '../support/installation.js';
import { until } from '../support/until.js';
import { MARK } from './seed.js';
import { broadcasts } from './seeds/broadcasts.js';
import { integrations } from './seeds/integrations.js';
import { reminders } from './seeds/reminders.js';
import { slow } from './seeds/slow.js';
import { subscriptions } from './seeds/subscriptions.js';
import { tickets } from './seeds/tickets.js';

const SEEDS = [broadcasts, integrations, reminders, slow, subscriptions, tickets];

const [ACME_GUILD, GLOBEX_GUILD] = ['1200000000000000001', '1200000000000000002'];
const OWN_GUILD = '1200000000000000003';

/** The tenant `acme` with something of every kind, and `globex`, which shares two bots with it. */
export async function populate(relevo: Installation) {
  const handler = await relevo.handler(({ text }) =>
    text?.startsWith('fail') ? new Respond(400, MARK) : { ...replying(`${MARK} reply`), state: { MARK } },
  );
  const telegram = relevo.simulate<TelegramBot>('telegram', { limits: false, name: 'acme-telegram' });
  const spare = relevo.simulate<TelegramBot>('telegram', { limits: false, name: 'globex-telegram' });
  const discord = relevo.simulate<DiscordBot>('discord', { limits: false, name: 'shared-discord' });
  const account = { businessAccountId: '90002' };
  const whatsapp = relevo.simulate<WhatsAppApp>('whatsapp', {
    limits: false,
    name: 'meta-app',
    numbers: [account, account],
  });
  const ownDiscord = relevo.simulate<DiscordBot>('discord', { limits: false, name: 'acme-discord' });
  const ownWhatsapp = relevo.simulate<WhatsAppApp>('whatsapp', {
    limits: false,
    name: 'acme-whatsapp',
    numbers: [{}, {}],
  });
  const { numbers, ...app } = credentialsOf(whatsapp);
  const routes = [...SEEDS.flatMap((seed) => seed.routes ?? []), { name: MARK, http: handler.action }];
  const settings = Object.assign({}, ...SEEDS.map((seed) => seed.settings));
  await relevo.apply({
    tenants: [
      { id: 'acme', ...settings, routes, vars: { MARK }, secrets: { [`${MARK}_key`]: `${MARK} secret` } },
      { id: 'globex' },
      { id: 'landlord' },
    ],
    bots: [
      { ...credentialsOf(telegram), tenant: 'acme' },
      { ...credentialsOf(ownDiscord), tenant: 'acme', guilds: { [OWN_GUILD]: 'acme' } },
      { ...credentialsOf(ownWhatsapp), tenant: 'acme' },
      { ...credentialsOf(spare), tenant: 'globex' },
      {
        ...credentialsOf(discord),
        tenant: 'landlord',
        limits: NO_LIMITS,
        guilds: { [ACME_GUILD]: 'acme', [GLOBEX_GUILD]: 'globex' },
      },
      {
        ...app,
        tenant: 'landlord',
        numbers: [
          { ...numbers[0], tenant: 'acme' },
          { ...numbers[1], tenant: 'globex' },
        ],
      },
    ],
  });

  const owner = await relevo.keyFor('acme', [...SCOPES]);
  const spareKey = await relevo.api('POST', '/v1/keys', { tenant_id: 'acme', name: MARK });
  const template = await owner.api('POST', '/v1/templates', {
    bot_id: whatsapp.name,
    name: MARK,
    language: 'en',
    category: 'utility',
    components: [{ type: 'BODY', text: MARK }],
  });
  const call = await owner.api('POST', '/v1/calls', {
    bot_id: telegram.name,
    method: 'sendMessage',
    params: { chat_id: '42', text: MARK },
  });
  telegram.say({ user: 42, text: MARK });
  for (const user of [43, 44, 45]) telegram.say({ user, text: `fail ${MARK}` });
  const letters = await relevo.deadLetters(telegram, 3);
  const listed = async (what: string) => (await owner.api('GET', `/v1/${what}?chat_id=42`)).body.data;
  await until(
    'both sends have ended',
    async () => (await listed('messages')).filter(({ ended_at }) => ended_at).length === 2,
  );

  const erasure = await owner.api('POST', '/v1/tenants/acme/users/erase', {
    bot_id: telegram.name,
    user_id: '46',
  });
  await until(
    'the erasure has ended',
    async () => (await owner.api('GET', `/v1/tenants/acme/erasures/${erasure.body.id}`)).body.completed_at,
  );

  const planted: string[] = [];
  for (const seed of SEEDS) planted.push(...((await seed.plant?.({ relevo, owner, telegram })) ?? []));

  const things = [
    erasure.body,
    spareKey.body,
    template.body,
    call.body,
    ...letters,
    ...(await Promise.all(['messages', 'events', 'conversations'].map(listed))).flat(),
  ];
  const privateIds = [
    ...new Set(things.map(({ id }) => id)),
    ...[telegram, ownDiscord, ownWhatsapp].map(({ name }) => name),
    ...planted,
    ACME_GUILD,
    OWN_GUILD,
    ownWhatsapp.numbers[0].phoneNumberId,
    numbers[0].phone_number_id,
    `${MARK}_key`,
  ];
  return {
    owner,
    privateIds,
    traceIds: [...new Set(things.flatMap(({ trace_id }) => trace_id ?? []))],
    sharedIds: [discord.name, whatsapp.name, '1'],
    bots: [telegram, discord, whatsapp, ownDiscord, ownWhatsapp],
  };
}

/** Upkeep and the pipeline change these by themselves. */
const RESTLESS = ['chores', 'lanes', 'outbox'];

/** Every row of acme's, and every bot, found by the catalog so that no new table is left out. */
export async function holdingsOf(relevo: Installation) {
  const tables = await relevo.sql(
    "SELECT table_schema || '.' || table_name AS name FROM information_schema.columns WHERE column_name = 'tenant_id' AND table_name <> ALL ($1) ORDER BY 1",
    [RESTLESS],
  );
  const selects = tables.map(
    ({ name }) =>
      `SELECT '${name}' AS name, (to_jsonb(t) - ARRAY['updated_at', 'status_at', 'quality_at', 'category_at'])::text AS content FROM ${name} t WHERE tenant_id IN ('acme', 'landlord')`,
  );
  return relevo.sql(`${selects.join(' UNION ALL ')} ORDER BY 1, 2`);
}
