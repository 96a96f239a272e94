const KIB = 1024;
const MIB = 1024 * KIB;

/** Every fixed bound on outside data. `docs/limits.md` states them. */
export const LIMITS = {
  requestBodyBytes: 4 * MIB,
  nestingDepth: 64,
  answerBytes: MIB,
  repliesPerAnswer: 50,
  replyTextLength: 65_536,
  buttonRows: 25,
  buttonsPerRow: 8,
  stateBytes: 64 * KIB,
  metadataBytes: 4 * KIB,
  platformIdLength: 256,
  idempotencyKeyLength: 255,
  routesPerTenant: 200,
  patternLength: 512,
  variablesPerTemplate: 50,
  handlerTimeoutMs: 600_000,
  attempts: 100,
  pageSize: 500,
} as const;
