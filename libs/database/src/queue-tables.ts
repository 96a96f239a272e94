/**
 * The language and settings of a function on queue tables. They swing between empty and huge faster than statistics follow,
 * and a plan made for an empty table would scan a full one, so only index lookups are allowed. Parallel workers
 * would take the cores that the jobs need.
 */
export const INDEXED_PLPGSQL = `LANGUAGE plpgsql
  SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off
  SET plan_cache_mode = force_generic_plan SET jit = off SET max_parallel_workers_per_gather = 0`;

/**
 * The storage settings of a queue table. Its rows live for milliseconds, so compressing them is wasted, and its
 * dead ones lie where the next reader looks first, so autovacuum must come early.
 */
export const CHURNING = `
  toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000`;
