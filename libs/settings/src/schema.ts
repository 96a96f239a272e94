import { z } from 'zod';
import { DAY_MS, HOUR_MS, httpUrlSchema, MINUTE_MS, oneOf, quote } from '#contracts';
import { type AddressRange, parseAddressRange } from '#egress';
import { LOG_LEVELS } from '#telemetry';
import { parseDatabaseUrl } from './database-url.js';
import { keySettingsSchema } from './keys.js';

export const DEFAULT_METRICS_PORT = 9464;

function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z
    .string()
    .regex(/^\d+$/, error)
    .transform(Number)
    .pipe(z.number().min(min, error).max(max, error))
    .describe(`From ${min} to ${max}`);
}

function urlWith(scheme: RegExp, example: string): z.ZodType<string> {
  return z
    .string()
    .refine((url) => scheme.test(URL.parse(url)?.protocol ?? ''), `must be a URL such as ${example}`);
}

const UNIT_MS: Record<string, number> = { s: 1000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

const durationMsSchema = z
  .string()
  .regex(/^[1-9]\d{0,4} ?[smhd]$/i, 'must be a whole number and a unit (s, m, h or d), such as 8d')
  .transform((text) => Number.parseInt(text, 10) * (UNIT_MS[text.slice(-1).toLowerCase()] ?? 0))
  .describe('The unit is `s`, `m`, `h` or `d`');

const addressRangesSchema = z
  .string()
  .transform((list, context): AddressRange[] =>
    list
      .split(/[\s,]+/)
      .filter(Boolean)
      .flatMap((text) => {
        const range = parseAddressRange(text);
        if (!range)
          context.addIssue({ code: 'custom', message: `${quote(text)} is not a CIDR such as 10.0.0.0/8` });
        return range ? [range] : [];
      }),
  )
  .describe('CIDRs, separated by commas');

export const settingsSchema = z.object({
  AMQP_URL: urlWith(/^amqps?:$/, 'amqp://user:password@host:5672').describe('RabbitMQ 3.10 or later'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be a URL such as postgres://user:password@host:5432/relevo')
    .refine(
      (url) => !url.startsWith('postgres') || parseDatabaseUrl(url) !== null,
      'is not a valid URL; percent-encode any / # or ? in its password',
    )
    .describe(
      'Postgres 15 or later: one database, with a schema for each service. Connect directly, not through a transaction pooler',
    ),
  REDIS_URL: urlWith(/^rediss?:$/, 'redis://:password@host:6379').describe(
    'Redis 7 or Valkey, not a cluster',
  ),
  HOST: z.string().default('127.0.0.1').describe('Where it listens'),
  PORT: wholeNumber(0, 65_535).default(3000).describe('Webhooks, the API and the health routes'),
  METRICS_PORT: wholeNumber(0, 65_535)
    .optional()
    .describe(
      `For \`/metrics\`. Left out, it is ${DEFAULT_METRICS_PORT}, and if that is taken the process warns and runs without`,
    ),
  RELEVO_ADMIN_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, 'must be printable ASCII with no spaces')
    .optional()
    .describe("The API's bearer token. Required, except by ingest"),
  ...keySettingsSchema.shape,
  RELEVO_PUBLIC_URL: httpUrlSchema
    .optional()
    .describe("When set, tenant-config registers each Telegram bot's webhook under it"),
  RELEVO_MEDIA_URL: httpUrlSchema
    .optional()
    .describe(
      "Where handlers reach outbound-sender: the start of [media links](events.md#media-links). Left out, `RELEVO_PUBLIC_URL`, or else the router's own address",
    ),
  RELEVO_JAEGER_URL: httpUrlSchema
    .optional()
    .describe("Where the operator's browser finds Jaeger. The [console](console.md) then links to traces"),
  RELEVO_EGRESS_ALLOW: addressRangesSchema
    .default([])
    .describe('Private addresses that the URLs of handlers, drop-in bots, files, models and CRMs may reach'),
  RELEVO_TRUSTED_PROXIES: addressRangesSchema
    .default([])
    .describe('The proxies whose `X-Forwarded-For` is believed'),
  RELEVO_METRICS_TENANTS: wholeNumber(0, 10_000)
    .default(100)
    .describe('How many tenants have [metrics](observability.md#metrics) of their own'),
  RELEVO_SHARDS: wholeNumber(1, 64)
    .default(2)
    .describe(
      'Queues behind each exchange; see [sizing](performance.md#sizing). Fixed by the first start: a process with another number cannot use the broker, and says so',
    ),
  RELEVO_WORKERS: wholeNumber(2, 100_000)
    .default(1024)
    .describe('Jobs that one router or sender runs at once'),
  RELEVO_DRAIN_SECONDS: wholeNumber(0, 3600).default(70).describe('How long running jobs get after SIGTERM'),
  RELEVO_DATABASE_CONNECTIONS: wholeNumber(2, 1000)
    .default(10)
    .describe("The process's pool. The API may open 2 more"),
  RELEVO_TENANT_BACKLOG: wholeNumber(1, 1_000_000_000)
    .default(1_000_000)
    .describe('Jobs that one tenant may have waiting in the router, and in the sender'),
  /** WhatsApp repeats an event for up to seven days. */
  RELEVO_KEEP_FINISHED: durationMsSchema
    .prefault('8d')
    .describe("How long dedupe keys, idempotency keys and each message's history stay"),
  RELEVO_KEEP_DEAD_LETTERS: durationMsSchema.prefault('30d').describe('How long dead letters stay'),
  RELEVO_KEEP_TRANSCRIPTS: durationMsSchema.prefault('30d').describe('How long transcripts stay'),
  TELEGRAM_API_ROOT: httpUrlSchema
    .default('https://api.telegram.org')
    .describe("The Bot API's root. It may include a path, as may the next two"),
  DISCORD_API_ROOT: httpUrlSchema
    .default('https://discord.com/api')
    .describe("Discord's, without the version"),
  WHATSAPP_API_ROOT: httpUrlSchema
    .default('https://graph.facebook.com')
    .describe("The Graph API's, without the version"),
  LOG_LEVEL: oneOf(LOG_LEVELS).default('info').describe('`error`, `warn`, `info` or `debug`'),
});
export type Settings = z.infer<typeof settingsSchema>;

export const SETTINGS = Symbol('settings');
