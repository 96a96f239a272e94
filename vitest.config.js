import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const libs = fileURLToPath(new URL('libs', import.meta.url));
const resolve = {
  alias: [
    { find: /^#([\w-]+)$/, replacement: `${libs}/$1/src/index.ts` },
    { find: '~', replacement: fileURLToPath(new URL('apps/console/src', import.meta.url)) },
  ],
};

const endToEnd = ['test/*.test.ts'];
const inProcess = ['{apps,libs}/*/test/**/*.infra.test.ts'];
const pure = [
  '{apps/*,libs/{channels,contracts,media,sdk,secrets,service,settings,tenancy}}/test/**/*.test.ts',
];
const browser = ['test/{console,playground}.test.ts'];

/** These run one at a time: after the others, or in a full run beside them, with first call on the CPU. */
const timed = [
  // A late send would draw a 429, or spoil a rate or a fair share.
  'test/{breakers,broadcasts,delivery,drop-in,examples,pipeline,platforms,quotas,redis-outage,rich-replies,sending}.test.ts',
  // They race a deadline of a few seconds.
  'test/{bot-upkeep,courtesies,gateway,keys,large-payloads,master-keys,reminders,up,workers}.test.ts',
];
const timedInProcess = [
  'libs/lanes/test/{lane-worker,metering}.infra.test.ts',
  'libs/database/test/database.infra.test.ts',
  'libs/ingest/test/spool.infra.test.ts',
  'libs/broker/test/request-reply.infra.test.ts',
  'libs/service/test/known-keys.infra.test.ts',
];

const LAST = { fileParallelism: false, sequence: { groupOrder: 1 } };

/** Files that keep no state in the product's modules load them once for each worker, which saves a second a file. */
const SHARING_MODULES = { isolate: false };

function onServers(name, { globalSetup = [], ...test }) {
  return {
    resolve,
    test: {
      name,
      globalSetup: [...globalSetup, 'test/support/global-setup.ts'],
      setupFiles: ['test/support/clear-of-midnight.ts', 'test/support/release-ports.ts'],
      testTimeout: 180_000,
      hookTimeout: 180_000,
      expect: { poll: { timeout: 30_000, interval: 50 } },
      ...test,
    },
  };
}

function withoutServers(name, test) {
  return {
    resolve,
    test: { name, testTimeout: 60_000, hookTimeout: 60_000, expect: { poll: { timeout: 30_000 } }, ...test },
  };
}

export default defineConfig({
  test: {
    // One more than the cores, since a file waits for a part of its time.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    // Projects start in the order of their names, so the unit tests fill the time that the last long file takes.
    projects: [
      onServers('browser', { include: browser, globalSetup: ['test/console/fetch-chromium.ts'] }),
      onServers('deploy', {
        include: ['test/deploy/*.test.ts'],
        globalSetup: ['test/deploy/fetch-tools.ts'],
        ...SHARING_MODULES,
      }),
      onServers('end-to-end', { include: endToEnd, exclude: [...browser, ...timed], ...SHARING_MODULES }),
      onServers('infra', { include: inProcess, exclude: timedInProcess }),
      withoutServers('unit', {
        include: [
          '{apps,libs}/*/test/**/*.test.ts',
          'test/chaos/checker.test.ts',
          'test/{manual,scripts}/*.test.ts',
        ],
        exclude: [...inProcess, ...pure],
      }),
      withoutServers('unit-pure', { include: pure, exclude: inProcess, ...SHARING_MODULES }),
      onServers('timed', { include: timed, ...LAST, ...SHARING_MODULES }),
      onServers('timed-infra', { include: timedInProcess, ...LAST }),
      withoutServers('timed-chaos', { include: ['test/chaos/chaos.test.ts'], sequence: { groupOrder: 2 } }),
    ],
  },
});
