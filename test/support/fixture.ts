import { afterAll, beforeAll, beforeEach } from 'vitest';
import { Installation } from './installation.js';
import { workerServers } from './worker-servers.js';

/** One installation for the tests of a file. A failing test prints what its processes complained of. */
export function useInstallation(layout: string[][], env: () => Record<string, string> = () => ({})) {
  const holder = {} as { relevo: Installation };
  beforeAll(async () => {
    const { urls, template, env: demands } = workerServers();
    holder.relevo = await Installation.start(urls, layout, { ...demands, ...env() }, { template });
  });
  beforeEach(({ onTestFailed }) => onTestFailed(() => printComplaints(holder.relevo)));
  afterAll(() => holder.relevo?.stop());
  return holder;
}

export function printComplaints(relevo: Installation) {
  for (const { services, lines } of relevo.processes) {
    const complaints = lines.filter((line) => !line.includes('"level":"info"')).slice(-15);
    if (complaints.length > 0) console.error(`${services.join(' ')}:\n${complaints.join('\n')}`);
  }
}
