export { Breaker } from './breaker.js';
export { Breakers } from './breakers.js';
export { bury, buryUnreadable } from './burial.js';
export type * from './job.js';
export { jobOf } from './lane-intake.js';
export { Lanes } from './lanes.js';
export { lanesMigration } from './migration.js';
export { judge, type Setback, type Verdict } from './setback.js';
