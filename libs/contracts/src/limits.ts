import { KIB, MIB } from './units.js';

/** Every fixed bound on outside data. `docs/limits.md` states them. */
export const LIMITS = {
  requestBodyBytes: 4 * MIB,
  /** For a caller to send its whole request. */
  requestTimeoutMs: 10_000,
  /** An event holds its text up to three times; RabbitMQ takes messages of up to 16 MiB. */
  eventBytes: 13 * MIB,
  /** All that are made from one body, or from one page that was polled. */
  eventsOfBodyBytes: 128 * MIB,
  /** The entries, changes and items of one WhatsApp webhook. Meta sends at most 1,000 updates. */
  webhookParts: 10_000,
  nestingDepth: 64,
  /** How much of a broker message that cannot be parsed its dead letter keeps. */
  unreadableLength: MIB,
  answerBytes: MIB,
  repliesPerAnswer: 50,
  callsPerAnswer: 50,
  callPathLength: 2048,
  /** How much of a platform's answer to a call is kept. */
  callResultBytes: 256 * KIB,
  /** A `native` payload, or a call's parameters. */
  nativeBytes: 256 * KIB,
  attachments: 10,
  /** The files of one request that Relevo fetches and uploads, together. */
  uploadBytes: 25 * MIB,
  listItems: 100,
  templateValueLength: 2048,
  replyTextLength: 65_536,
  buttonRows: 25,
  buttonsPerRow: 8,
  stateBytes: 64 * KIB,
  metadataBytes: 4 * KIB,
  platformIdLength: 256,
  idempotencyKeyLength: 255,
  /** A page of dead letters ends with the one that reaches this. */
  deadLetterPageBytes: 16 * MIB,
  routesPerTenant: 200,
  /** Shared ones and tenants' own together. Each is a quorum queue, which costs the broker even when idle. */
  workerQueues: 1000,
  patternLength: 512,
  patternSteps: 1000,
  /** How much of a text a route's pattern sees. No platform sends more. */
  matchedTextLength: 8192,
  variablesPerTemplate: 50,
  handlerTimeoutMs: 600_000,
  attempts: 100,
  pageSize: 500,
  /** One download through a media link, and how many a replica runs at once. */
  mediaBytes: 512 * MIB,
  mediaTimeoutMs: 600_000,
  mediaDownloads: 512,
  mediaDownloadsPerTenant: 64,
} as const;
