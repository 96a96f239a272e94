import type { TestProject } from 'vitest/node';
import type { InfrastructureUrls } from '../../libs/local-infra/src/index.js';
import { startOwnInfrastructure } from './own-infrastructure.js';

declare module 'vitest' {
  interface ProvidedContext {
    infrastructure: InfrastructureUrls;
  }
}

export default async function setUp(project: TestProject) {
  const { urls, stop } = await startOwnInfrastructure();
  project.provide('infrastructure', urls);
  return stop;
}
