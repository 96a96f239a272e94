import { describe, expect, it } from 'vitest';
import { withChannel } from '../support/clean-slate.js';
import { observe, observedBot, relevo, replies, user } from './shared.js';

describe('an observer', () => {
  it('sees observed tenants by channel and type, without tokens, and holds up no one when full', async () => {
    const [discord, dotted] = [
      await observedBot('discord', 'seen'),
      await observedBot('telegram', 'seen.eu'),
    ];
    const unseen = await observedBot('telegram', 'unseen', false);
    await withChannel(relevo.urls.amqp, async (channel) => {
      const full = { 'x-max-length': 0, 'x-overflow': 'reject-publish' };
      await channel.assertQueue('full', { exclusive: true, durable: false, arguments: full });
      await channel.bindQueue('full', 'relevo.observed', '#');
      const [all, one] = [
        await observe(channel, 'all', '*.*.message'),
        await observe(channel, 'one', 'seen.#'),
      ];
      for (const bot of [unseen, dotted, discord]) {
        bot.say({ user, text: '/hi' });
        await expect.poll(async () => relevo.metric('relevo_events_handled_total', `"${bot.name}"`)).toBe(1);
      }
      expect(await replies(dotted)).toEqual(['echo /hi']);
      await expect
        .poll(() => all.map(({ fields }) => fields.routingKey).sort())
        .toEqual(['seen.discord.message', 'seen:eu.telegram.message']);
      await expect
        .poll(() => one)
        .toMatchObject([{ properties: { headers: { version: 1, outcome: 'handled' } } }]);
      const event = JSON.parse(one[0].content.toString());
      expect(event).toMatchObject({ tenant_id: 'seen', command: { name: 'hi' }, raw: { type: 2 } });
      expect(one[0].content.toString()).not.toContain('token"');
    });
  });
});
