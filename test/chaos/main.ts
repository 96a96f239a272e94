import { Command, InvalidArgumentError } from 'commander';
import { exitOnSignals } from '../support/kill-at-exit.js';
import { startOwnInfrastructure } from '../support/own-infrastructure.js';
import { describeFindings, guaranteesHeld } from './checker.js';
import { planFaults, seededRandom } from './faults.js';
import { RabbitCluster } from './rabbit-cluster.js';
import { runChaos } from './run-chaos.js';
import { countingHandler } from './workload.js';

function wholeNumber(min: number, max: number) {
  return (text: string) => {
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return Number(text);
  };
}

const flags = new Command('npm run chaos --')
  .description('Kills, freezes and restarts every part of Relevo under load, and checks the guarantees.')
  .option('--seed <n>', 'decides the order of the faults and the traffic', wholeNumber(0, 1e9), 1)
  .option('--rounds <n>', 'how often each of the 33 faults strikes', wholeNumber(1, 20), 1)
  .option('--faults <n>', 'stop after this many', wholeNumber(1, 660))
  .option('--rate <n>', 'messages a second', wholeNumber(1, 5000), 500)
  .option('--cluster', 'run three RabbitMQ nodes, and strike only the one that leads most queues')
  .option('--sabotage', 'make the handler drop one event in 500, to see the checker fail')
  .parse()
  .opts();

// Exiting is what stops the servers and the services.
exitOnSignals();

const cluster = flags.cluster ? await RabbitCluster.start() : undefined;
const { urls, servers, stop } = await startOwnInfrastructure({ AMQP_URL: cluster?.url });
try {
  let calls = 0;
  const faults = planFaults(flags.rounds, seededRandom(flags.seed)).filter(
    ({ target }) => !cluster || target === 'rabbitmq',
  );
  console.log(`Seed ${flags.seed}, ${flags.rate} messages a second`);
  const findings = await runChaos({
    urls,
    serverOf: (name) => (name === 'rabbitmq' && cluster ? cluster.leader() : servers[name]),
    faults: faults.slice(0, flags.faults),
    seed: flags.seed,
    perSecond: flags.rate,
    handler: (event) => (flags.sabotage && ++calls % 500 === 0 ? undefined : countingHandler(event)),
    report: console.log,
  });
  console.log(describeFindings(findings));
  process.exitCode = guaranteesHeld(findings) ? 0 : 1;
} finally {
  await Promise.all([stop(), cluster?.stop()]);
}
