import type { Finding } from '#contracts';
import { EXIT_FAILURE } from '../failure.js';
import { formatFindings } from '../output/findings.js';
import { withProgress } from '../output/progress.js';
import { loadServices } from '../serve/services.js';
import { countOf, printableJson } from '../terminal.js';
import { checkApi } from './check-api.js';
import { checkBots } from './check-bots.js';
import { checkKeys } from './check-keys.js';
import { checkPostgres } from './check-postgres.js';
import { checkRabbitmq } from './check-rabbitmq.js';
import { checkRedis } from './check-redis.js';
import { checkSettings, usableSettings } from './check-settings.js';
import { checkVersion, examine, type Section, skipped } from './finding.js';
import { findSurroundings } from './surroundings.js';

const OLDEST_NODE = '20.19';

export interface DoctorFlags {
  bots: boolean;
  strict?: boolean;
  json?: boolean;
}

/** All start at once, so that servers that do not answer cost one wait between them. */
async function startChecks(withBots: boolean): Promise<Record<string, Finding[] | Promise<Finding[]>>> {
  const surroundings = await findSurroundings();
  const settings = usableSettings(surroundings);
  const { DATABASE_URL, AMQP_URL, REDIS_URL, RELEVO_DATABASE_CONNECTIONS, RELEVO_SHARDS } = settings;
  // Before any clock starts, since loading them holds the event loop.
  const services = DATABASE_URL ? await loadServices(['all']) : [];
  const schemas = services.map(({ schema }) => schema);
  const api = checkApi(surroundings, settings);
  return {
    node: [checkVersion('Node', process.versions.node, OLDEST_NODE)],
    settings: checkSettings(surroundings),
    postgres: examine('DATABASE_URL', DATABASE_URL, (url) =>
      checkPostgres(url, services, RELEVO_DATABASE_CONNECTIONS),
    ),
    rabbitmq: examine('AMQP_URL', AMQP_URL, (url) => checkRabbitmq(url, RELEVO_SHARDS)),
    redis: examine('REDIS_URL', REDIS_URL, (url) => checkRedis(url, surroundings.place === 'local')),
    secrets: surroundings.lacksKey
      ? [skipped('master key', 'set the one that "relevo up" was given, to check it')]
      : checkKeys(settings, surroundings, schemas),
    api: api.then(({ findings }) => findings),
    bots: withBots
      ? api.then(({ endpoint }) => checkBots(endpoint, surroundings))
      : [skipped('bots', 'left out by --no-bots')],
  };
}

function formatSection({ name, findings }: Section): string {
  return `${name}\n${formatFindings(findings, 'problem'.length)}`;
}

export async function doctor({ bots, strict, json }: DoctorFlags): Promise<void> {
  const sections: Section[] = [];
  for (const [name, checking] of Object.entries(await startChecks(bots))) {
    const section = { name, findings: await withProgress(`Checking ${name}`, async () => checking) };
    if (!json) console.log(formatSection(section));
    sections.push(section);
  }
  const data = sections.flatMap(({ name, findings }) =>
    findings.map((finding) => ({ section: name, ...finding })),
  );
  const count = (wanted: string): number => data.filter(({ status }) => status === wanted).length;
  const status = ['problem', 'warning'].find(count) ?? 'ok';
  const summary = `\n${countOf(count('problem'), 'problem')}, ${countOf(count('warning'), 'warning')}, ${count('skipped')} skipped.`;
  const hasFailed = status === 'problem' || (strict && status === 'warning');
  // Exits outright, because a server that never answered still has a connection open.
  process.stdout.write(`${json ? printableJson({ status, data }) : summary}\n`, () =>
    process.exit(hasFailed ? EXIT_FAILURE : 0),
  );
}
