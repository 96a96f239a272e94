import { describe, it } from 'vitest';
import { countOf, eraseUser, exported } from '../support/privacy.js';
import { until } from '../support/until.js';
import { context, openDesk, user } from './shared.js';

describe.concurrent('tickets', () => {
  it('are exported and erased with their user, posts that are still waiting included', async ({ expect }) => {
    const { relevo } = context;
    const desk = await openDesk('telegram', { chat: 'telegram' });
    const tenant = desk.bot.name;
    const [ticket, other] = [
      await desk.open({ text: '/human quokka' }),
      await desk.open({ user: 43, text: '/human numbat' }),
    ];
    desk.write({ to: await desk.post('quokka'), text: 'Dear quokka' });
    await desk.deliveryOf(ticket, 'sent');
    await desk.post('numbat');
    desk.staff.revokeToken();
    await desk.act(ticket, 'notes', { text: 'about quokka' });
    const rowsWith = async (word: string) => {
      const tables = await relevo.sql(
        "SELECT table_schema || '.' || table_name AS name FROM information_schema.columns WHERE column_name = 'tenant_id'",
      );
      const selects = tables.map(
        ({ name }) =>
          `SELECT '${name}' AS name FROM ${name} t WHERE tenant_id = $1 AND strpos(t::text, $2) > 0`,
      );
      return (await relevo.sql(`${selects.join(' UNION ')} ORDER BY 1`, [tenant, word])).map(
        ({ name }) => name,
      );
    };
    await until('the note waits to be posted', async () =>
      (await rowsWith('about quokka')).some((name) => /^outbound_sender\.(lanes|jobs)/.test(name)),
    );

    const { text, tables } = await exported(relevo, '--tenant', tenant, '--bot', tenant, '--user', user);
    expect(tables).toEqual(expect.arrayContaining(['router tickets', 'router ticket_entries']));
    expect(['Dear quokka', 'about quokka', 'numbat'].map((words) => text.includes(words))).toEqual([
      true,
      true,
      false,
    ]);

    await eraseUser(relevo, { id: tenant }, desk.bot, user);
    expect(await rowsWith(user)).toEqual([]);
    expect(await rowsWith(ticket.id)).toEqual([]);
    expect(await rowsWith('quokka')).toEqual([]);
    expect(await desk.tickets()).toMatchObject([{ id: other.id }]);
  });

  it("expire with the tenant's transcripts once they are closed", async ({ expect }) => {
    const { relevo } = context;
    const desk = await openDesk('telegram');
    const tenant = desk.bot.name;
    const [closed, open] = [await desk.open(), await desk.open({ user: 43 })];
    await desk.act(closed, 'close');
    await until('it has let go', () => countOf(relevo, 'router.tickets', tenant, 'NOT holds'));
    await relevo.sql(
      "UPDATE router.tickets SET opened_at = opened_at - interval '41 days', closed_at = closed_at - interval '41 days' WHERE tenant_id = $1",
      [tenant],
    );
    await relevo.apply({ tenants: [{ id: tenant, retention: { transcripts_days: 40 } }] });
    await until('it is gone', async () => (await desk.tickets()).length === 1);
    expect(await desk.tickets()).toMatchObject([{ id: open.id }]);
    expect(await countOf(relevo, 'router.ticket_entries', tenant)).toBe(1);
  });
});
