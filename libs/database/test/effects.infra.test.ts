import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { Database, EffectfulStatement, effectWriter, statement, UnstorableError } from '#database';
import { createDatabase } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';

const COLUMNS = 'id uuid, "someText" text, count int, share float8, flag boolean';
const NO_CELLS = { id: null, someText: null, count: null, share: null, flag: null };

const writeNote = effectWriter({
  columns: COLUMNS,
  writes: ['INSERT INTO notes SELECT id, "someText", count, share, flag, job FROM effects ORDER BY n'],
});
const writeTag = effectWriter({
  columns: 'tag text',
  writes: ['INSERT INTO tags SELECT tag FROM effects ORDER BY n'],
});

async function start(condition?: string) {
  const database = new Database({
    url: await createDatabase(workerServers().urls.database),
    connectionsMax: 1,
  });
  onTestFinished(() => database.close());
  const run = (text) => database.run(statement(text));
  await run(`CREATE TABLE notes (${COLUMNS}, job int, place serial)`);
  await run('CREATE TABLE tags (tag text, place serial)');
  const committing = new EffectfulStatement(
    (writes) => `WITH ${writes} own AS (SELECT $1::int) SELECT`,
    2,
    condition,
  );
  const commit = (groups) => {
    const made = committing.for(groups);
    return database.run(made.statement, [0, ...made.values]);
  };
  return { run, commit };
}

const maybe = (arbitrary) => fc.oneof(arbitrary, fc.constantFrom(undefined, null));
const text = fc.oneof(
  fc.constantFrom('', 'NULL', ' a ', '{b,c}', '"', '\\', '\n', '{"d":"\\u0000"}'),
  fc.string({ unit: 'grapheme' }),
);
const note = fc.record({
  id: maybe(fc.uuid()),
  someText: maybe(text),
  count: maybe(fc.integer()),
  share: maybe(fc.integer().map((number) => number / 7)),
  flag: maybe(fc.boolean()),
});

it('gives each writer its rows whole and in order, and only those of the groups that meet the condition', async () => {
  const { run, commit } = await start('job <> 2');
  const groups = fc.array(fc.record({ tag: text, notes: fc.array(note, { maxLength: 3 }) }), {
    maxLength: 4,
  });
  const property = fc.asyncProperty(groups, async (given) => {
    await commit(given.map(({ tag, notes }) => [writeTag({ tag }), ...notes.map(writeNote)]));

    const kept = given.map((group, index) => ({ ...group, job: index + 1 })).filter(({ job }) => job !== 2);
    const stored = await run('WITH gone AS (DELETE FROM notes RETURNING *) TABLE gone ORDER BY place');
    expect(stored).toEqual(
      kept.flatMap(({ notes, job }) =>
        notes.map((row) => ({
          ...NO_CELLS,
          ...JSON.parse(JSON.stringify(row)),
          job,
          place: expect.any(Number),
        })),
      ),
    );
    const tags = await run('WITH gone AS (DELETE FROM tags RETURNING *) SELECT tag FROM gone ORDER BY place');
    expect(tags).toEqual(kept.map(({ tag }) => ({ tag })));
  });
  await fc.assert(property, { seed: 1 });
});

const ID = '0123abcd-4567-89ef-a0b1-c2d3e4f5a6b7';

it.for([ID.replaceAll('-', ''), ID.toUpperCase(), `{${ID}}`])('reads the id %s beside others', async (id) => {
  const { run, commit } = await start();
  await commit([[{ id }, {}, { id: ID }].map(writeNote)]);
  expect(await run('SELECT id FROM notes ORDER BY place')).toEqual([{ id: ID }, { id: null }, { id: ID }]);
});

it.for([
  { id: ID.slice(1) },
  { id: `${ID}0` },
  { id: ID.replace('f', 'g') },
  { id: `${ID}\n` },
  { someText: 'a\0b' },
  { someText: '"a\0b"' },
  { id: 'not an id' },
  { count: 0.5 },
])('says that %j cannot be stored', async (row) => {
  const { commit } = await start();
  await expect(commit([[writeNote(row)]])).rejects.toBeInstanceOf(UnstorableError);
});

it('is not planned anew for each small batch', async () => {
  const { run, commit } = await start();
  await run(
    'CREATE FUNCTION costly(text) RETURNS text LANGUAGE plpgsql COST 10000 AS $$ BEGIN RETURN $1; END $$',
  );
  const write = effectWriter({
    columns: 'tag text',
    writes: ['INSERT INTO tags SELECT costly(tag) FROM effects'],
  });
  for (let batch = 0; batch < 20; batch += 1) await commit([[write({ tag: 'one' })]]);
  const [{ custom_plans }] = await run(
    "SELECT custom_plans::int FROM pg_prepared_statements WHERE statement ~ '^WITH\\s+effects_0'",
  );
  // Postgres tries five before it considers keeping one.
  expect(custom_plans).toBe(5);
});

it.for([
  'at timestamp with time zone',
  'sum numeric(10,2)',
  'n int',
  'job int',
  '"n" int',
  'untyped',
  'id text',
])('refuses to declare the column "%s"', (column) => {
  expect(() => effectWriter({ columns: `id uuid, ${column}`, writes: [] })).toThrow('cannot have the column');
});
