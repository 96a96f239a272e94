import { expect, it } from 'vitest';
import { type ConsoleContext, expectPresentable } from './shared.js';

export function directoryCases(context: ConsoleContext) {
  const idsAt = async (path: string, api = context.relevo.api.bind(context.relevo)) =>
    (await api('GET', path)).body.data.map(({ id }: { id: string }) => id);

  it('offers the operator a shared bot for each tenant that it serves, and a key no more than its own', async () => {
    const { relevo } = context;
    await relevo.apply({ tenants: [{ id: 'guest', routes: [] }] });
    const shared = await relevo.addBot('discord', { bot: { guilds: { 1301: 'guest' } } });
    const other = await relevo.addBot('telegram');
    const page = await context.open('/tenants/guest');
    await page.getByRole('link', { name: shared.name }).waitFor();
    await page.goto('/console/broadcasts/new?tenant=guest');
    await expect.poll(() => page.getByRole('combobox', { name: 'Bot' }).inputValue()).toBe(shared.name);

    const { api } = await relevo.keyFor('guest', ['read']);
    expect(await idsAt('/v1/bots?tenant_id=guest')).toEqual([]);
    expect(await idsAt('/v1/bots?serves=guest&tenant_id=guest')).toEqual([]);
    expect(await idsAt(`/v1/bots?serves=${other.name}`, api)).toEqual([shared.name]);
    expect(await idsAt('/v1/bots?q=DISC', api)).toEqual([shared.name]);
    expect(await idsAt('/v1/bots?q=telegram', api)).toEqual([]);
    expect(await idsAt('/v1/tenants?q=telegram', api)).toEqual([]);
  });

  it('finds a tenant or a bot by id, among more than it lists', async () => {
    const { relevo } = context;
    const crowd = Array.from({ length: 100 }, (_, index) => `crowd-${index}`);
    await relevo.apply({ tenants: [...crowd, 'shop_1', 'shop-1'].map((id) => ({ id, routes: [] })) });
    const bots = [];
    for (let count = 0; count < 2; count++)
      bots.push(await relevo.addBot('telegram', { bot: { tenant: 'shop_1' } }));
    const last = bots.map(({ name }) => name).toSorted()[1];
    expect(await relevo.api('GET', '/v1/tenants?q=%25')).toMatchObject({ status: 400 });

    const page = await context.open('/tenants');
    const links = page.getByRole('table').getByRole('link');
    await page.getByLabel('Search').fill('OP_');
    await page.keyboard.press('Enter');
    await expect.poll(() => links.allTextContents()).toEqual(['shop_1']);
    await expectPresentable(page, 'tenants-found');

    await page.getByRole('link', { name: 'Bots' }).click();
    const suggestions = page.getByRole('banner').locator('datalist option');
    await expect.poll(() => suggestions.count()).toBe(100);
    await page.getByLabel('Tenant shown').fill('shop');
    await expect.poll(() => suggestions.count()).toBe(2);
    await page.getByLabel('Tenant shown').fill('shop_1');
    await page.keyboard.press('Enter');
    await expect.poll(() => links.count()).toBe(2);
    await page.getByLabel('Search').fill(last);
    await page.keyboard.press('Enter');
    await expect.poll(() => links.allTextContents()).toEqual([last]);

    // A page of one stands in for a tenant with hundreds of bots.
    await page.route('**/v1/bots?*', (route) =>
      route.continue({ url: route.request().url().replace('limit=100', 'limit=1') }),
    );
    await page.goto('/console/broadcasts/new?tenant=shop_1');
    await page.getByLabel('Send to').selectOption('chats');
    await page.getByLabel('Chats', { exact: true }).fill('7');
    await page.getByLabel('Text', { exact: true }).fill('Hello');
    // It is a <select> until the list turns out to be long.
    await page.getByRole('combobox', { name: 'Bot' }).and(page.locator('input')).fill(last);
    const found = page.waitForResponse(`**/v1/bots/${last}`);
    await page.keyboard.press('Enter');
    await found;
    await expectPresentable(page, 'broadcast-typed-bot');
    await page.getByRole('button', { name: 'Review and send' }).click();
    await page.getByRole('dialog').getByText(last).waitFor();
  });
}
