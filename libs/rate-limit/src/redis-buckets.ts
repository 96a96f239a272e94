import type { Redis } from 'ioredis';
import type { Operation, Ruling } from './rules.js';

/**
 * Applies a batch of operations atomically, on Redis's own clock, so that replicas need not agree on the time.
 *
 * Keys:    named inside the operations, so it needs one Redis rather than a cluster. Each expires by itself.
 * ARGV[1]: a JSON array of `Operation`.
 * Returns: a JSON array with a `Ruling` for each.
 */
const SCRIPT = /* lua */ `
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000

-- A batch touches the same few keys many times, so each is read once and written back at the end.
local times, changedTimes, windows = {}, {}, {}

local function stored(key)
  times[key] = times[key] or tonumber(redis.call('GET', key)) or 0
  return times[key]
end

local function keepUntil(key, time)
  if time > stored(key) then times[key], changedTimes[key] = time, true end
end

local function windowOf(rule)
  if not windows[rule.key] then
    redis.call('ZREMRANGEBYSCORE', rule.key, '-inf', now - rule.windowMs)
    windows[rule.key] = { size = redis.call('ZCARD', rule.key), windowMs = rule.windowMs }
  end
  return windows[rule.key]
end

local function opensAt(rules)
  local time = now
  for _, rule in ipairs(rules) do
    if rule.kind ~= 'window' then
      time = math.max(time, stored(rule.key) - (rule.kind == 'pace' and (rule.burst - 1) * rule.intervalMs or 0))
    elseif windowOf(rule).size >= rule.limit then
      time = math.max(time, redis.call('ZRANGE', rule.key, -rule.limit, -rule.limit, 'WITHSCORES')[2] + rule.windowMs)
    end
  end
  return time
end

local function enter(rule, ticket, time)
  local window = windowOf(rule)
  window.size = window.size + redis.call('ZADD', rule.key, 'GT', time, ticket)
end

local function book(rules, ticket, time)
  for _, rule in ipairs(rules) do
    if rule.kind == 'window' then enter(rule, ticket, time) end
    if rule.kind == 'pace' then keepUntil(rule.key, math.max(stored(rule.key), time) + rule.intervalMs) end
  end
end

local function take(op)
  local own, slot = opensAt(op.own), opensAt(op.shared)
  if own > slot then return { verdict = 'own', waitMs = own - now } end
  if slot - now > op.horizonMs then return { verdict = 'shared', waitMs = slot - now } end
  book(op.own, op.ticket, slot)
  book(op.shared, op.ticket, slot)
  return { verdict = 'granted', waitMs = slot - now }
end

local rulings = {}
for index, op in ipairs(cjson.decode(ARGV[1])) do
  rulings[index] = op.op == 'take' and take(op) or { verdict = 'granted', waitMs = 0 }
  if op.op == 'pause' then
    keepUntil(op.key, now + op.delayMs)
  elseif op.op == 'postpone' and op.rule.kind == 'window' then
    enter(op.rule, op.ticket, now - op.agoMs)
  elseif op.op == 'postpone' then
    keepUntil(op.rule.key, now - op.agoMs + op.rule.intervalMs)
  end
end

for key in pairs(changedTimes) do
  redis.call('SET', key, times[key], 'PX', math.max(1, math.ceil(times[key] - now)))
end
for key, window in pairs(windows) do
  local newest = redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')[2]
  if newest then redis.call('PEXPIRE', key, math.ceil(newest + window.windowMs - now)) end
end
return cjson.encode(rulings)
`;

type WithScript = Redis & { applyRateOperations(operations: string): Promise<string> };

/** The buckets that all replicas share. */
export class RedisBuckets {
  constructor(private readonly client: Redis) {
    client.defineCommand('applyRateOperations', { lua: SCRIPT, numberOfKeys: 0 });
  }

  async apply(operations: readonly Operation[]): Promise<Ruling[]> {
    return JSON.parse(
      await (this.client as WithScript).applyRateOperations(JSON.stringify(operations)),
    ) as Ruling[];
  }
}
