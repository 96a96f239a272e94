import { type Database, type Migration, sqlMigration, statement } from '#database';
import type { Snapshot } from './snapshot.js';

export function configCopyMigration(schema: string): Migration {
  return sqlMigration(
    'ConfigCopy1798156800000',
    `CREATE TABLE ${schema}.config_copy (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      revision uuid NOT NULL,
      snapshot text NOT NULL
    )`,
  );
}

/** The last good configuration, kept sealed in each hosted service's own schema, for starting without the broker. */
export class LastGoodCopy {
  constructor(
    private readonly database: Database,
    private readonly schemas: readonly string[],
  ) {}

  async load(): Promise<Snapshot | undefined> {
    for (const schema of this.schemas) {
      const [row] = await this.database.run(
        statement<{ snapshot: string }>(`SELECT snapshot FROM ${schema}.config_copy`),
      );
      if (row) return JSON.parse(row.snapshot) as Snapshot;
    }
    return undefined;
  }

  async save(snapshot: Snapshot): Promise<void> {
    const values = [snapshot.revision, JSON.stringify(snapshot)];
    for (const schema of this.schemas) {
      const upsert = statement(`
        INSERT INTO ${schema}.config_copy AS copy (revision, snapshot) VALUES ($1, $2)
        ON CONFLICT (only_row) DO UPDATE SET revision = $1, snapshot = $2 WHERE copy.revision <> $1`);
      await this.database.run(upsert, values);
    }
  }
}
