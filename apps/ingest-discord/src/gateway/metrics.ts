import { Counter, Gauge } from '#telemetry';

export const shardsHeld = new Gauge('relevo_gateway_shards', 'Gateway shards that this process holds', [
  'tenant_id',
  'bot_id',
  'state',
]);

export const gaps = new Counter('relevo_gateway_gaps_total', 'Gateway sessions that could not be resumed', [
  'tenant_id',
  'bot_id',
]);

export const dropped = new Counter('relevo_gateway_dropped_total', 'Dispatches that were not stored', [
  'tenant_id',
  'reason',
]);
