import type { TelegramBot } from '../../apps/simulator/src/index.js';

/** An update with a message in a user's private chat. */
export function telegramMessage(bot: TelegramBot, user: number, fields: object) {
  const sender = { from: { id: user, first_name: 'Ana' }, chat: { id: user, type: 'private' } };
  return { update_id: bot.nextUpdateId(), message: { message_id: 1, ...sender, ...fields } };
}

/** Lists inside one another, `depth` deep. */
export function nested(depth: number) {
  return JSON.parse('['.repeat(depth) + ']'.repeat(depth));
}
