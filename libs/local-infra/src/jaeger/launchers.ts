import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findFreePort, LOOPBACK } from '../ports.js';
import { startChild, type Running } from '../processes/child.js';
import { startContainer, type DockerClient } from '../processes/container.js';
import type { LogFile } from '../processes/log-file.js';
import { run } from '../processes/run.js';
import { giveUpOn } from '../programs/conda-installer.js';
import { findEngine, pullIfMissing } from '../programs/docker.js';
import type { Search } from '../programs/program.js';
import { findOnPath } from '../programs/search-path.js';
import { findTool } from '../programs/tool.js';

const IMAGE = 'jaegertracing/jaeger:2.15.0';
const TRACES_MAX = 20_000;
const ANY_PORT = 0;

/** Or Jaeger would trace its own queries, and send those spans to whatever has the usual ports. */
const NO_OWN_TRACES = { JAEGER_DISABLED: 'true', OTEL_TRACES_SAMPLER: 'always_off' };

/** What Jaeger 1 opens on every address unless it is told where. Each release has only some of them. */
const UNUSED_LISTENERS = [
  'admin.http.host-port',
  'collector.grpc-server.host-port',
  'collector.http-server.host-port',
  'collector.otlp.grpc.host-port',
  'http-server.host-port',
  'processor.jaeger-binary.server-host-port',
  'processor.jaeger-compact.server-host-port',
  'processor.zipkin-compact.server-host-port',
  'query.grpc-server.host-port',
];

export interface Site {
  ports: { query: number; spans: number };
  home: string;
  log: LogFile;
  /** The records' path, without an extension. */
  recordPrefix: string;
}

/** One way to run Jaeger, and the protocol in which that Jaeger takes spans. */
export interface Launcher {
  protocol: 'otlp' | 'zipkin';
  launch(site: Site): Promise<Running>;
}

/** Jaeger 2 on the PATH, else Jaeger 1 on the PATH or from conda-forge, else Docker's. */
export async function findLauncher(search: Search): Promise<Launcher | undefined> {
  const current = findOnPath('jaeger', search.env);
  if (current !== undefined) return version2(current);
  const allInOne = await findTool(
    { program: 'jaeger-all-in-one', condaPackage: 'jaeger-all-in-one' },
    search,
  ).catch((error: unknown) => giveUpOn('jaeger-all-in-one', error, search));
  if (allInOne !== undefined) return version1(allInOne);
  const docker = await findEngine(search);
  if (docker === undefined) return undefined;
  await pullIfMissing({ image: IMAGE, docker }, search);
  return inContainer(docker);
}

function startProgram(program: string, args: string[], { home, log, recordPrefix }: Site): Running {
  return startChild({
    program,
    args,
    env: NO_OWN_TRACES,
    cwd: home,
    log,
    recordFile: `${recordPrefix}.process`,
  });
}

async function version1(program: string): Promise<Launcher> {
  const help = await run(program, ['--help'], { env: {} });
  const takes = (flag: string): boolean => help.includes(`--${flag} `);
  const protocol = takes('collector.otlp.http.host-port') ? 'otlp' : 'zipkin';
  return {
    protocol,
    async launch(site) {
      const spans = `${LOOPBACK}:${site.ports.spans}`;
      const args = [
        `--memory.max-traces=${TRACES_MAX}`,
        `--query.http-server.host-port=${LOOPBACK}:${site.ports.query}`,
        ...(protocol === 'otlp'
          ? ['--collector.otlp.enabled=true', `--collector.otlp.http.host-port=${spans}`]
          : [`--collector.zipkin.host-port=${spans}`]),
      ];
      for (const flag of UNUSED_LISTENERS.filter(takes)) {
        // The processors listen on UDP, where `findFreePort` holds its claim.
        const port = flag.startsWith('processor.') ? ANY_PORT : await findFreePort();
        args.push(`--${flag}=${LOOPBACK}:${port}`);
      }
      return startProgram(program, args, site);
    },
  };
}

/** Jaeger 2's built-in settings open a dozen fixed ports, so it gets a file that opens three. JSON is YAML too. */
async function writeSettings({ home, ports }: Site, address: string): Promise<string> {
  const at = (port: number): object => ({ endpoint: `${address}:${port}` });
  const settings = {
    receivers: { otlp: { protocols: { http: at(ports.spans) } } },
    exporters: { jaeger_storage_exporter: { trace_storage: 'recent' } },
    extensions: {
      jaeger_storage: { backends: { recent: { memory: { max_traces: TRACES_MAX } } } },
      jaeger_query: { storage: { traces: 'recent' }, http: at(ports.query), grpc: at(await findFreePort()) },
    },
    service: {
      extensions: ['jaeger_storage', 'jaeger_query'],
      pipelines: { traces: { receivers: ['otlp'], exporters: ['jaeger_storage_exporter'] } },
      telemetry: { metrics: { level: 'none' } },
    },
  };
  const file = join(home, 'jaeger.yaml');
  writeFileSync(file, JSON.stringify(settings, null, 2));
  // The image's own user reads it.
  chmodSync(file, 0o644);
  return file;
}

function version2(program: string): Launcher {
  return {
    protocol: 'otlp',
    launch: async (site) => startProgram(program, ['--config', await writeSettings(site, LOOPBACK)], site),
  };
}

function inContainer(docker: DockerClient): Launcher {
  return {
    protocol: 'otlp',
    async launch(site) {
      const { ports, log, recordPrefix } = site;
      return startContainer({
        docker,
        image: IMAGE,
        label: 'jaeger',
        command: ['--config', '/jaeger.yaml'],
        variables: NO_OWN_TRACES,
        port: { host: ports.query, container: ports.query },
        runOptions: ['--publish', `${LOOPBACK}:${ports.spans}:${ports.spans}`],
        mount: { host: await writeSettings(site, '0.0.0.0'), container: '/jaeger.yaml' },
        log,
        recordPrefix,
      });
    },
  };
}
