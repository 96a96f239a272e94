import type { Soon, ThreadShares } from '#concurrency';
import type { BotEvent } from '#contracts';
import type { Matcher } from '../extensions/extension.js';
import type { Situation } from '../extensions/situation.js';
import type { TextTest } from './conditions.js';

export interface Candidate {
  /** All of its condition but the pattern. */
  matches: Matcher;
  isFoundIn?: TextTest;
}

export interface Search {
  event: BotEvent;
  situation: Situation;
  time: ThreadShares;
  /** Whether to wait when the tenant's time is spent. Otherwise nothing is found. */
  isPatient: boolean;
}

/** A pattern takes linear time, but a large one on a long text still takes a fifth of a second. So it is tried last. */
export function firstMatch<Found extends Candidate>(
  routes: readonly Found[],
  search: Search,
): Soon<Found | undefined> {
  const { event, situation, time, isPatient } = search;
  const { tenant_id, text } = event;
  for (const route of routes) {
    if (!route.matches(event, situation)) continue;
    const { isFoundIn } = route;
    if (!isFoundIn) return route;
    if (text === undefined) continue;
    const test = (): boolean => isFoundIn(text);
    if (time.restMs(tenant_id) > 0) {
      if (!isPatient) return undefined;
      const rest = routes.slice(routes.indexOf(route) + 1);
      return time.run(tenant_id, test).then((isFound) => (isFound ? route : firstMatch(rest, search)));
    }
    if (time.spend(tenant_id, test)) return route;
  }
  return undefined;
}
