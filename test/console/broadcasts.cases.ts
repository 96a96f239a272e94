import { expect, it } from 'vitest';
import type { WhatsAppApp } from '../../apps/simulator/src/index.js';
import { textsTo } from '../support/bots.js';
import { broadcast, chatIds } from '../support/broadcasts.js';
import { subscriptionsOf } from '../support/subscriptions.js';
import { type ConsoleContext, expectPresentable, HOSTILE } from './shared.js';

export function broadcastsCases(context: ConsoleContext) {
  it('composes for a CSV, sends a test, and sends once though the first answer is lost', async () => {
    const bot = await context.relevo.addBot('telegram');
    const { key, api } = await context.relevo.keyFor(bot.name);
    const page = await context.open('/broadcasts', { token: key, isIntercepted: true });
    await page.getByText('No broadcasts yet').waitFor();
    await page.getByRole('link', { name: 'New broadcast' }).click();
    await page.getByLabel('Name (optional)').fill('Sunday opening');
    await page.getByLabel('Send to').selectOption('file');
    const buffer = Buffer.from('chat_id;Name;language\n1;Ann;en\n2;Begoña;es\n1;Ann;en', 'latin1');
    await page.getByLabel('CSV file').setInputFiles({ name: 'customers.csv', mimeType: 'text/csv', buffer });
    await page.getByText('from the file’s first row').waitFor();
    await page.getByLabel('Text', { exact: true }).fill('Hello {{nmae}}');
    await page.getByRole('button', { name: 'Add a button' }).click();
    await page.getByLabel('Button’s label').fill('Hours');
    await page.getByLabel('Link or value').fill('https://shop.example/hours');
    await page.getByRole('button', { name: 'Review and send' }).click();
    await page.getByText('did you mean "name"').waitFor();
    await page.getByLabel('Text', { exact: true }).fill('Hello {{name}}');
    await page.getByRole('button', { name: 'Add a translation' }).click();
    const translation = page.getByRole('group', { name: 'Translation 1' });
    await translation.getByLabel('Language').fill('es');
    await translation.getByLabel('Text').fill('Hola {{name}}');

    await page.getByRole('main').getByRole('link', { name: 'Broadcasts' }).click();
    await page.getByRole('button', { name: 'Stay' }).click();
    // Filling a field does not wait for a dialog to stop making it inert.
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await page.getByLabel('Your own chat').fill('99');
    await page.getByRole('main').getByRole('combobox', { name: 'Language' }).selectOption('es');
    await page.getByRole('button', { name: 'Send a test' }).click();
    await page.getByText('The test was sent.').waitFor();
    expect(bot.sent).toMatchObject([{ chat: '99', text: 'Hola Ann' }]);
    await expectPresentable(page, 'broadcast-compose');

    await page.getByRole('button', { name: 'Review and send' }).click();
    const dialog = page.getByRole('dialog', { name: 'Send to 2 chats?' });
    await dialog.getByText('Hola Begoña').waitFor();
    await expectPresentable(page, 'broadcast-review');
    await page.route('**/v1/broadcasts', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await dialog.getByRole('button', { name: 'Send now' }).click();
    await dialog.getByText('Relevo did not answer.').waitFor();
    await dialog.getByRole('button', { name: 'Send now' }).click();
    await page.getByText('Completed').waitFor();
    await page.getByRole('row', { name: '2 es Sent' }).waitFor();
    expect([textsTo(bot, '1'), textsTo(bot, '2')]).toEqual([['Hello Ann'], ['Hola Begoña']]);
    const { data } = (await api('GET', '/v1/broadcasts')).body;
    expect(data).toMatchObject([{ name: 'Sunday opening' }]);
    expect((await api('GET', `/v1/broadcasts/${data[0].id}/content`)).body).toEqual({
      message: { text: 'Hello {{name}}', buttons: [[{ label: 'Hours', url: 'https://shop.example/hours' }]] },
      translations: { es: { text: 'Hola {{name}}' } },
    });
  });

  it("schedules a WhatsApp template for a topic, in the browser's time zone", async () => {
    const { relevo } = context;
    const app = relevo.simulate<WhatsAppApp>('whatsapp', { limits: false });
    app.templates.add({ name: 'visit', body: 'See you on {{1}} at {{2}}' });
    await relevo.register(app);
    await subscriptionsOf(relevo, app).add({ topic: 'news', user_id: '34600000001' });
    await expect
      .poll(async () => (await relevo.api('GET', `/v1/templates?tenant_id=${app.name}`)).body.data)
      .toHaveLength(1);

    const page = await context.open('/broadcasts/new', { timezoneId: 'Asia/Tokyo' });
    await page.getByLabel('Tenant', { exact: true }).selectOption(app.name);
    await page.getByLabel('Topic', { exact: true }).fill('news');
    await page.getByText('1 chat', { exact: true }).waitFor();
    await page.getByLabel('Text', { exact: true }).fill('Too late for free text');
    await page.getByLabel('Your own chat').fill('+34 600 000 002');
    await page.getByRole('button', { name: 'Send a test' }).click();
    await page.getByText('WhatsApp’s 24 hours had passed').waitFor();
    await page.getByLabel('Kind').selectOption('template');
    await page.getByLabel('Template', { exact: true }).selectOption('visit (en_US)');
    await page.getByLabel('{{1}}').fill('Sunday');
    await page.getByLabel('{{2}}').fill('ten');
    await page.getByRole('button', { name: 'Send a test' }).click();
    await page.getByText('The test was sent.').waitFor();
    const day = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
    await page.getByLabel('When').selectOption('later');
    await page.getByLabel('Date and time').fill(`${day}T10:30`);
    await page.getByRole('button', { name: 'Review and send' }).click();
    await page.getByRole('button', { name: 'Schedule' }).click();
    await page.getByText('Scheduled', { exact: true }).waitFor();
    expect((await relevo.api('GET', `/v1/broadcasts?bot_id=${app.name}`)).body.data).toMatchObject([
      { topic: 'news', send_at: `${day}T01:30:00.000Z` },
    ]);
    expect(app.sent).toMatchObject([{ chat: '34600000002', text: 'See you on Sunday at ten' }]);
  });

  it("sends JSON or a tenant's message to a list, and says why Relevo paused it", async () => {
    const tenant = {
      messages: { en: { sale: 'Sale for {{chat.id}}' } },
      limits: { outbound: { per_month: 20 } },
    };
    const bot = await context.relevo.addBot('telegram', { tenant });
    const page = await context.open(`/broadcasts/new?tenant=${bot.name}`);
    const review = page.getByRole('button', { name: 'Review and send' });
    const dialog = page.getByRole('dialog', { name: 'Send to 31 chats?' });
    await page.getByRole('combobox', { name: 'Bot' }).selectOption(bot.name);
    await page.getByLabel('Send to').selectOption('chats');
    await page.getByLabel('Chats', { exact: true }).fill(` 7 \n\n${chatIds(30).join(', ')};`);
    await page.getByLabel('Kind').selectOption('json');
    await page.getByLabel('Message and translations').fill('{ "message": { "text": "x" }, "topic": "all" }');
    await page.getByText('and nothing else').waitFor();
    await page
      .getByLabel('Message and translations')
      .fill('{ "message": { "text": "JSON for {{chat.id}}" } }');
    await review.click();
    await dialog.getByText('JSON for 7').waitFor();
    await dialog.getByRole('button', { name: 'Cancel' }).click();

    await page.getByLabel('Kind').selectOption('saved');
    await page.getByLabel('Message’s name').fill('sale');
    await review.click();
    await dialog.getByText('Sale for 7').waitFor();
    await dialog.getByRole('button', { name: 'Send now' }).click();
    await page.getByText('to keep the last tenth of the quota').waitFor();
    await expect.poll(() => bot.sent[0]?.text).toMatch(/^Sale for \d+$/);
  });

  it('pauses, resumes and cancels, and shows a key only what is its own', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', { bot: { limits: { per_second: 5 } } });
    const name = HOSTILE.slice(0, 200);
    const sending = await broadcast(relevo, bot, {
      name,
      chat_ids: chatIds(900),
      message: { text: HOSTILE },
    });
    const page = await context.open(`/broadcasts?bot=${bot.name}`);
    await page.getByRole('cell', { name: 'Sending' }).waitFor();
    await expectPresentable(page, 'broadcasts');
    await page.getByRole('link', { name: '<img src=x' }).click();
    await sending.when('has begun', ({ progress }) => progress.sent > 0);
    await page.getByRole('button', { name: 'Pause' }).click();
    await page.getByText('Paused').waitFor();
    // The late half of a double click.
    await page
      .getByRole('button', { name: 'Resume' })
      .evaluate((button) => button.dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 2 })));
    await page.getByLabel('Recipients').first().selectOption('sent');
    await page.getByRole('cell', { name: 'Sent' }).first().waitFor();
    await expectPresentable(page, 'broadcast');
    expect((await sending.show()).status).toBe('paused');

    const reader = await relevo.keyFor(bot.name, ['read']);
    const readOnly = await context.open(`/broadcasts/${sending.id}`, { token: reader.key, locale: 'es' });
    await readOnly.getByText('En pausa').waitFor();
    expect(await readOnly.getByRole('button', { name: /Reanudar|Cancelar/ }).count()).toBe(0);
    const stranger = await relevo.keyFor((await relevo.addBot('telegram')).name);
    const outside = await context.open(`/broadcasts/${sending.id}`, { token: stranger.key });
    await outside.getByText('It was not found.').waitFor();
    await outside.goto(`/console/broadcasts?tenant=${bot.name}`);
    await outside.getByText('No broadcasts yet').waitFor();
    expect((await stranger.api('GET', `${sending.path}/content`)).status).toBe(404);

    await page.getByRole('button', { name: 'Resume' }).click();
    await page.getByText('Sending').waitFor();
    await page.getByRole('button', { name: 'Cancel the broadcast' }).click();
    await page.getByRole('button', { name: 'Stop it for good' }).click();
    await page.getByText('Cancelled', { exact: true }).waitFor();
    await page.getByLabel('Recipients').first().selectOption('skipped');
    await page.getByRole('cell', { name: 'It was cancelled' }).first().waitFor();
    expect((await sending.finished()).progress).toMatchObject({ sent: bot.sentCount, remaining: 0 });
  });
}
