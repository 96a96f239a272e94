import type { Feature } from '#service';
import { retentionProvider } from '#service';
import { SCHEMA } from '../schema.js';

export const privacy: Feature = {
  providers: [
    retentionProvider('RELEVO_KEEP_DEAD_LETTERS', { table: `${SCHEMA}.dead_letters`, column: 'created_at' }),
  ],
};
