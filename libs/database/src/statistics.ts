/**
 * For a table that gains a row with every message. By default ANALYZE reads and sorts 30,000 of its rows, which takes a
 * core from the messages for a second. Such a table is read by key or by age, and for that 3,000 tell as much.
 */
export function sampleSparingly(table: string): string {
  return `
DO $$ BEGIN
  EXECUTE (
    SELECT 'ALTER TABLE ${table} ' || string_agg(format('ALTER %I SET STATISTICS 10', attname), ', ')
    FROM pg_attribute WHERE attrelid = '${table}'::regclass AND attnum > 0 AND NOT attisdropped
  );
END $$;`;
}
