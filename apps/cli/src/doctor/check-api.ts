import { request } from 'undici';
import { z } from 'zod';
import { DAY_MS, type Finding } from '#contracts';
import { type Api, type ApiClient, ApiError } from '#sdk';
import { ownUrl, type Settings } from '#settings';
import { clientFor } from '../api/connect.js';
import { type Endpoint, findEndpoint, urlOf } from '../api/endpoint.js';
import { causeOf, ok, problem, skipped, STEP_TIMEOUT_MS, warning } from './finding.js';
import type { Surroundings } from './surroundings.js';

const EXPIRY_WARNING_MS = 7 * DAY_MS;

interface Probe {
  service: string;
  prefix: string;
  ask: (api: ApiClient) => Promise<unknown>;
}

/** A cheap read that only that service answers. */
const PROBES: Probe[] = [
  { service: 'router', prefix: '/v1/events', ask: (api) => api.feeds.events({ cursor: '0' }) },
  { service: 'outbound-sender', prefix: '/v1/messages', ask: (api) => api.feeds.messages({ cursor: '0' }) },
  {
    service: 'dlq-inspector',
    prefix: '/v1/dead-letters',
    ask: (api) => api.feeds.deadLetters({ cursor: '0' }),
  },
];

const readinessSchema = z.object({
  draining: z.boolean(),
  checks: z.record(z.string(), z.boolean()),
  secrets: z.string().optional(),
});

const READINESS_FIXES: Record<string, string> = {
  postgres: 'Check that Postgres is up and migrated, and the DATABASE_URL of that process',
  rabbitmq: 'Check that RabbitMQ is up with no alarm, and the AMQP_URL and RELEVO_SHARDS of that process',
  redis: 'Check that Redis is up, and the REDIS_URL of that process. Messages flow without it',
  config: 'Start tenant-config, and give every service the same master key',
};

interface ApiReport {
  findings: Finding[];
  /** Set when the token was accepted. */
  endpoint?: Endpoint;
}

/** Nothing if there is no report: a proxy need not pass it on. */
async function checkReadiness(endpoint: Endpoint): Promise<Finding[]> {
  const report = await request(urlOf(endpoint, '/readyz'), { signal: AbortSignal.timeout(STEP_TIMEOUT_MS) })
    .then(async ({ body }) => readinessSchema.parse(await body.json()))
    .catch(() => undefined);
  if (!report) return [];
  const findings = Object.entries(report.checks).flatMap(([name, isUp]) => {
    const fix = READINESS_FIXES[name] ?? "Read that process's log";
    return isUp ? [] : (name === 'redis' ? warning : problem)('readiness', `the process lacks ${name}`, fix);
  });
  if (report.secrets)
    findings.push(problem('readiness', report.secrets, 'Give that process the right master key'));
  if (report.draining)
    findings.push(warning('readiness', 'the process is stopping', 'Ask again once it is replaced'));
  return findings.length > 0 ? findings : [ok('readiness', 'the process has all that it needs')];
}

function checkToken({ tenant_id, scopes, expires_at }: Api.SessionGetAnswer): Finding {
  if (tenant_id === null) return ok('token', 'is the admin token');
  const detail = `is a key of ${tenant_id}, for ${scopes.join(', ')}`;
  return expires_at && Date.parse(expires_at) - Date.now() < EXPIRY_WARNING_MS
    ? warning(
        'token',
        `${detail}, and expires at ${expires_at}`,
        'Make the next one with "relevo keys create"',
      )
    : ok('token', detail);
}

function statusOf(error: unknown): number | undefined {
  return error instanceof ApiError ? error.status : undefined;
}

/** For a refusal by a service that is running. */
function fixFor(error: unknown): string | undefined {
  if (statusOf(error) === 429)
    return 'Wait a minute: this address has asked too often, or sent too many wrong tokens';
  return statusOf(error) === 503
    ? 'It or its proxy answers, but lacks something. Mend the other problems first'
    : undefined;
}

export async function checkApi(
  { place, environment }: Surroundings,
  settings: Partial<Settings>,
): Promise<ApiReport> {
  // With no address given, the process beside this one is asked, which may run any of the services, or none yet.
  const isGuess = place === 'service' && environment.RELEVO_URL === undefined;
  const cause = (error: unknown): string =>
    causeOf(error, [environment.RELEVO_TOKEN ?? '', environment.RELEVO_ADMIN_TOKEN ?? '']);
  const { HOST = '127.0.0.1', PORT = 3000 } = settings;
  let endpoint: Endpoint;
  try {
    endpoint = await findEndpoint(isGuess ? { ...environment, RELEVO_URL: ownUrl(HOST, PORT) } : environment);
  } catch (error) {
    return { findings: [problem('address', cause(error), 'Correct RELEVO_URL and RELEVO_TOKEN')] };
  }
  const api = clientFor(endpoint, STEP_TIMEOUT_MS);
  const readiness = checkReadiness(endpoint);

  const explainFailure = (error: unknown): Finding => {
    const status = statusOf(error);
    if (isGuess && (status === undefined || status === 404 || !endpoint.token))
      return skipped(
        'address',
        `tenant-config does not answer at ${endpoint.url}; set RELEVO_URL to check it`,
      );
    return status === 401
      ? problem('token', cause(error), "Set RELEVO_TOKEN to the admin token or to a tenant's key")
      : problem('address', cause(error), fixFor(error) ?? 'Start tenant-config, or correct RELEVO_URL');
  };
  const checkService = async ({ service, prefix, ask }: Probe): Promise<Finding> => {
    try {
      await ask(api);
      return ok(service, 'answers');
    } catch (error) {
      if (statusOf(error) === 403) return ok(service, 'answers');
      if (isGuess && statusOf(error) === 404) return skipped(service, 'is not in this process');
      return problem(
        service,
        cause(error),
        fixFor(error) ?? `Start ${service}, and have the proxy send it ${prefix}`,
      );
    }
  };

  try {
    const session = await api.session.get();
    const services = await Promise.all(PROBES.map(checkService));
    const findings = [ok('address', endpoint.url), checkToken(session), ...(await readiness), ...services];
    return { findings, endpoint };
  } catch (error) {
    return { findings: [explainFailure(error), ...(await readiness)] };
  }
}
