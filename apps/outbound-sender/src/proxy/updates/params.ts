import { TELEGRAM_ALLOWED_UPDATES } from '#channels';
import { clamp, parseJson, UPDATE_LIMITS } from '#contracts';
import { Refusal } from '#service';

// Parameters are read as Telegram reads them: from any encoding, with a default for what makes no sense.

export type Params = Record<string, unknown>;

const KINDS_MAX = 100;
const URL_LENGTH_MAX = 2048;
const CONNECTIONS_DEFAULT = 40;

function textOf(value: unknown): string {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
}

function integerOf(value: unknown, fallback: number, min: number, max: number): number {
  const number = Number.parseInt(textOf(value), 10);
  return Number.isNaN(number) ? fallback : clamp(number, min, max);
}

export function flagOf(value: unknown): boolean {
  return /^(true|yes|1)$/i.test(textOf(value));
}

/** Undefined keeps the list from before. One that names no known kind is Telegram's default, which is empty. */
export function kindsOf(value: unknown): string[] | undefined {
  const json = typeof value === 'string' ? parseJson(value) : { ok: true, value };
  if (!json.ok || !Array.isArray(json.value)) return undefined;
  const names = json.value
    .map((name) => textOf(name).toLowerCase())
    .filter((name) => /^\w{1,64}$/.test(name));
  const kinds = [...new Set(names)].slice(0, KINDS_MAX);
  return kinds.some((kind) => TELEGRAM_ALLOWED_UPDATES.includes(kind)) ? kinds : [];
}

export interface PollParams {
  offset: number;
  limit: number;
  timeoutMs: number;
  kinds: string[] | undefined;
}

export function readPoll({ offset, limit, timeout, allowed_updates }: Params): PollParams {
  const { perPoll, pollSeconds } = UPDATE_LIMITS;
  return {
    offset: integerOf(offset, 0, -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER),
    limit: integerOf(limit, perPoll, 1, perPoll),
    timeoutMs: integerOf(timeout, 0, 0, pollSeconds) * 1000,
    kinds: kindsOf(allowed_updates),
  };
}

export interface Endpoint {
  url: string;
  secret?: string;
}

export interface WebhookParams {
  endpoint: Endpoint;
  connections: number;
  kinds: string[] | undefined;
}

function urlOf(given: string): string {
  const url = given.includes('://') ? given : `https://${given}`;
  if (url.length > URL_LENGTH_MAX || !/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new Refusal(
      'invalid',
      `bad webhook: it must be an http or https URL of at most ${URL_LENGTH_MAX} characters`,
    );
  return url;
}

/** Undefined for an empty URL, which removes the webhook. */
export function readWebhook(params: Params): WebhookParams | undefined {
  const [url, secret] = [textOf(params.url), textOf(params.secret_token)];
  if (!url) return undefined;
  if (!/^[\w-]{0,256}$/.test(secret))
    throw new Refusal('invalid', 'secret token must be at most 256 letters, digits, dashes or underscores');
  return {
    endpoint: { url: urlOf(url), secret: secret || undefined },
    connections: integerOf(params.max_connections, CONNECTIONS_DEFAULT, 1, UPDATE_LIMITS.connections),
    kinds: kindsOf(params.allowed_updates),
  };
}
