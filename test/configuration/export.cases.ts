import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { configFileSchema } from '#contracts';
import { credentialsOf, NO_LIMITS } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { api, applyFile, context, statusOf, telegramBot, user } from './shared.js';

async function exported(flags: string[] = [], env = {}) {
  const { code, stdout, stderr } = await context.relevo.cli(['export', ...flags], env);
  expect([code, stderr]).toEqual([0, '']);
  return stdout;
}

describe('relevo apply --dry-run', () => {
  it('shows each field that would change, no secret, and changes nothing', async () => {
    const bot = { ...telegramBot('dry', 'dry'), token: '7:stored-token' };
    const { version } = await context.relevo.apply({
      tenants: [{ id: 'dry', vars: { plan: 'small', old: 'x' }, secrets: { stripe: 'sk_stored' } }],
      bots: [bot],
    });
    const audit = (await api('GET', '/v1/audit?tenant_id=dry')).body;
    const file = JSON.stringify({
      tenants: [{ id: 'dry', vars: { plan: 'large' }, secrets: { stripe: 'sk_given' } }, { id: 'dry-new' }],
      bots: [{ ...bot, token: '${TOKEN}' }],
    });
    const { code, stdout } = await applyFile('dry.json', file, { TOKEN: '7:given-token' }, '--dry-run');

    expect(code).toBe(0);
    expect(stdout.split('\n').map((line) => line.trim().replace(/ +/g, ' '))).toEqual(
      expect.arrayContaining([
        'tenant dry updated',
        '~ vars.plan: "small" -> "large"',
        '- vars.old: "x"',
        '~ secrets.stripe: (secret, changed)',
        'tenant dry-new created',
        'bot dry updated',
        '~ token: (secret, changed)',
        `A dry run, so nothing was changed: the configuration is at version ${version}.`,
      ]),
    );
    const answer = await api('POST', '/v1/config?dry_run=true&prune=true', { tenants: [{ id: 'dry' }] });
    expect(answer.body.changes).toContainEqual(expect.objectContaining({ id: 'dry', action: 'removed' }));
    expect(stdout + JSON.stringify(answer.body)).not.toMatch(/(stored|given)-token|sk_/);

    expect((await api('GET', '/v1/config')).body.version).toBe(version);
    expect(await statusOf('/v1/tenants/dry-new')).toBe(404);
    expect((await api('GET', '/v1/audit?tenant_id=dry')).body).toEqual(audit);
  });
});

describe('relevo export', () => {
  it('writes the whole installation, with no secret, as a file that changes nothing', async () => {
    const { relevo } = context;
    const bots = (['telegram', 'discord', 'whatsapp'] as const).map((channel) => relevo.simulate(channel));
    const { action } = await relevo.handler(() => undefined);
    await relevo.apply({
      handlers: [{ id: 'logic', ...action }],
      profiles: [{ id: 'plan', routes: [{ handler: 'logic' }] }],
      tenants: [
        {
          id: 'whole',
          extends: 'plan',
          routes: [{ http: action }],
          // Elsewhere, a `base_url` decides whether the secret beside it is kept.
          secrets: { stripe: 'sk_whole', base_url: 'https://shop.example/private' },
        },
      ],
      bots: bots.map((bot) => ({ ...credentialsOf(bot), tenant: 'whole' })),
    });
    const yaml = await exported();
    const [telegram, discord, whatsapp] = bots.map(credentialsOf);
    const secrets = [telegram.token, telegram.webhook_secret, discord.token, whatsapp.app_secret];
    for (const secret of [...secrets, whatsapp.numbers?.[0].access_token, action.secret, 'sk_whole'])
      expect(yaml).not.toContain(secret);
    expect(parse(yaml)).toMatchObject({ handlers: [{ id: 'logic', secret: { keep: true } }] });

    expect(await applyFile('whole.yaml', yaml, {}, '--prune')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Nothing to change'),
    });
  });

  it('keeps secrets and text like ${NAME} through an edit, since the server expands nothing', async () => {
    const { relevo } = context;
    const text = 'first ${RELEVO_ADMIN_TOKEN} $${PATH} ${UNSET:-x}';
    const bot = await relevo.addBot('telegram', { routes: [{ reply: { text } }] });
    expect(await ask(bot, { user, text: 'hi' })).toBe(text);

    const yaml = await exported(['--tenant', bot.name]);
    expect(parse(yaml)).toMatchObject({ tenants: [{ id: bot.name }], bots: [{ id: bot.name }] });
    const edited = yaml.replace('first', 'second').replace(`${NO_LIMITS.per_second}`, '500');
    expect((await applyFile('edited.yaml', edited)).stdout).toMatch(/bot +\S+ +updated/);
    await relevo.apply({});
    expect(await ask(bot, { user, text: 'hi' })).toBe(text.replace('first', 'second'));
  });

  it('gives a key its own part, which it can apply back', async () => {
    const bot = await context.relevo.addBot('telegram');
    const env = { RELEVO_TOKEN: (await context.relevo.keyFor(bot.name, ['manage'])).key };
    const yaml = await exported([], env);
    expect(parse(yaml)).toMatchObject({ version: 1, tenants: [{ id: bot.name }], bots: [{ id: bot.name }] });
    const before = (await api('GET', '/v1/tenants')).body.data.length;
    expect((await applyFile('own.yaml', yaml.replace('echo', 'own'), env, '--prune')).stdout).toContain(
      'Applied: the configuration is at version 2.',
    );
    expect((await api('GET', '/v1/tenants')).body.data).toHaveLength(before);
  });

  it('names the line of a kept secret that has nothing to keep', async () => {
    const copy =
      'bots:\n  - { id: copy, channel: telegram, tenant: dry, mode: polling, token: { keep: true } }';
    expect(await applyFile('copy.yaml', copy)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/copy.yaml:2:\d+: bots\[0\].token: has no stored secret to keep/),
    });
  });
});

describe('the JSON Schema', () => {
  it('is served without a token, and printed without a server', async () => {
    const served = await fetch(`${context.relevo.processes[0].url}/v1/config/schema.json`);
    const printed = await context.relevo.cli(['config', 'schema'], { RELEVO_URL: undefined });
    expect(await served.json()).toEqual(configFileSchema());
    expect(JSON.parse(printed.stdout)).toEqual(configFileSchema());
  });
});
