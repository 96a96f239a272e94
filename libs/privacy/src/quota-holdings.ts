import { type Holding, withheld, without } from './holding.js';

/** Counts, in which no user can be told from another. */
export const QUOTA_HOLDINGS: Holding[] = [
  { table: 'usage', user: 'nothing', show: (row) => without(row, 'slot') },
  withheld('paces'),
  withheld('quota_warnings'),
  withheld('suspensions'),
];
