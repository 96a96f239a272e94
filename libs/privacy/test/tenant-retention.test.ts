import { expect, it, onTestFinished } from 'vitest';
import { setLogLevel } from '#telemetry';
import { TenantRetention } from '../src/tenant-retention.js';

const TABLES = ['app.failing', 'app.busy', 'app.last'];

it('lets neither a walk that fails nor one that keeps finding a few rows hold up the next', async () => {
  setLogLevel('error');
  const walked = new Set();
  const database = {
    async run({ text }) {
      walked.add(/app\.\w+/.exec(text)[0]);
      if (text.includes('app.failing')) throw new Error('too slow');
      return [{ last: 'further', isAtEnd: true }];
    },
  };
  const config = {
    tenantIds: ['acme'],
    tenant: () => ({ retention: { history_days: 1 } }),
    onChange: () => undefined,
    find: async () => undefined,
  };
  const expiries = TABLES.map((table) => ({
    setting: 'history_days',
    table,
    datedBy: 'at',
  }));
  const retention = new TenantRetention(database, config, expiries, {});
  onTestFinished(() => retention.beforeApplicationShutdown());
  retention.onApplicationBootstrap();
  await expect.poll(() => [...walked]).toEqual(TABLES);
});
