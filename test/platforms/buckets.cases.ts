import { describe, expect, it } from 'vitest';
import type { DiscordBot } from '../../apps/simulator/src/index.js';
import { range } from '../support/bots.js';
import { callEnds, context, ends, user } from './shared.js';

describe.concurrent('routes that share a Discord bucket', () => {
  const [guild, otherGuild] = ['1201', '1202'];

  async function addBot(limits: object) {
    const bot = await context.relevo.addBot<DiscordBot>('discord', { simulator: { limits } });
    for (const id of [guild, otherGuild]) bot.addGuild(id);
    /** Each in a lane of its own, as when each follows a different user's command. */
    const change = (method: string, lane: number, inGuild = guild) =>
      callEnds(
        bot,
        { chat_id: `${1000 + lane}`, method, path: `/guilds/${inGuild}/members/${lane}/roles/77` },
        'sent',
      );
    return { bot, change };
  }

  it('stay within it together, from many lanes at once, and hold up no other guild', async () => {
    const { bot, change } = await addBot({ rolesPerGuildPer2Seconds: 4 });
    await change('PUT', 1);
    await change('DELETE', 2);
    const changes = range(10).map((index) => change(index % 2 ? 'PUT' : 'DELETE', 3 + index));
    await change('PUT', 20, otherGuild);
    await Promise.all(changes);
    expect([bot.actions.length, bot.refused]).toEqual([13, []]);
    expect(bot.actions.at(-1)?.params.guild).toBe(guild);
  });

  it('wait when another route has emptied it, whichever lane or sender that was in', async () => {
    const { bot } = await addBot({ perChannelPer5Seconds: 3 });
    const [id] = (await ends(bot, { text: 'first' }, 'sent')).platform_message_ids;
    const edit = (content: string) =>
      callEnds(
        bot,
        { chat_id: '7', method: 'PATCH', path: `/channels/${user}/messages/${id}`, params: { content } },
        'sent',
      );
    await edit('second');
    await ends(bot, { text: 'the last that fits' }, 'sent');
    await edit('waits');
    expect([bot.sentCount, bot.refused]).toEqual([4, []]);
  });
});
