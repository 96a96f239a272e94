import { expect, it, onTestFinished } from 'vitest';
import { startOwnInfrastructure } from '../support/own-infrastructure.js';
import { describeFindings, guaranteesHeld } from './checker.js';
import { runChaos } from './run-chaos.js';

it('holds the guarantees through a short seeded run of faults', { timeout: 400_000 }, async () => {
  const { urls, servers, stop } = await startOwnInfrastructure();
  onTestFinished(stop, 60_000);
  const findings = await runChaos({
    urls,
    serverOf: (name) => servers[name],
    faults: [
      { kind: 'kill', target: 'router' },
      [
        { kind: 'freeze', target: 'outbound-sender' },
        { kind: 'kill', target: 'leaders' },
      ],
      { kind: 'kill', target: 'postgres' },
      { kind: 'kill', target: 'rabbitmq' },
    ],
    seed: 1,
    // Less than the long run's 500, whose backlog would take a slow host minutes to clear.
    perSecond: 200,
    report: console.log,
  });
  console.log(describeFindings(findings));
  expect(findings).toMatchObject({ lost: 0, outOfOrder: 0, stateErrors: 0, nonceRepeats: 0 });
  expect(guaranteesHeld(findings)).toBe(true);
});
