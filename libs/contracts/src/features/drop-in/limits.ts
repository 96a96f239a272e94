import { MIB } from '../../units.js';

export const PROXY_LIMITS = {
  /** How long a call may wait for its turn. Client libraries give up soon after: discord.js at 15 s. */
  waitMs: 10_000,
  /** Calls that wait in one process, and one tenant's part of that. */
  waiting: 10_000,
  waitingPerTenant: 2000,
  /** From a call's turn to the last byte of its answer. An upload may be slow. */
  exchangeMs: 300_000,
  answerBytes: 16 * MIB,
  /** An upload up to this size is held whole, so that it can be sent again after a short 429. */
  wholeUploadBytes: MIB,
  /** How far into an upload its chat may be named. */
  uploadHeadBytes: 64 * MIB,
  /** How much of an album is held in the hope of reading its list of items. */
  albumHeadBytes: 32 * MIB,
  /** What a self-hosted Bot API server takes. The platforms themselves take less. */
  uploadBytes: 2000 * MIB,
  /** The fields of one upload that are read. */
  formFields: 200,
  /** Bodies in one process's memory, and one tenant's part of that. */
  heldBytes: 256 * MIB,
  heldBytesPerTenant: 128 * MIB,
} as const;
