import { messageOf } from '#concurrency';
import { migrateSchemas } from '#database';
import { readSettings, settingsSchema } from '#settings';
import { loadServices } from './services.js';

/** Returns the migrations that it applied. */
export async function migrateAll(databaseUrl: string): Promise<string[]> {
  const services = await loadServices(['all']);
  try {
    return await migrateSchemas(databaseUrl, services);
  } catch (error) {
    throw new Error(`cannot migrate the database at DATABASE_URL: ${messageOf(error)}`, { cause: error });
  }
}

export async function migrate(): Promise<void> {
  const applied = await migrateAll(
    readSettings(settingsSchema.pick({ DATABASE_URL: true }), process.env).DATABASE_URL,
  );
  console.log([...applied.map((name) => `applied ${name}`), 'Every schema is up to date.'].join('\n'));
}
