import { type Custody, fieldsOf, isAbout, mentions, OUTBOX_HOLDING, showPayload } from '#privacy';
import { SCHEMA } from '../schema.js';

/** The row stays, so that the broker cannot bring the letter back. A condition follows. */
export const EMPTY_LETTERS = `UPDATE ${SCHEMA}.dead_letters SET status = 'discarded', letter = NULL, trace_id = '' WHERE`;

export const custody: Custody = {
  service: 'dlq-inspector',
  schema: SCHEMA,
  holdings: [
    {
      table: 'dead_letters',
      json: ['letter'],
      exportedIf: `t.status = 'open'`,
      show: ({ letter }, person) => ({
        ...fieldsOf(letter),
        payload: showPayload(fieldsOf(letter).payload, person),
      }),
      user: {
        where: (person, bind) => mentions('t.letter', person, bind),
        confirm: ({ letter }, person) => isAbout(fieldsOf(letter).payload, person),
        erase: (rows, _person, bind) => `${EMPTY_LETTERS} id = ANY (${bind(rows.map(({ id }) => id))})`,
      },
    },
    OUTBOX_HOLDING,
  ],
};
