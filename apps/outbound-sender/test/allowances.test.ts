import { expect, it } from 'vitest';
import { harness } from '../../../libs/channels/test/support.js';
import { Allowances } from '../src/limits/allowances.js';

const levels = { perSecondOf: (_botId, numberId) => ({ 101: 1000 })[numberId] };

it.each([
  ['its throughput level', '101', {}, 1000],
  ['the usual rate while that is unknown', '102', {}, 80],
  ['the configured rate above all', '101', { per_second: 20 }, 20],
])('gives a WhatsApp number %s', (_, account_id, limits, perSecond) => {
  const whatsApp = harness('whatsapp', { limits });
  const usual = whatsApp.limits({ chat_id: '1', account_id });
  expect(new Allowances(levels, undefined).adjust(whatsApp.bot, usual).bot.perSecond).toBe(perSecond);
});
