import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import type { DiscordBot, TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, ECHO, textsTo } from '../support/bots.js';
import { type ConsoleContext, expectPresentable, HOSTILE } from './shared.js';

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last().click();

async function fill(page: Page, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
}

export function botsCases(context: ConsoleContext) {
  const stored = (id: string) => context.relevo.api('GET', `/v1/bots/${id}`);

  /** Opens the first step with the key of a new tenant, and answers it. */
  async function startAdding(platform: string, id: string) {
    await context.relevo.apply({ tenants: [{ id, routes: [ECHO] }] });
    const { key } = await context.relevo.keyFor(id, ['read', 'manage']);
    const page = await context.open('/bots', { token: key });
    await page.getByText('No bots yet').waitFor();
    await page.getByRole('link', { name: 'Add a bot' }).click();
    await page.getByLabel('Platform').selectOption(platform);
    await fill(page, { 'Bot id': id });
    await press(page, 'Next');
    return page;
  }

  it('adds a Telegram bot, saving nothing until its token has been checked', async () => {
    const { relevo } = context;
    const taken = await relevo.addBot('telegram');
    const bot = relevo.simulate<TelegramBot>('telegram');
    const page = await context.open(`/tenants/${taken.name}`);
    await page.getByRole('link', { name: 'Add a bot' }).click();
    await fill(page, { 'Bot id': taken.name });
    await expectPresentable(page, 'add-bot-platform');
    await press(page, 'Next');
    await fill(page, { 'Bot token': 'not a token' });
    await press(page, 'Check credentials');
    await page.getByText('must be a token from BotFather').waitFor();

    await fill(page, { 'Bot token': `${bot.token}x` });
    await press(page, 'Check credentials');
    await page.getByText(`the bot ${taken.name} exists`).waitFor();
    await fill(page, { 'Bot id': bot.name });
    await press(page, 'Next');
    await press(page, 'Check credentials');
    await page.getByText('The check found a problem').waitFor();
    await page.getByRole('link', { name: 'Tenants' }).click();
    await press(page, 'Stay');

    await press(page, 'Back');
    await fill(page, { 'Bot token': ` ${bot.token} ` });
    await press(page, 'Check credentials');
    await page.getByText('The platform accepts these credentials').waitFor();
    await expectPresentable(page, 'add-bot-result');
    expect((await stored(bot.name)).status).toBe(404);

    await press(page, 'Add the bot');
    await page.getByText('already polling Telegram').waitFor();
    await expect
      .poll(async () => (await relevo.api('POST', `/v1/bots/${bot.name}/check`)).body.findings)
      .toContainEqual(expect.objectContaining({ subject: 'polling', status: 'ok' }));
    bot.say({ user: 1, text: 'hi' });
    await expect.poll(() => textsTo(bot, 1)).toEqual(['echo hi']);
  });

  it('adds a bot, and replaces its token, against the advice of a check', async () => {
    const bot = context.relevo.simulate<TelegramBot>('telegram');
    const page = await startAdding('Telegram', bot.name);
    await fill(page, { 'Bot token': `${bot.token}x` });
    await press(page, 'Check credentials');
    await press(page, 'Add it anyway');
    await page.getByRole('link', { name: 'Go to the bot' }).click();
    const { body, headers } = await stored(bot.name);
    expect(body).toMatchObject({ tenant: bot.name, mode: 'polling' });

    await press(page, 'Replace credentials');
    await fill(page, { 'Bot token': `${bot.token}y` });
    await press(page, 'Check and save');
    await page.getByText('so nothing was saved').waitFor();
    expect((await stored(bot.name)).headers.get('etag')).toBe(headers.get('etag'));
    await press(page, 'Save anyway');
    await page.getByText('Credentials replaced').waitFor();
    expect((await stored(bot.name)).headers.get('etag')).not.toBe(headers.get('etag'));
    await context.relevo.api('DELETE', `/v1/bots/${bot.name}`);
  });

  it('warns of a webhook that points elsewhere, and gives the secret to register its own with', async () => {
    const { relevo } = context;
    const bot = relevo.simulate<TelegramBot>('telegram');
    const id = `${bot.name}-moved`;
    const page = await startAdding('Telegram', id);
    await fill(page, { 'Bot token': bot.token });
    await page.getByLabel('Receive updates by').selectOption('webhook');
    await press(page, 'Check credentials');
    await page.getByText('which is not this bot here').waitFor();
    await press(page, 'Add the bot');
    await page.getByText("Call Telegram's setWebhook").waitFor();
    const [url, secret] = await page.locator('dd code').allTextContents();
    const headers = { 'content-type': 'application/json', 'x-telegram-bot-api-secret-token': secret };
    const deliver = () => fetch(url, { method: 'POST', headers, body: '{"update_id":1}' });
    await expect.poll(async () => (await deliver()).status).toBe(200);
  });

  it("adds a Discord bot, and catches a public key that is not the application's", async () => {
    const bot = context.relevo.simulate<DiscordBot>('discord');
    const page = await startAdding('Discord', bot.name);
    await fill(page, {
      'Application id': bot.applicationId,
      'Public key': 'a'.repeat(64),
      'Bot token': bot.token,
    });
    await page.getByLabel('Connect to the Gateway').uncheck();
    await press(page, 'Check credentials');
    await page.getByText("is not the application's").waitFor();
    await press(page, 'Back');
    await fill(page, { 'Public key': bot.publicKey });
    await press(page, 'Check credentials');
    await press(page, 'Add the bot');
    await page.getByText(`/webhooks/discord/${bot.name}`).waitFor();
    await page.getByText('as the Interactions Endpoint URL').waitFor();
    expect((await stored(bot.name)).body).toMatchObject({ tenant: bot.name, public_key: bot.publicKey });
  });

  it('adds a WhatsApp bot, and ends with a URL and a verify token that Meta could use', async () => {
    const app = context.relevo.simulate<WhatsAppApp>('whatsapp');
    const [number] = app.numbers;
    const page = await startAdding('WhatsApp', app.name);
    await fill(page, {
      'App secret': app.appSecret,
      'Phone number id': number.phoneNumberId,
      'Business account id': number.businessAccountId,
      'Access token': number.accessToken,
    });
    await expectPresentable(page, 'add-bot-credentials');
    await press(page, 'Check credentials');
    await press(page, 'Add the bot');
    await page.getByText(`${app.name} was added.`).waitFor();
    const [url, token] = await page.locator('dd code').allTextContents();
    const handshake = `${url}?hub.mode=subscribe&hub.challenge=42&hub.verify_token=${token}`;
    await expect.poll(async () => (await fetch(handshake)).text()).toBe('42');
    await expectPresentable(page, 'add-bot-done');

    await page.getByRole('link', { name: 'Go to the bot' }).click();
    await press(page, 'Check now');
    await page.getByText('its token is accepted').waitFor();
    await expectPresentable(page, 'bot');
    expect(await page.content()).not.toContain(token);
  });

  it('adds a bot for the tenant whose page asked, although another is in view', async () => {
    const bot = context.relevo.simulate<TelegramBot>('telegram');
    await context.relevo.apply({ tenants: [{ id: 'in-view' }, { id: 'asked-for' }] });
    const page = await context.open('/bots/new?tenant=in-view&for=asked-for');
    await fill(page, { 'Bot id': bot.name });
    await press(page, 'Next');
    await fill(page, { 'Bot token': bot.token });
    await press(page, 'Check credentials');
    await press(page, 'Add the bot');
    expect(await page.getByRole('link', { name: 'Go to the bot' }).getAttribute('href')).toContain(
      'tenant=asked-for',
    );
    expect((await stored(bot.name)).body.tenant).toBe('asked-for');
  });

  it('shows a suspended bot, and resumes it before its next probe is due', async () => {
    const { relevo } = context;
    const app = await relevo.addBot<WhatsAppApp>('whatsapp', {
      bot: { window: 'ignore' },
      simulator: { statuses: false, window: 'off' },
    });
    const page = await context.open(`/bots/${app.name}`);
    const { body } = await relevo.send(app, { chat_id: '15550001', text: 'fails later' });
    await expect
      .poll(async () => (await relevo.api('GET', `/v1/messages/${body.id}`)).body.status)
      .toBe('sent');
    app.report(app.sent[0], 'failed', { code: 131042 });
    await relevo.deadLetters(app);
    await relevo.send(app, { chat_id: '15550002', text: 'held' });
    await page.getByRole('alert').getByText('billing_problem').waitFor();
    expect(textsTo(app, '15550002')).toEqual([]);

    await press(page, 'Resume');
    // Left alone, this suspension holds for 30 s.
    await expect.poll(() => textsTo(app, '15550002'), { timeout: 10_000 }).toEqual(['held']);
    const audit = await relevo.api('GET', `/v1/audit?action=bot.resumed&target=${app.name}`);
    expect(audit.body.data).toHaveLength(1);
  });

  it('replaces a token only once it is accepted, keeps the other secret, and removes the bot', async () => {
    const { relevo } = context;
    const bot = relevo.simulate<TelegramBot>('telegram');
    await relevo.register(bot, { bot: { token: `${bot.token}old` } });
    await relevo.send(bot, { chat_id: '1', text: 'held' });
    const page = await context.open(`/bots?tenant=${bot.name}`, { isIntercepted: true });
    await page.getByRole('cell', { name: 'Suspended' }).waitFor();
    await expectPresentable(page, 'bots');
    await page.goto(`/console/bots/${bot.name}`);
    await page.getByRole('alert').getByText('invalid_token').waitFor();
    await expectPresentable(page, 'bot-suspended');
    const etag = (await stored(bot.name)).headers.get('etag');
    // Cancel, pressed while the platform is being asked, saves nothing.
    await page.route('**/bots/check*', (route) => press(page, 'Cancel').then(() => route.continue()), {
      times: 1,
    });
    await press(page, 'Replace credentials');
    await fill(page, { 'Bot token': bot.token });
    await Promise.all([page.waitForResponse('**/bots/check*'), press(page, 'Check and save')]);

    await press(page, 'Replace credentials');
    await fill(page, { 'Bot token': bot.token });
    const body = { ok: false, error_code: 400, description: HOSTILE };
    bot.inject({ action: 'getMe', fault: { kind: 'refusal', status: 400, body } });
    await press(page, 'Check and save');
    await page.getByRole('list', { name: 'Findings' }).getByText('<script>alert(2)</script>').waitFor();
    await expectPresentable(page, 'bot-credentials');
    expect((await stored(bot.name)).headers.get('etag')).toBe(etag);

    await press(page, 'Check and save');
    await page.getByText('Credentials replaced').waitFor();
    await page.getByText('Active', { exact: true }).waitFor();
    bot.say({ user: 1, text: 'hi' });
    await expect.poll(() => textsTo(bot, 1)).toEqual(['held', 'echo hi']);

    await press(page, 'Remove');
    await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
    await page.getByText('Bot removed').waitFor();
    expect((await stored(bot.name)).status).toBe(404);
  });

  it("shows a key its own and its shared bots, and lets it neither see, check nor resume another's", async () => {
    const { relevo } = context;
    const [own, other] = [await relevo.addBot('telegram'), await relevo.addBot('telegram')];
    const shared = await relevo.addBot('discord', { bot: { guilds: { 1201: own.name, 1202: other.name } } });
    const { key, api } = await relevo.keyFor(own.name, ['read', 'manage']);
    const page = await context.open('/bots', { token: key });
    const links = page.getByRole('table').getByRole('link');
    await expect.poll(() => links.allTextContents()).toEqual([shared.name, own.name]);
    await links.first().click();
    await page.getByRole('cell', { name: '1201' }).waitFor();
    expect(await page.getByRole('main').textContent()).not.toContain('1202');
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    await page.goto(`/console/bots/${other.name}`);
    await page.getByText('It was not found.').waitFor();

    const mine = { ...credentialsOf(own), tenant: own.name, token: { keep: true } };
    const answers = await Promise.all([
      api('POST', `/v1/bots/${other.name}/resume`),
      api('POST', `/v1/bots/${shared.name}/resume`),
      api('POST', '/v1/bots/check?replace=true', mine),
      api('POST', '/v1/bots/check?replace=true', { ...mine, id: other.name }),
      api('POST', '/v1/bots/check?replace=true', {
        ...credentialsOf(own),
        tenant: own.name,
        api_root: relevo.simulator.roots.telegram,
      }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([404, 403, 200, 400, 403]);
  });
}
