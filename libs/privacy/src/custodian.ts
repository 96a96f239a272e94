import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { type Broker, BrokerTransport } from '#broker';
import type { Database } from '#database';
import type { LiveConfig } from '#tenancy';
import { type TenantTable, tenantTablesOf } from './catalog.js';
import type { Holding, Row } from './holding.js';
import { type Person, privacyPatternOf, type Step, type StepAnswer } from './protocol.js';
import { Stretch } from './stretch.js';

type Progress = Partial<Omit<StepAnswer, 'cursor'>> & { last: string[] | undefined };

/** What one service stores. */
export interface Custody {
  service: string;
  schema: string;
  /** They are erased in this order. */
  holdings: Holding[];
}

function concerns({ task, person }: Step, { user, exportedIf, keptIf }: Holding): boolean {
  if (person && user === 'nothing') return false;
  return task === 'export' ? exportedIf !== 'false' : person !== undefined || keptIf !== 'true';
}

/** Reads a page of the person's rows, or without one of the tenant's. */
async function read(
  stretch: Stretch,
  { user }: Holding,
  person: Person | undefined,
  condition = 'true',
): Promise<{ rows: Row[]; last: string[] | undefined }> {
  if (!person || user === 'nothing') return stretch.read(() => condition);
  const { rows, last } = await stretch.read((bind) => `(${condition}) AND (${user.where(person, bind)})`);
  return { rows: rows.filter((row) => user.confirm?.(row, person) ?? true), last };
}

async function exportFrom(stretch: Stretch, table: TenantTable, person?: Person): Promise<Progress> {
  const { rows, last } = await read(stretch, table, person, table.exportedIf);
  return {
    records: rows.map((row) => ({ table: table.table, data: table.show?.(row, person) ?? row })),
    last,
  };
}

async function eraseFrom(stretch: Stretch, table: TenantTable, person?: Person): Promise<Progress> {
  const { user, isPassage, keptIf = 'false' } = table;
  if (!person && !isPassage)
    return { erased: await stretch.delete(() => `NOT (${keptIf})`), last: stretch.last };

  const { rows, last } = await read(stretch, table, person);
  if (isPassage || rows.length === 0) return { in_passage: rows.length, last };
  if (person && user !== 'nothing' && user.erase) await stretch.run(user.erase.bind(user, rows, person));
  else await stretch.delete(stretch.among(rows));
  return { erased: rows.length, last };
}

/** Answers tenant-config's steps of an export or an erasure, from one service's own schema. */
export class Custodian implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly transport: BrokerTransport;

  constructor(
    private readonly database: Database,
    broker: Broker,
    private readonly config: LiveConfig,
    private readonly custody: Custody,
  ) {
    this.transport = new BrokerTransport(broker);
    this.transport.addHandler(privacyPatternOf(custody.service), (step: Step) => this.take(step));
  }

  onApplicationBootstrap(): void {
    this.transport.listen(() => undefined);
  }

  onModuleDestroy(): Promise<void> {
    return this.transport.close();
  }

  private async take(step: Step): Promise<StepAnswer> {
    const { task, tenant_id, person, cursor, rows } = step;
    const isTenantInForce = !this.config.loaded || this.config.tenant(tenant_id) !== undefined;
    if (task === 'erase' && !person && isTenantInForce)
      throw new Error('its copy of the configuration still has the tenant');

    const { schema, holdings } = this.custody;
    const tables = (await tenantTablesOf(this.database, schema, holdings)).filter((table) =>
      concerns(step, table),
    );
    const index = cursor ? tables.findIndex(({ table }) => table === cursor.table) : 0;
    if (index < 0) throw new Error(`this replica does not know the table ${cursor?.table}`);
    const [table, next] = tables.slice(index);
    const nothing = { records: [], erased: 0, in_passage: 0 };
    if (!table) return nothing;

    const stretch = await Stretch.of(this.database, table, tenant_id, cursor?.after, rows);
    const { last, ...done } = await (task === 'export' ? exportFrom : eraseFrom)(stretch, table, person);
    const onward = last ? { table: table.table, after: last } : next && { table: next.table };
    return { ...nothing, ...done, cursor: onward };
  }
}
