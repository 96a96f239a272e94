import { setTimeout as sleep } from 'node:timers/promises';
import type { Soon } from '#concurrency';
import type { BotEvent, Route } from '#contracts';
import type { Matcher } from '../extensions/extension.js';
import type { Situation } from '../extensions/situation.js';
import type { MatchingTime } from './matching-time.js';

interface Candidate extends Pick<Route, 'when'> {
  matches: Matcher;
}

export interface Search {
  event: BotEvent;
  situation: Situation;
  time: MatchingTime;
  /** Whether to wait when the tenant's time is spent. Otherwise nothing is found. */
  isPatient: boolean;
}

export function firstMatch<Found extends Candidate>(
  routes: readonly Found[],
  search: Search,
): Soon<Found | undefined> {
  const { event, situation, time, isPatient } = search;
  for (const route of routes) {
    if (route.when?.text === undefined || event.text === undefined) {
      if (route.matches(event, situation)) return route;
      continue;
    }
    const restMs = time.restMs();
    if (restMs > 0) {
      const rest = routes.slice(routes.indexOf(route));
      return isPatient ? sleep(Math.ceil(restMs)).then(() => firstMatch(rest, search)) : undefined;
    }
    if (time.spend(() => route.matches(event, situation))) return route;
  }
  return undefined;
}
