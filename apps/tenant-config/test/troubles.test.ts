import { expect, it } from 'vitest';
import { tenantTroubles } from '../src/status/troubles.js';
import { problemsOf } from '../src/status/wording.js';

const bot = { id: 'shared', channel: 'discord', tenant: 'acme', guilds: { 1: 'globex' } };
const config = { tenantIds: [], bot: (id) => (id === bot.id ? bot : undefined) };

function problemsFor(tenantId: string, troubles: object[], failures = 0) {
  const observatory = {
    pulses: [{ troubles }],
    census: () => undefined,
    backlogAt: () => undefined,
    flows: { tally: (stage) => ({ count: 0, failures: stage === 'router' ? failures : 0 }) },
  };
  return problemsOf(tenantTroubles(observatory, config, tenantId));
}

it("tells a shared bot's guests that its Gateway is down, without naming its owner", () => {
  const down = [
    { kind: 'gateway_down', tenant_id: 'acme', stage: 'ingest', bot_id: bot.id, reason: 'halted' },
  ];
  expect(problemsFor('globex', down)).toMatchObject([{ kind: 'gateway_down', tenant_id: 'globex' }]);
  expect(JSON.stringify(problemsFor('globex', down))).not.toContain('acme');
  expect(problemsFor('stranger', down)).toEqual([]);
});

it("takes a CRM's outage for a warning, which hides no handler's errors", () => {
  const open = (route: string) => [{ kind: 'breaker_open', tenant_id: 'acme', stage: 'router', route }];
  expect(problemsFor('acme', open('relevo:background:crm:hubspot'), 9)).toMatchObject([
    { kind: 'breaker_open', severity: 'warning' },
    { kind: 'handler_errors' },
  ]);
  expect(problemsFor('acme', open('orders'), 9)).toMatchObject([
    { kind: 'breaker_open', severity: 'critical' },
  ]);
});

it.each([
  ['telegram_webhook', 'failing', 'critical'],
  ['telegram_watch', 'removed', 'critical'],
  ['telegram_watch', 'failing', 'warning'],
  ['discord_commands', 'failing', 'warning'],
])('ranks the chore %s, when %s, as %s', (chore, reason, severity) => {
  const trouble = { kind: 'upkeep_failing', tenant_id: 'acme', bot_id: 'shop', chore, reason };
  expect(problemsFor('acme', [trouble])).toMatchObject([{ severity }]);
});
