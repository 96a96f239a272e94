import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { ask } from '../support/exchanges.js';
import { until } from '../support/until.js';
import { applyFile, context, user } from './shared.js';

describe.concurrent('settings', () => {
  it('are all checked before anything starts, and their values are not printed', async () => {
    const { code, stdout, stderr } = await context.relevo.cli(['serve', 'router'], {
      PORT: 'http',
      AMQP_URL: 'user:hunter2',
      DATABASE_URL: 'postgres://user:hunter2/x@host/relevo',
      RELEVO_MASTER_KEY: 'hunter2',
      RELEVO_ADMIN_TOKEN: '',
      RELEVO_EGRESS_ALLOW: '127.0.0.1/33',
      RELEVO_PUBLIC_ULR: 'anything',
    });
    expect([code, stdout]).toEqual([1, '']);
    for (const fault of [
      'PORT: must',
      'AMQP_URL: must',
      'DATABASE_URL: is not a valid URL',
      'RELEVO_MASTER_KEY: must',
      'RELEVO_ADMIN_TOKEN: is required',
      'is not a CIDR',
      'did you mean RELEVO_PUBLIC_URL?',
    ]) {
      expect(stderr).toContain(fault);
    }
    expect(stderr).not.toContain('hunter2');
  });

  it('with another master key leave a process unready, saying why and changing nothing', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const stranger = await relevo.launch(['tenant-config', 'ingest-telegram'], {
      RELEVO_MASTER_KEY: randomBytes(32).toString('base64'),
    });
    await until(
      'it names the setting',
      async () =>
        stranger.lines.some((line) => line.includes('RELEVO_MASTER_KEY')) && (await stranger.readiness()),
    );
    expect(await stranger.readiness()).toMatchObject({ ready: false, checks: { config: false } });
    expect((await fetch(`${stranger.url}/webhooks/telegram/${bot.name}`, { method: 'POST' })).status).toBe(
      503,
    );

    const applied = await applyFile(
      'rekeyed.yaml',
      'tenants: [{ id: rekeyed }]',
      { RELEVO_URL: stranger.url },
      '--prune',
    );
    expect(applied).toMatchObject({ code: 1, stderr: expect.stringContaining('RELEVO_MASTER_KEY') });
    await stranger.stop();
    expect(await ask(bot, { user, text: 'unharmed' })).toBe('echo unharmed');
  });
});
