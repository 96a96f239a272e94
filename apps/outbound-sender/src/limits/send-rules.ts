import type { SendLimits } from '#channels';
import type { PaceRule, PauseRule, WindowRule } from '#rate-limit';

/** Sends do not reach the platform exactly when they leave. Staying 1.5% under a shared limit absorbs the jitter. */
const HEADROOM = 1.015;

/** The window holds the limit. The pace is a little quicker, or one late send would delay all that follow it. */
const CATCH_UP = 0.92;

export interface SendRules {
  botPause: PauseRule;
  /** Spreads the bot's sends evenly. */
  botPace?: PaceRule;
  /** Holds the bot's limit even when some of those sends arrive late. */
  botWindow?: WindowRule;
  routePause: PauseRule;
  chatPace?: PaceRule;
  groupWindow?: WindowRule;
}

function windowOf(key: string, sends: number, perMs: number): WindowRule {
  const limit = Math.max(1, Math.floor(sends));
  return { kind: 'window', key, limit, windowMs: (limit / sends) * perMs * HEADROOM };
}

export function rulesOf(botId: string, { bot, route, chat, group }: SendLimits): SendRules {
  const keyOf = (kind: string, name: string): string => `relevo:${kind}:${botId}:${name}`;
  const { perSecond } = bot;
  return {
    botPause: { kind: 'pause', key: keyOf('pause', bot.key) },
    botPace: perSecond
      ? { kind: 'pace', key: keyOf('pace', bot.key), intervalMs: (1000 / perSecond) * CATCH_UP, burst: 1 }
      : undefined,
    botWindow: perSecond ? windowOf(keyOf('window', bot.key), perSecond, 1000) : undefined,
    routePause: { kind: 'pause', key: keyOf('pause', route.key) },
    chatPace: chat && {
      kind: 'pace',
      key: keyOf('pace', chat.key),
      intervalMs: 1000 / chat.perSecond,
      burst: chat.burst,
    },
    groupWindow: group && windowOf(keyOf('window', group.key), group.perMinute, 60_000),
  };
}
