import { retentionProvider } from '#service';
import type { RouterFeature } from '../extensions/extension.js';
import { SCHEMA } from '../schema.js';
import { TURN_EXPIRIES, TURNS_HOLDING } from './holding.js';
import { transcriptsMigration, turnStatisticsMigration } from './migration.js';
import { SentNotes } from './sent-notes.js';
import { Transcriber } from './transcriber.js';
import { TranscriptsController } from './transcripts.controller.js';
import { Transcripts } from './transcripts.js';

const retention = retentionProvider('RELEVO_KEEP_TRANSCRIPTS', {
  table: `${SCHEMA}.turns`,
  column: 'ended_at',
});

export const transcripts: RouterFeature = {
  controllers: [TranscriptsController],
  providers: [Transcripts, retention],
  extensions: [Transcriber, SentNotes],
  migrations: [transcriptsMigration, turnStatisticsMigration],
  holdings: [TURNS_HOLDING],
  expiries: TURN_EXPIRIES,
};
