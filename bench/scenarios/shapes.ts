import { once } from 'node:events';
import { createServer } from 'node:http';
import { findFreePort, type InfrastructureUrls } from '#local-infra';
import { range } from '../../test/support/bots.js';
import { SEPARATE_PROCESSES } from '../../test/support/installation.js';
import { type Flood, flood } from '../driver.js';
import { percent, report, reportFloods } from '../report.js';
import { type Shape, withRelevo } from '../subjects.js';
import { MESSAGES, ROUNDS } from './throughput.js';

const ONE_OF_EACH = [...new Set(SEPARATE_PROCESSES.flat())].map((service) => [service]);

function floodOnce(urls: InfrastructureUrls, shape: Shape) {
  return withRelevo(urls, shape, (relevo) => flood(relevo, MESSAGES));
}

export async function tenants(urls: InfrastructureUrls) {
  const floods = {
    few: [] as Flood[],
    many: [] as Flood[],
  };
  for (const _ of range(ROUNDS)) {
    floods.few.push(await floodOnce(urls, {}));
    floods.many.push(await floodOnce(urls, { tenants: 1000 }));
  }
  const [few, many] = [
    reportFloods('10 tenants and bots', floods.few),
    reportFloods('1,000 tenants and bots', floods.many),
  ];
  report('The second against the first', percent(many / few));
}

/** One round each. */
export async function shapes(urls: InfrastructureUrls) {
  let spanBytes = 0;
  const collector = createServer((request, response) =>
    request.on('data', ({ length }) => (spanBytes += length)).on('end', () => response.end()),
  );
  const port = await findFreePort();
  await once(collector.listen(port, '127.0.0.1'), 'listening');
  const tracing = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}`,
    OTEL_BSP_MAX_QUEUE_SIZE: '65536',
  };

  const all: [string, Shape][] = [
    ['Telegram, reply route, one process', {}],
    ['  with an http route', { action: 'http' }],
    ['  as seven processes', { layout: ONE_OF_EACH }],
    ['  with every message traced', { env: tracing }],
    ['With the simulator as the platform: Telegram', { simulated: 'telegram' }],
    ['  Discord', { simulated: 'discord' }],
    ['  WhatsApp, without statuses', { simulated: 'whatsapp' }],
  ];
  try {
    for (const [name, shape] of all) reportFloods(name, [await floodOnce(urls, shape)]);
    if (spanBytes === 0) throw new Error('No spans were exported');
  } finally {
    collector.close().closeAllConnections();
  }
}
