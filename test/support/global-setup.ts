import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { startInfrastructure, type InfrastructureUrls } from '../../libs/local-infra/src/index.js';

declare module 'vitest' {
  interface ProvidedContext {
    infrastructure: InfrastructureUrls;
  }
}

export default async function setUp(project: TestProject): Promise<() => Promise<void>> {
  const directory = await mkdtemp(join(tmpdir(), 'relevo-test-'));
  const removeDirectory = (): Promise<void> => rm(directory, { recursive: true, force: true });
  try {
    const infrastructure = await startInfrastructure({
      directory,
      // Tests create and drop things freely, so they never get the servers that the environment names.
      env: { ...process.env, AMQP_URL: undefined, DATABASE_URL: undefined, REDIS_URL: undefined },
      progress: (line) => console.error(line),
    });
    for (const server of Object.values(infrastructure.servers)) {
      server.onUnexpectedExit((error) => console.error(error.message));
    }
    project.provide('infrastructure', infrastructure.urls);
    return () => infrastructure.stop().finally(removeDirectory);
  } catch (error) {
    await removeDirectory();
    throw error;
  }
}
