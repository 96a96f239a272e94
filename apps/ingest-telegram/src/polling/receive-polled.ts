import { adapterFor, type Reception } from '#channels';
import { deriveId, formatProblems, LIMITS, parseJson, type TelegramBot } from '#contracts';

function faultOf(json: string): string | undefined {
  if (Buffer.byteLength(json) > LIMITS.requestBodyBytes)
    return `the body is over ${LIMITS.requestBodyBytes} bytes`;
  const parsed = parseJson(json);
  return parsed.ok ? undefined : formatProblems(parsed.problems);
}

/** An update beyond a webhook's limits becomes a dead letter: refusing it would hold up all those behind it. */
export function receivePolled(bot: TelegramBot, update: unknown): Pick<Reception, 'occurrences' | 'strays'> {
  const json = JSON.stringify(update);
  const detail = faultOf(json);
  if (detail === undefined) return adapterFor('telegram').receive(bot, update, Date.now());
  const payload = json.slice(0, LIMITS.unreadableLength);
  return { occurrences: [], strays: [{ dedupeKey: deriveId(json), reason: 'unreadable', detail, payload }] };
}
