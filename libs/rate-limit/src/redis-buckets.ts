import type { Redis } from 'ioredis';
import { DONE, type Operation, type Rule, type Ruling } from './rules.js';

/**
 * Applies a batch of operations atomically, on Redis's own clock, so that replicas need not agree on the time.
 *
 * Keys:    named inside the rules, so it needs one Redis rather than a cluster. Each expires by itself, and holds
 *          whole microseconds, which Redis stores and compares without parsing.
 * ARGV[1]: JSON: the rules' kinds, keys, spans and counts, a list each, and then one list of every operation's fields:
 *            take, ticket, weight, horizon, how many own rules, how many shared, and those rules
 *            postpone, ticket, weight, rule, ago
 *            pause, rule, delay
 * Returns: two integers for each take: an index into `VERDICTS`, and the wait.
 */
const SCRIPT = /* lua */ `
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local kinds, keys, spans, counts, fields = unpack(cjson.decode(ARGV[1]))

-- A batch touches the same few keys many times, so each is read once and written back at the end.
local times, changedTimes, windows = {}, {}, {}

local timeKeys = {}
for rule = 1, #kinds do
  if kinds[rule] ~= 'window' then timeKeys[#timeKeys + 1] = keys[rule] end
end
if #timeKeys > 0 then
  for index, time in ipairs(redis.call('MGET', unpack(timeKeys))) do times[timeKeys[index]] = tonumber(time) or 0 end
end

local function keepUntil(key, time)
  if time > times[key] then times[key], changedTimes[key] = time, true end
end

-- Until a window is written, its size is an upper bound: a postponed send is counted twice.
local function windowOf(key, span)
  if not windows[key] then
    redis.call('ZREMRANGEBYSCORE', key, '-inf', now - span)
    windows[key] = { size = redis.call('ZCARD', key), span = span, unwritten = {} }
  end
  return windows[key]
end

local function written(key)
  local window = windows[key]
  local count = #window.unwritten / 2
  if count > 0 then
    window.size = window.size - count + redis.call('ZADD', key, 'GT', unpack(window.unwritten))
    window.unwritten = {}
  end
  return window
end

-- This and book() take the rules that are named in a stretch of the fields.
local function opensAt(first, last, weight)
  local time = now
  for field = first, last do
    local rule = fields[field]
    local kind, key, span, count = kinds[rule], keys[rule], spans[rule], counts[rule]
    if kind ~= 'window' then
      time = math.max(time, times[key] - (count - 1) * span)
    else
      local mustLeave = math.max(1, count - weight + 1)
      if windowOf(key, span).size >= mustLeave and written(key).size >= mustLeave then
        time = math.max(time, redis.call('ZRANGE', key, -mustLeave, -mustLeave, 'WITHSCORES')[2] + span)
      end
    end
  end
  return time
end

local function enter(key, span, ticket, weight, time)
  local window = windowOf(key, span)
  local unwritten = window.unwritten
  for item = 1, weight do
    unwritten[#unwritten + 1] = time
    unwritten[#unwritten + 1] = item == 1 and ticket or ticket .. '+' .. item
  end
  window.size = window.size + weight
  -- Lua unpacks no more than 8,000 values.
  if #unwritten > 4000 then written(key) end
end

local function book(first, last, ticket, weight, time)
  for field = first, last do
    local rule = fields[field]
    local kind, key, span = kinds[rule], keys[rule], spans[rule]
    if kind == 'window' then enter(key, span, ticket, weight, time) end
    if kind == 'pace' then keepUntil(key, math.max(times[key], time) + weight * span) end
  end
end

local fieldsRead = 0

local function nextFields(count)
  fieldsRead = fieldsRead + count
  return unpack(fields, fieldsRead - count + 1, fieldsRead)
end

local apply = {}

function apply.take()
  local ticket, weight, horizon, ownCount, sharedCount = nextFields(5)
  local first, lastOwn = fieldsRead + 1, fieldsRead + ownCount
  local last = lastOwn + sharedCount
  fieldsRead = last
  local ownOpensAt, slot = opensAt(first, lastOwn, weight), opensAt(lastOwn + 1, last, weight)
  if ownOpensAt > slot then return 1, ownOpensAt - now end
  if slot - now > horizon then return 2, slot - now end
  book(first, last, ticket, weight, slot)
  return 0, slot - now
end

function apply.postpone()
  local ticket, weight, rule, ago = nextFields(4)
  local kind, key, span = kinds[rule], keys[rule], spans[rule]
  if kind == 'window' then enter(key, span, ticket, weight, now - ago) else keepUntil(key, now - ago + weight * span) end
end

function apply.pause()
  local rule, delay = nextFields(2)
  keepUntil(keys[rule], now + delay)
end

local rulings = {}
while fieldsRead < #fields do
  local operation = nextFields(1)
  local verdict, wait = apply[operation]()
  if verdict then
    rulings[#rulings + 1] = verdict
    rulings[#rulings + 1] = wait
  end
end

for key in pairs(changedTimes) do
  redis.call('SET', key, times[key], 'PX', math.max(1, math.ceil((times[key] - now) / 1000)))
end
for key in pairs(windows) do
  local window = written(key)
  local newest = redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')[2]
  if newest then redis.call('PEXPIRE', key, math.ceil((newest + window.span - now) / 1000)) end
end
return rulings
`;

const VERDICTS = ['granted', 'own', 'shared'] as const;

type WithScript = Redis & { applyRateOperations(batch: string): Promise<number[]> };

function micros(ms: number): number {
  return Math.ceil(ms * 1000);
}

function spanMicrosOf(rule: Rule): number {
  if (rule.kind === 'pause') return 0;
  return micros(rule.kind === 'pace' ? rule.intervalMs : rule.windowMs);
}

function countOf(rule: Rule): number {
  if (rule.kind === 'pause') return 1;
  return rule.kind === 'pace' ? rule.burst : rule.limit;
}

/** Operations name rules by number, so that a bot's are sent once. Nested lists would cost the script a quarter more. */
function encode(operations: readonly Operation[]): string {
  const numbers = new Map<Rule, number>();
  const numberOf = (rule: Rule): number => {
    let number = numbers.get(rule);
    if (number === undefined) numbers.set(rule, (number = numbers.size + 1));
    return number;
  };
  const fields: (string | number)[] = [];
  for (const operation of operations) {
    if (operation.op === 'pause') {
      fields.push(operation.op, numberOf({ kind: 'pause', key: operation.key }), micros(operation.delayMs));
    } else if (operation.op === 'postpone') {
      const { op, ticket, weight = 1, rule, agoMs } = operation;
      fields.push(op, ticket, weight, numberOf(rule), micros(agoMs));
    } else {
      const { op, ticket, weight = 1, own, shared, horizonMs } = operation;
      fields.push(op, ticket, weight, micros(horizonMs), own.length, shared.length);
      for (const rule of own) fields.push(numberOf(rule));
      for (const rule of shared) fields.push(numberOf(rule));
    }
  }
  const rules = [...numbers.keys()];
  const [kinds, keys] = [rules.map(({ kind }) => kind), rules.map(({ key }) => key)];
  return JSON.stringify([kinds, keys, rules.map(spanMicrosOf), rules.map(countOf), fields]);
}

/** The buckets that all replicas share. */
export class RedisBuckets {
  constructor(private readonly client: Redis) {
    client.defineCommand('applyRateOperations', { lua: SCRIPT, numberOfKeys: 0 });
  }

  async apply(operations: readonly Operation[]): Promise<Ruling[]> {
    const answer = await (this.client as WithScript).applyRateOperations(encode(operations));
    let integersRead = 0;
    const next = (): number => answer[integersRead++] ?? 0;
    return operations.map(({ op }) =>
      op === 'take' ? { verdict: VERDICTS[next()] ?? 'granted', waitMs: next() / 1000 } : DONE,
    );
  }
}
