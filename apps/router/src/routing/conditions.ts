import {
  type BotEvent,
  buttonMatches,
  compilePattern,
  forwardsStatuses,
  hearsOwnEvents,
  isFromPlatform,
  isOwnEvent,
  LIMITS,
  originOf,
  originsOf,
  type Route,
  typesOf,
} from '#contracts';

type EventTest = (event: BotEvent) => boolean;
export type TextTest = (text: string) => boolean;

function among(allowed: readonly string[] | undefined, value: string | undefined): boolean {
  return allowed === undefined || (value !== undefined && allowed.includes(value));
}

/** Compiling can take as long as matching, so it is left to the first use, which is on its tenant's time. */
export function textTestOf({ when }: Route, siblings: readonly Route[]): TextTest | undefined {
  const pattern = when?.text;
  if (pattern === undefined) return undefined;
  let isFoundIn: TextTest | undefined;
  return (text) => {
    isFoundIn ??= compilePattern(pattern, siblings.filter((route) => route.when?.text !== undefined).length);
    return isFoundIn(text.slice(0, LIMITS.matchedTextLength));
  };
}

/** Every key but `text` must hold; a list holds when any of its values does. */
export function compileCondition(route: Route): EventTest {
  const { when = {} } = route;
  const isDeafToOwn = !hearsOwnEvents(route);
  const types = typesOf(when);
  const origins = originsOf(when);
  const hearsStatuses = when.platform_type !== undefined || forwardsStatuses(route);
  const holds: EventTest = ({ type, platform_type, channel, bot_id, command, button }) =>
    (types ? among(types, type) : type !== 'status' || hearsStatuses) &&
    among(when.platform_type, platform_type) &&
    among(when.channel, channel) &&
    among(when.bot, bot_id) &&
    among(when.command, command?.name) &&
    (!when.button ||
      (button !== undefined && when.button.some((pattern) => buttonMatches(pattern, button.value))));
  // An existing bot used to hear everyone, and knows nothing of Relevo's own events.
  if (route.drop_in)
    return (event) => holds(event) && among(when.from, originOf(event)) && isFromPlatform(event);
  return (event) => holds(event) && origins.includes(originOf(event)) && !(isDeafToOwn && isOwnEvent(event));
}
