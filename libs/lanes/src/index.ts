export { Breaker } from './breaker.js';
export { Breakers } from './breakers.js';
export { bury, buryUnreadable, failedEnding } from './burial.js';
export { History, type HistoryEntry } from './history.js';
export * from './job.js';
export { jobOf } from './lane-intake.js';
export { Lanes, type LanesOptions } from './lanes.js';
export { expiringLaneTables, lanesMigration } from './migration.js';
export { judge, type Setback, type Verdict } from './setback.js';
