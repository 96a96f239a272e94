import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const libs = fileURLToPath(new URL('libs', import.meta.url));
const resolve = { alias: [{ find: /^#([\w-]+)$/, replacement: `${libs}/$1/src/index.ts` }] };
const onInfrastructure = ['test/**/*.test.ts', '{apps,libs}/*/test/**/*.infra.test.ts'];

export default defineConfig({
  test: {
    projects: [
      {
        resolve,
        test: {
          name: 'unit',
          include: ['{apps,libs}/*/test/**/*.test.ts'],
          exclude: onInfrastructure,
          testTimeout: 30_000,
        },
      },
      {
        resolve,
        test: {
          name: 'infra',
          include: onInfrastructure,
          globalSetup: 'test/support/global-setup.ts',
          // Each file starts real processes; side by side they would starve one another.
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 30_000, interval: 20 } },
        },
      },
    ],
  },
});
