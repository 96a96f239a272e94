import { isDeepStrictEqual } from 'node:util';
import {
  type Bot,
  check,
  childOf,
  CONFIG_KINDS,
  type Configuration,
  configurationSchema,
  groupBy,
  isKeepMarker,
  isRecord,
  KEEP_SECRET,
  type Path,
  type Problem,
} from '#contracts';
import { Refusal } from '#service';
import { mapSecrets, type SecretMapper } from '#tenancy';
import { sharesClaim } from '../tenancy/claims.js';
import { indexOf, keyOf } from './kinds.js';

/** A secret in a document that is walked. Written as JSON, it is the marker that keeps it. */
export class Secret {
  readonly #value: string;

  constructor(value: string) {
    this.#value = value;
  }

  reveal(): string {
    return this.#value;
  }

  toJSON(): object {
    return KEEP_SECRET;
  }
}

export const asKept = (() => ({ ...KEEP_SECRET })) as unknown as SecretMapper;

export function boxSecrets(configuration: Configuration): Configuration {
  return mapSecrets(configuration, ((value: string) => new Secret(value)) as unknown as SecretMapper);
}

const NOTHING_TO_KEEP =
  'has no stored secret to keep. Give the secret itself: that is needed for a new one, and when the ' +
  '"base_url" beside it, the "api_root" of a bot or the "url" of a route with no name changes';

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

/** A bot's credentials are sent to its API root, so whoever could move that could read them. */
function goesToSamePlace(given: unknown, stored: unknown): boolean {
  return (
    textOf(childOf(given, 'channel'))?.trim().toLowerCase() === childOf(stored, 'channel') &&
    (childOf(given, 'api_root') ?? undefined) === childOf(stored, 'api_root')
  );
}

/** The same holds for a key that is sent to the `base_url` beside it. */
function hasSameBaseUrl(given: unknown, stored: unknown): boolean {
  return (childOf(given, 'base_url') ?? undefined) === childOf(stored, 'base_url');
}

/** What tells one number or route from another, wherever it is in its list. The surest comes first. */
const IDENTITIES: ((entry: unknown) => string | undefined)[] = [
  (entry) => textOf(childOf(entry, 'phone_number_id')),
  (entry) => textOf(childOf(entry, 'name')),
  (entry) => textOf(childOf(childOf(entry, 'http'), 'url')),
];

/** Finds the stored entry that each given one continues. Among several, only the same `when` can decide. */
function counterpartsIn(stored: unknown[]): (entry: unknown, index: number) => unknown {
  const groups = IDENTITIES.map((identify) =>
    groupBy(
      stored.filter((entry) => identify(entry) !== undefined),
      identify,
    ),
  );
  return (entry, index) => {
    if (isKeepMarker(entry)) return stored[index];
    const alike = IDENTITIES.map((identify, rank) => groups[rank]?.get(identify(entry))).find(Boolean) ?? [];
    const same = alike.filter((other) => isDeepStrictEqual(childOf(other, 'when'), childOf(entry, 'when')));
    if (same.length > 0) return same.includes(stored[index]) ? stored[index] : same[0];
    return new Set(alike.map((other) => secretsIn(other).join())).size === 1 ? alike[0] : undefined;
  };
}

function secretsIn(value: unknown): string[] {
  if (value instanceof Secret) return [value.reveal()];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(secretsIn) : [];
}

/** An overlap belongs to the secret beside it. An old one would make a secret that was rotated out valid again. */
function withOverlapOf(stored: Record<string, unknown>, older: Record<string, unknown>): [string, unknown][] {
  const isOverlap = ([key]: [string, unknown]): boolean => /^(previous_\w+|overlap_until)$/.test(key);
  return [
    ...Object.entries(older).filter((entry) => !isOverlap(entry)),
    ...Object.entries(stored).filter(isOverlap),
  ];
}

/** A secret is only ever put back under the key that it came from. A boxed one with no counterpart stays itself. */
function fill(given: unknown, stored: unknown): unknown {
  if (given instanceof Secret) return (stored instanceof Secret ? stored : given).reveal();
  if (stored instanceof Secret) return isKeepMarker(given) ? stored.reveal() : given;
  if (Array.isArray(given)) {
    const counterpartOf = counterpartsIn(Array.isArray(stored) ? stored : []);
    return given.map((entry, index) => fill(entry, counterpartOf(entry, index)));
  }
  if (!isRecord(given)) return given;
  if (stored !== undefined && !hasSameBaseUrl(given, stored)) return fill(given, undefined);
  const holdsOldSecret = isRecord(stored) && Object.values(given).some((held) => held instanceof Secret);
  const entries = holdsOldSecret ? withOverlapOf(stored, given) : Object.entries(given);
  return Object.fromEntries(
    entries.map(([key, held]) => [key, (key === 'secrets' ? fillNamed : fill)(held, childOf(stored, key))]),
  );
}

/** A tenant chooses these names, so that of one says nothing about the others. */
function fillNamed(given: unknown, stored: unknown): unknown {
  if (!isRecord(given)) return fill(given, stored);
  return Object.fromEntries(
    Object.entries(given).map(([name, held]) => [name, fill(held, childOf(stored, name))]),
  );
}

function fillAll(document: unknown, current: Configuration): unknown {
  if (!isRecord(document)) return document;
  const stored = indexOf(boxSecrets(current));
  const filled = { ...document };
  for (const kind of CONFIG_KINDS) {
    const items = document[`${kind}s`];
    if (!Array.isArray(items)) continue;
    filled[`${kind}s`] = items.map((item) => {
      const previous = stored.get(keyOf({ kind, id: textOf(childOf(item, 'id')) ?? '' }));
      return fill(item, kind !== 'bot' || goesToSamePlace(item, previous) ? previous : undefined);
    });
  }
  return filled;
}

/** Checks a document as it was sent, in which `{ keep: true }` stands for a secret of `current`. */
export function readDocument(
  document: unknown,
  current: Configuration,
  locate: (problem: Problem) => Problem = (problem) => problem,
): Configuration & { version?: number } {
  const filled = fillAll(document, current);
  const checked = check(configurationSchema, filled);
  if (checked.ok) return checked.value;
  const isAtMarker = (path: Path): boolean => isKeepMarker(path.reduce(childOf, filled));
  throw Refusal.invalid(
    checked.problems.map(({ path, message }) =>
      locate({ path, message: isAtMarker(path) ? NOTHING_TO_KEEP : message }),
    ),
  );
}

/** Its id may since have gone to another tenant's bot, or to a Discord application that the old keys do not fit. */
function continues(today: Bot, older: Bot | undefined): boolean {
  if (!older) return false;
  return sharesClaim(today, older) || (today.tenant === older.tenant && today.channel !== 'discord');
}

/** `older`, with today's secret wherever `{ keep: true }` would find one. */
export function withCurrentSecrets(older: Configuration, current: Configuration): Configuration {
  const olderBots = new Map(older.bots.map((bot) => [bot.id, bot]));
  const bots = current.bots.filter((bot) => continues(bot, olderBots.get(bot.id)));
  return fillAll(boxSecrets(older), { ...current, bots }) as Configuration;
}
