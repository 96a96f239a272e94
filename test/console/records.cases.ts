import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import type { WhatsAppApp } from '../../apps/simulator/src/index.js';
import { range } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { latch } from '../support/latch.js';
import { type ConsoleContext, expectPresentable, HOSTILE } from './shared.js';

/** As much of it as a key's name may hold. */
const HOSTILE_NAME = HOSTILE.slice(0, 100);

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const field = (page: Page, label: string) => page.getByRole('main').getByLabel(label, { exact: true });
const rowsOf = (page: Page, table: string) =>
  page.getByRole('table', { name: table, exact: true }).locator('tbody tr');
const cellsOf = (page: Page, table: string) =>
  rowsOf(page, table).evaluateAll((rows) =>
    rows.map((row) => [...row.children].map((cell) => cell.textContent)),
  );
const confirm = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true }).click();

export function recordsCases(context: ConsoleContext) {
  async function addTenant(channel: 'telegram' | 'whatsapp' = 'telegram', tenant?: object) {
    const bot = await context.relevo.addBot<WhatsAppApp>(channel, { tenant });
    return { bot, ...(await context.relevo.keyFor(bot.name, ['read', 'send', 'manage'])) };
  }

  it("writes a template, follows Meta's review, and deletes it", async () => {
    const { bot, key } = await addTenant('whatsapp');
    const page = await context.open('/templates', { token: key });
    await page.getByText('No templates').waitFor();
    await page.getByRole('link', { name: 'New template' }).click();
    await field(page, 'Body').fill('Order {{2}} is ready, {{1}}.');
    await field(page, 'Example for {{1}}').fill('Ana');
    await field(page, 'Example for {{2}}').fill('A-17');
    await field(page, 'Name').fill('order_ready');
    await field(page, 'Language').fill('en_US');
    await field(page, 'Reply buttons (optional)').fill('Thanks\n\nLater');
    await field(page, 'Footer (optional)').fill('too long '.repeat(9));
    await button(page, 'Submit to Meta').click();
    await page.getByRole('alert').getByText('Meta refused').waitFor();

    await field(page, 'Footer (optional)').fill('The corner shop');
    await page.getByRole('link', { name: 'Keys' }).click();
    await confirm(page, 'Stay');
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await expectPresentable(page, 'template-new');
    await button(page, 'Submit to Meta').click();
    await page.getByText('In review').waitFor();
    expect(bot.templates.list()).toMatchObject([
      {
        name: 'order_ready',
        components: [
          { type: 'BODY', example: { body_text: [['Ana', 'A-17']] } },
          { type: 'FOOTER', text: 'The corner shop' },
          { type: 'BUTTONS', buttons: [{ text: 'Thanks' }, { text: 'Later' }] },
        ],
      },
    ]);

    bot.templates.setStatus({ name: 'order_ready' }, 'REJECTED', 'INCORRECT_CATEGORY');
    await page.getByText('Wrong category').waitFor();
    await expectPresentable(page, 'template');
    await button(page, 'Delete').click();
    await confirm(page, 'Delete');
    await page.getByRole('heading', { name: 'Templates' }).waitFor();
    expect(bot.templates.list()).toEqual([]);
  });

  it('syncs and filters templates, and shows their text as text', async () => {
    const { bot } = await addTenant('whatsapp');
    bot.templates.add({ name: 'welcome', body: HOSTILE });
    bot.templates.add({ name: 'offer', category: 'MARKETING', status: 'PAUSED' });
    const page = await context.open(`/templates?tenant=${bot.name}`);
    await button(page, 'Sync').click();
    await confirm(page, 'Sync');
    const names = () => rowsOf(page, 'Templates').getByRole('link').allTextContents();
    await expect.poll(names).toEqual(['offer', 'welcome']);
    await expectPresentable(page, 'templates');

    await field(page, 'Status').selectOption('Approved');
    await page.reload();
    await expect.poll(names).toEqual(['welcome']);
    await page.getByRole('link', { name: 'welcome' }).click();
    await page.getByRole('heading', { name: 'welcome' }).waitFor();
    await page.getByText(HOSTILE, { exact: true }).waitFor();
    await expectPresentable(page, 'template-hostile');
  });

  it('shows a new key once, with the chosen scopes and expiry, and revokes it', async () => {
    const { bot } = await addTenant();
    const page = await context.open('/keys');
    await button(page, 'New key').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Tenant', { exact: true }).selectOption(bot.name);
    await field(page, 'Name').fill(HOSTILE_NAME);
    await dialog.getByRole('checkbox', { name: /^send/ }).uncheck();
    await dialog.getByRole('checkbox', { name: /^support/ }).check();
    await field(page, 'Expires').selectOption('In 30 days');
    await expectPresentable(page, 'key-new');
    await confirm(page, 'Create');
    const key = await page.getByRole('dialog', { name: 'Copy the key now' }).locator('code').textContent();
    await expectPresentable(page, 'key-once');
    const session = () =>
      context.relevo.api('GET', '/v1/session', undefined, { authorization: `Bearer ${key}` });
    const { body } = await session();
    expect(body).toMatchObject({ tenant_id: bot.name, key_name: HOSTILE_NAME, scopes: ['read', 'support'] });
    expect((Date.parse(body.expires_at) - Date.now()) / 86_400_000).toBeCloseTo(30, 1);

    await confirm(page, 'Done');
    await dialog.waitFor({ state: 'detached' });
    expect(await page.content()).not.toContain(key);
    await page.goto(`/console/keys?tenant=${bot.name}`);
    const row = rowsOf(page, 'Keys').filter({ hasText: HOSTILE_NAME });
    await row.waitFor();
    await expectPresentable(page, 'keys');
    await row.getByRole('button', { name: 'Revoke' }).click();
    await expectPresentable(page, 'key-revoke');
    const answering = latch();
    await page.route('**/v1/keys/*', (route) => answering.opened.then(() => route.continue()), { times: 1 });
    await confirm(page, 'Revoke');
    await expect.poll(() => button(page, 'Close').isDisabled()).toBe(true);
    for (const _ of range(2)) await page.keyboard.press('Escape');
    await dialog.waitFor();
    answering.open();
    await row.getByText('Revoked').waitFor();
    await expect.poll(async () => (await session()).status).toBe(401);
  });

  it('lets a key give only its own scopes, and signs it out when it revokes itself', async () => {
    const { key } = await addTenant();
    const page = await context.open('/keys', { token: key });
    await button(page, 'New key').click();
    expect(await page.getByRole('dialog').locator('code').allTextContents()).toEqual([
      'read',
      'send',
      'manage',
    ]);
    await page.keyboard.press('Escape');
    await button(page, 'Revoke').click();
    await page.getByText('Revoking it signs you out.').waitFor();
    await confirm(page, 'Revoke');
    await page.getByRole('heading', { name: 'Sign in to Relevo' }).waitFor();
  });

  it('adds up usage, shows quotas, and downloads the same figures', async () => {
    const limits = { inbound: { per_day: 2 }, outbound: { per_month: 1000 } };
    const { bot, key } = await addTenant('telegram', { limits });
    for (const text of ['one', 'two']) await ask(bot, { user: 7, text });
    bot.say({ user: 7, text: 'one too many' });
    await context.relevo.deadLetters(bot);

    const page = await context.open('/usage', { token: key });
    await expect.poll(() => cellsOf(page, 'By channel')).toEqual([['Telegram', '2', '2', '1']]);
    expect(await rowsOf(page, 'Quotas now').allTextContents()).toEqual([
      expect.stringContaining('Inbound a day2 / 2Used up'),
      expect.stringContaining('Outbound a month2 / 1,000Within'),
    ]);
    await expectPresentable(page, 'usage');

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, 'Download CSV').click(),
    ]);
    const { data } = (await context.relevo.api('GET', `/v1/usage?tenant_id=${bot.name}`)).body;
    expect(readFileSync(await download.path(), 'utf8')).toContain(
      `${bot.name},${data[0].day},telegram,2,2,1,0`,
    );

    await field(page, 'Channel').selectOption('Discord');
    await page.getByText('No traffic in these days').waitFor();
    await field(page, 'From').fill('2001-01-01');
    await page.getByRole('alert').getByText('must be within 366 days').waitFor();

    const operator = await context.open('/usage', { locale: 'es' });
    const link = rowsOf(operator, 'Por cliente').getByRole('link', { name: bot.name, exact: true });
    await link.waitFor();
    await expectPresentable(operator, 'usage-operator');
    await link.click();
    await expect.poll(() => cellsOf(operator, 'Por canal')).toEqual([['Telegram', '2', '2', '1']]);
  });

  it('pages through the audit log, and finds what one key did', async () => {
    const { relevo } = context;
    const { bot, api } = await addTenant();
    await Promise.all(range(50).map((n) => api('POST', '/v1/keys', { name: `till ${n}`, scopes: ['send'] })));
    const { body } = await relevo.api('POST', '/v1/keys', {
      tenant_id: bot.name,
      name: HOSTILE_NAME,
      scopes: ['read', 'manage'],
    });
    await relevo.api(
      'POST',
      '/v1/keys',
      { name: 'intruder', scopes: ['read'] },
      { authorization: `Bearer ${body.key}` },
    );

    const page = await context.open(`/audit?tenant=${bot.name}`);
    const rows = rowsOf(page, 'Audit');
    await expect.poll(() => rows.count()).toBe(50);
    await button(page, 'Next').click();
    await rows.filter({ hasText: `Created tenant ${bot.name}` }).waitFor();
    await field(page, 'About').selectOption('Bots');
    await expect
      .poll(() => rows.allTextContents())
      .toEqual([expect.stringContaining(`Added bot ${bot.name}`)]);

    await page.getByRole('link', { name: 'Clear filters' }).click();
    await rows.filter({ hasText: `Created key ${HOSTILE_NAME}` }).waitFor();
    await expectPresentable(page, 'audit');
    await rows.filter({ hasText: 'Created key intruder' }).getByRole('button', { name: 'Details' }).click();
    await page.getByRole('dialog').getByText(HOSTILE_NAME).waitFor();
    await expectPresentable(page, 'audit-entry');
    await page.getByRole('link', { name: 'All by this key' }).click();
    await expect
      .poll(() => rows.allTextContents())
      .toEqual([expect.stringContaining('Created key intruder')]);

    await field(page, 'To').pressSequentially('01312020');
    await page.getByText('No entries').waitFor();
    await expect.poll(() => page.url()).toContain('to=2020-01-31');
  });

  it("shows a tenant none of another's records, whatever the address asks for", async () => {
    const { relevo } = context;
    const [own, other] = [await addTenant('whatsapp'), await addTenant('whatsapp')];
    for (const { bot, api } of [own, other]) {
      bot.templates.add({ name: bot === own.bot ? 'ours' : 'theirs' });
      await api('POST', '/v1/templates/sync', {});
    }
    await ask(other.bot, { user: 15550001, text: 'hello' });
    const [theirs] = (await other.api('GET', '/v1/templates')).body.data;

    const page = await context.open('/templates', { token: own.key });
    const visit = (path: string, query = '') =>
      page.goto(`/console/${path}?tenant=${other.bot.name}${query}`);
    await visit('templates');
    await expect.poll(() => rowsOf(page, 'Templates').getByRole('link').allTextContents()).toEqual(['ours']);
    await visit(`templates/${theirs.id}`);
    await page.getByText('It was not found.').waitFor();
    await visit('keys');
    await expect
      .poll(() => rowsOf(page, 'Keys').allTextContents())
      .toEqual([expect.stringContaining('Yours')]);
    await visit('usage');
    await page.getByText('No traffic in these days').waitFor();
    await visit('audit', `&target=${other.id}`);
    await page.getByText('No entries').waitFor();

    const reader = await context.open('/templates', {
      token: (await relevo.keyFor(own.bot.name, ['read'])).key,
    });
    await reader.getByRole('link', { name: 'ours' }).waitFor();
    expect(
      await reader
        .getByRole('main')
        .getByText(/^(Sync|New template)$/)
        .count(),
    ).toBe(0);
  });
}
