import { quotasFeature } from '#quotas';
import { combine, type Feature } from '#service';
import { SCHEMA } from '../schema.js';
import { QueryCheck } from './query-check.js';

export const quotas: Feature = combine(
  // Courtesies still go out, so that a suspended tenant's checkout is declined in time.
  quotasFeature({ stage: 'outbound-sender', schema: SCHEMA, direction: 'outbound', suspends: 'paced' }),
  { providers: [QueryCheck] },
);
