import { adapterFor, type SendContext, type SendOutcome } from '#channels';
import type { PlatformResult } from '#egress';
import type { Setback } from '#lanes';

/** Discord bans an address for too many 401s, so a suspended bot is asked rarely. */
const SUSPENDED_PROBE_INTERVAL_MAX_MS = 30_000;

export type FailedSend = Exclude<SendOutcome, { kind: 'sent' | 'throttled' }>;

const UNREACHABLE = 'platform_unreachable';

export function outcomeOf(result: PlatformResult, context: SendContext): SendOutcome {
  if (result.kind === 'answered') return adapterFor(context.message.channel).classify(result, context);
  const { kind, detail } = result;
  return kind === 'unreachable'
    ? { kind: 'failed', reason: UNREACHABLE, detail }
    : { kind: 'unconfirmed', reason: `platform_${kind}`, detail };
}

export function setbackOf({ kind, reason, detail }: FailedSend, mayRepeat: boolean): Setback {
  if (kind === 'rejected') return { kind: 'permanent', reason, detail };
  if (kind === 'unauthorized')
    return { kind: 'outage', reason, detail, probeIntervalMaxMs: SUSPENDED_PROBE_INTERVAL_MAX_MS };
  // A platform that answers 5xx is seldom delivering. One that does not answer may be, each time it is probed.
  const alwaysCounts = mayRepeat && reason !== 'platform_error';
  return { kind: reason === UNREACHABLE ? 'outage' : 'transient', reason, detail, alwaysCounts };
}
