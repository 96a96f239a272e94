import { custodianProvider, tenantRetentionProvider } from '#privacy';
import { type Feature, retentionProvider } from '#service';
import { SCHEMA } from '../schema.js';
import { custody, EMPTY_LETTERS } from './custody.js';

const LETTERS = `${SCHEMA}.dead_letters`;

export const privacy: Feature = {
  providers: [
    retentionProvider('RELEVO_KEEP_DEAD_LETTERS', { table: LETTERS, column: 'created_at' }),
    tenantRetentionProvider({
      setting: 'dead_letters_days',
      table: LETTERS,
      datedBy: 'created_at',
      // A letter is dated by its death, and may be stored much later.
      along: 'id',
      where: `t.status = 'open'`,
      erase: `${EMPTY_LETTERS} id IN (SELECT id FROM expired)`,
    }),
    custodianProvider(custody),
  ],
};
