import { expect, it } from 'vitest';
import type { TelegramBot } from '../../apps/simulator/src/index.js';
import { range } from '../support/bots.js';
import { handledBot, replying } from '../support/handled-bot.js';
import { Respond } from '../support/handler-server.js';
import { writeOnTelegram } from '../support/tickets.js';
import { until } from '../support/until.js';
import { type ConsoleContext, expectPresentable, HOSTILE } from './shared.js';

const PHONE = '15550001234';

export function conversationsCases(context: ConsoleContext) {
  const conversationsOf = (tenant: string, count: number) =>
    until(`${tenant} has ${count} conversations`, async () => {
      const { body } = await context.relevo.api(
        'GET',
        `/v1/conversations?tenant_id=${tenant}&order=latest_first`,
      );
      return body.data.length === count && body.data;
    });

  it('finds a conversation by its user or by any id, the latest first, and only for its tenant', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot<TelegramBot>('telegram');
    const from = { id: 41, is_bot: false, first_name: 'Ana Ruiz', username: 'anita_r' };
    writeOnTelegram(bot, { user: 41, group: undefined, text: 'hello', fields: { from } });
    const [ana] = await conversationsOf(bot.name, 1);
    bot.say({ user: 42, name: HOSTILE, text: 'hi' });
    await conversationsOf(bot.name, 2);
    bot.say({ user: 43, name: 'Bruno 100%', text: 'Is "A\\B (2+)"\nin stock?' });
    await conversationsOf(bot.name, 3);
    const [heard, said] = (await relevo.api('GET', `/v1/conversations/${ana.id}/transcript`)).body.data;
    const { trace_id } = (await relevo.api('GET', `/v1/events/${heard.event_id}`)).body;
    await until(
      'the reply is sent',
      async () => (await relevo.api('GET', `/v1/messages/${said.message_id}`)).body.status === 'sent',
    );

    const own = await relevo.keyFor(bot.name);
    const other = await relevo.keyFor((await relevo.addBot('telegram')).name);
    const chatsBy = async (query: string, { api } = own): Promise<string[]> => {
      const { body } = await api('GET', `/v1/conversations?order=latest_first&limit=2&${query}`);
      const rest = body.next_cursor ? await chatsBy(`cursor=${body.next_cursor}`) : [];
      return [...body.data.map(({ chat_id }) => chat_id), ...rest];
    };
    expect(await chatsBy('')).toEqual(['43', '42', '41']);
    expect(await chatsBy('q=%25')).toEqual(['43']);
    expect(await chatsBy('q=a%00')).toEqual([]);
    for (const q of ['ana ru', '@ANITA', '41', ana.id, heard.event_id, trace_id]) {
      expect(await chatsBy(`q=${q}`), `${q}`).toEqual(['41']);
      expect(await chatsBy(`q=${q}`, other), `${q}`).toEqual([]);
    }
    for (const [text, chats] of [
      ['ECHO hel', ['41']],
      ['"a\\b (2+)"', ['43']],
      ['in stock?', ['43']],
      // Neither a pattern, nor the JSON that holds the text.
      ['h.llo', []],
      ['event_id', []],
      ['nin stock', []],
      ['a\0', []],
    ] as const)
      expect(await chatsBy(`text=${encodeURIComponent(text)}`), `${text}`).toEqual(chats);
    expect(await chatsBy('text=hello&q=bruno')).toEqual([]);
    expect(await chatsBy('text=hello', other)).toEqual([]);
    expect((await own.api('GET', `/v1/conversations?order=latest_first&cursor=${ana.id}`)).status).toBe(400);
    expect((await own.api('GET', '/v1/messages?ids=1,2')).status).toBe(400);
    expect((await other.api('GET', `/v1/messages?ids=${said.message_id}`)).body.data).toEqual([]);

    const page = await context.open(`/conversations?bot=${bot.name}`);
    const names = page.getByRole('table').getByRole('link');
    await expect.poll(() => names.count()).toBe(3);
    await expectPresentable(page, 'conversations');
    await page.getByLabel('Message text').fill('stock');
    await page.keyboard.press('Enter');
    await expect.poll(() => names.allTextContents()).toEqual(['Bruno 100%']);
    await expectPresentable(page, 'conversations-by-text');
    await page.getByLabel('Message text').clear();
    await page.getByLabel('Search').fill(said.message_id);
    await page.keyboard.press('Enter');
    await expect.poll(() => names.allTextContents()).toEqual(['Ana Ruiz']);
    await names.click();
    await page.getByRole('list', { name: 'Timeline' }).getByText('Sent').waitFor();
    expect(await page.getByRole('link', { name: 'Jaeger' }).getAttribute('href')).toContain(
      `/trace/${trace_id}`,
    );

    const stranger = await context.open('/conversations', { token: other.key });
    await stranger.getByText('No conversations yet').waitFor();
    await stranger.goto(`/console/conversations/${ana.id}?message=${said.message_id}`);
    await stranger.getByText('It was not found.').waitFor();
  });

  it('follows a transcript with its ticks, tells why a message waits or failed, and edits the state', async () => {
    const { relevo } = context;
    const buttons = [[{ label: 'Track it', url: 'https://shop.example/17' }]];
    const { bot } = await handledBot(
      relevo,
      'whatsapp',
      ({ text }) => {
        if (text === 'Cancel it') return new Respond(500);
        return text === HOSTILE
          ? replying('Sorry?')
          : { replies: [{ text: 'It left today.', buttons }], state: { order: 17 } };
      },
      { routes: [{ when: { text: '^Are you' }, queue: { name: 'nobody' } }] },
    );
    const say = (text: string) => bot.say({ user: PHONE, name: 'Lucía Gómez', text }).accepted;
    await say('Where is my order?');
    const [{ id }] = await conversationsOf(bot.name, 1);
    expect(
      (await relevo.api('GET', `/v1/conversations?tenant_id=${bot.name}&q=%2B1 (555) 000`)).body.data,
    ).toHaveLength(1);

    const page = await context.open(`/conversations/${id}`);
    const bubbles = page.getByRole('log').getByRole('article');
    expect(await bubbles.getByRole('link', { name: 'Track it' }).getAttribute('href')).toBe(
      buttons[0][0].url,
    );
    await bubbles.getByText(/^(Delivered|Read)$/).waitFor();

    await page.getByRole('button', { name: 'Edit' }).click();
    await page.getByLabel('State, as JSON').fill('[1]');
    await page.getByText('It must be a JSON object').waitFor();
    await page.getByLabel('State, as JSON').fill('{"order": 18}');
    await page.getByRole('button', { name: 'Replace' }).click();
    await page.getByText('The state was replaced.').waitFor();
    expect((await relevo.api('GET', `/v1/conversations/${id}`)).body.state).toEqual({ order: 18 });

    await say(HOSTILE);
    await say('Cancel it');
    await say('Are you there?');
    await bubbles.filter({ hasText: 'Cancel it' }).getByRole('link').click();
    expect(await bubbles.nth(2).textContent()).toContain(HOSTILE);
    const [letter] = await relevo.deadLetters(bot);
    const timeline = page.getByRole('list', { name: 'Timeline' });
    await timeline.getByText('Attempt 3 failed').waitFor();
    expect(await timeline.getByRole('link').getAttribute('href')).toBe(`/console/dead-letters/${letter.id}`);
    await bubbles.filter({ hasText: 'Cancel it' }).getByText('Failed: The handler answered 500').waitFor();
    expect(await bubbles.first().textContent()).not.toContain('Handled');
    await expectPresentable(page, 'conversation');

    await page.getByRole('link', { name: 'See why' }).click();
    await timeline.getByText(/^Waiting/).waitFor();
    await page.reload();
    await page.getByLabel('Language').selectOption('es');
    await page
      .getByRole('list', { name: 'Recorrido' })
      .getByText(/^Espera/)
      .waitFor();
    await expectPresentable(page, 'conversation-es');
  });

  it("shows a support key earlier messages on demand, and keeps the reader's place", async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    for (const turn of range(30)) await bot.say({ user: 5, text: `turn ${turn}` }).accepted;
    await until('all are answered', () => bot.sentTo(5).length === 30);
    const [{ id }] = await conversationsOf(bot.name, 1);
    const { key } = await relevo.keyFor(bot.name, ['support']);
    const page = await context.open(`/conversations/${id}`, { token: key });
    const bubbles = page.getByRole('log').getByRole('article');
    await expect.poll(() => bubbles.count()).toBe(50);

    await page.setViewportSize({ width: 390, height: 600 });
    await expect
      .poll(() =>
        page.getByRole('log').evaluate((log) => log.scrollHeight - log.clientHeight - log.scrollTop),
      )
      .toBeLessThan(2);

    const heightOf = async () => (await page.getByText('turn 5', { exact: true }).boundingBox())!.y;
    const earlier = page.getByRole('button', { name: 'Show earlier messages' });
    await earlier.scrollIntoViewIfNeeded();
    const height = await heightOf();
    await earlier.click();
    await expect.poll(() => bubbles.count()).toBe(60);
    bot.say({ user: 5, text: 'one more' });
    await expect.poll(() => bubbles.count()).toBe(62);
    expect(Math.abs((await heightOf()) - height)).toBeLessThan(2);
    expect(await page.getByRole('alert').count()).toBe(0);
    expect(await page.getByRole('button', { name: 'Edit' }).count()).toBe(0);
  });
}
