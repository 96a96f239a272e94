import type { Reception } from '#channels';
import { deriveId, formatProblems, isOverBytes, LIMITS, parseJson } from '#contracts';

function faultOf(json: string): string | undefined {
  if (isOverBytes(json, LIMITS.requestBodyBytes)) return `the body is over ${LIMITS.requestBodyBytes} bytes`;
  const parsed = parseJson(json);
  return parsed.ok ? undefined : formatProblems(parsed.problems);
}

/** An item of a stream that is beyond a webhook's limits becomes a dead letter: refusing it would hold up the rest. */
export function strayIfOverLimits(json: string): Pick<Reception, 'occurrences' | 'strays'> | undefined {
  const detail = faultOf(json);
  if (detail === undefined) return undefined;
  const payload = json.slice(0, LIMITS.unreadableLength);
  return { occurrences: [], strays: [{ dedupeKey: deriveId(json), reason: 'unreadable', detail, payload }] };
}
