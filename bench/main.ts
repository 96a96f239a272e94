import { cpus, totalmem } from 'node:os';
import { Argument, Command } from 'commander';
import { exitOnSignals } from '../test/support/kill-at-exit.js';
import { startOwnInfrastructure } from '../test/support/own-infrastructure.js';
import { backlog } from './scenarios/backlog.js';
import { broadcast } from './scenarios/broadcast.js';
import { fairness } from './scenarios/fairness.js';
import { latency } from './scenarios/latency.js';
import { shapes, tenants } from './scenarios/shapes.js';
import { soak } from './scenarios/soak.js';
import { takeover } from './scenarios/takeover.js';
import { throughput } from './scenarios/throughput.js';
import { setRedisDurable } from './subjects.js';

const SCENARIOS = { throughput, latency, fairness, backlog, broadcast, tenants, shapes, takeover, soak };

const [asked]: string[][] = new Command('npm run bench --')
  .description('Measures Relevo on this machine. It needs Linux, and the machine to itself.')
  .addArgument(
    new Argument('[scenarios...]').choices(['all', ...Object.keys(SCENARIOS)]).default(['throughput']),
  )
  .parse().processedArgs;

if (process.platform !== 'linux')
  throw new Error('The benchmark reads CPU time and memory from /proc, so it needs Linux.');

// Exiting is what stops the servers and the services.
exitOnSignals();

const { urls, stop } = await startOwnInfrastructure();
try {
  await setRedisDurable(urls, false);
  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
  );
  for (const [name, run] of Object.entries(SCENARIOS)) {
    if (!asked.includes(name) && !asked.includes('all')) continue;
    console.log(`\n${name}`);
    await run(urls);
  }
} finally {
  await stop();
}
