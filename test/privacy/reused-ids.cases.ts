import { describe, expect, it } from 'vitest';
import { handledBot } from '../support/handled-bot.js';
import { Respond } from '../support/handler-server.js';
import { eraseTenant, exported } from '../support/privacy.js';
import { context } from './shared.js';

describe("a removed tenant's id", () => {
  it('is taken again with a warning, by every way of creating a tenant, until it is erased', async () => {
    const { relevo } = context;
    const id = 'recycled';
    const file = { tenants: [{ id: 'newcomer' }, { id }] };
    const remove = async () => expect((await relevo.api('DELETE', `/v1/tenants/${id}`)).status).toBe(204);
    const command = `relevo privacy erase --tenant ${id} --all`;
    const warningAt = (...path: unknown[]) => [{ path, message: expect.stringContaining(command) }];

    const first = await relevo.apply({ tenants: [{ id }] });
    expect(first.warnings).toEqual([]);
    await remove();
    expect((await relevo.apply(file, '?dry_run=true')).warnings).toEqual(warningAt('tenants', 1, 'id'));
    const rollback = await relevo.cli(['config', 'rollback', `${first.version}`, '--dry-run']);
    expect(rollback).toMatchObject({ code: 0, stderr: expect.stringContaining(command) });
    expect((await relevo.api('POST', '/v1/tenants', { id })).body.warnings).toEqual(warningAt('id'));
    expect((await relevo.apply({ tenants: [{ id, vars: { plan: 'gold' } }] })).warnings).toEqual([]);

    await eraseTenant(relevo, id);
    expect((await relevo.apply(file)).warnings).toEqual([]);

    // That erasure was of an earlier tenant.
    await remove();
    expect((await relevo.api('PUT', `/v1/tenants/${id}`, {})).body.warnings).toEqual(warningAt('id'));
  });

  it('brings its next tenant no audit entry, even of what was done after the removal', async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'telegram', () => new Respond(400));
    const id = bot.name;
    bot.say({ user: 1, text: 'hello' });
    const [letter] = await relevo.deadLetters(bot, 1);
    for (const path of [`/v1/bots/${id}`, `/v1/tenants/${id}`])
      expect((await relevo.api('DELETE', path)).status).toBe(204);
    await relevo.api('POST', '/v1/dead-letters/discard', { tenant_id: id });
    await expect
      .poll(async () => (await relevo.api('GET', `/v1/audit?target=${letter.id}`)).body.data)
      .toHaveLength(1);
    await eraseTenant(relevo, id);

    expect((await relevo.apply({ tenants: [{ id }] })).warnings).toEqual([]);
    const { api } = await relevo.keyFor(id, ['manage']);
    expect((await api('GET', '/v1/audit')).body.data).toMatchObject([
      { action: 'key.created' },
      { action: 'tenant.created' },
    ]);
    const text = JSON.stringify((await exported(relevo, '--tenant', id, '--all')).lines);
    expect(text).toContain('tenant.created');
    expect(text).not.toContain(letter.id);
  });
});
