import { inject } from 'vitest';
import type { InfrastructureUrls } from '#local-infra';

export interface WorkerServers {
  urls: InfrastructureUrls;
  /** A migrated database there, to copy. */
  template?: string;
  /** For the services that use them. */
  env: Record<string, string>;
}

declare module 'vitest' {
  interface ProvidedContext {
    workerServers: WorkerServers[];
  }
}

/** The servers that this file has to itself while it runs. An earlier file may have left things on them. */
export function workerServers() {
  return inject('workerServers')[Number(process.env.VITEST_POOL_ID) - 1];
}
