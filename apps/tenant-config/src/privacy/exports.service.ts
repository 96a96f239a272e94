import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { isoNow, messageOf } from '#concurrency';
import type { ExportLine } from '#contracts';
import { Database } from '#database';
import type { Cursor } from '#privacy';
import { type Caller, Refusal } from '#service';
import { recordDeeds } from '../audit/audit-log.js';
import { Custodians } from './custodians.js';
import { servicesFor } from './progress.js';
import type { Subject } from './subjects.js';

/** For each tenant, on one replica. */
const EXPORTS_AT_ONCE = 4;
const STEP_TRIES = 3;

function toText(...lines: ExportLine[]): string {
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

async function withRetries<Answer>(ask: (failures: number) => Promise<Answer>): Promise<Answer> {
  for (let failures = 0; ; failures += 1) {
    try {
      return await ask(failures);
    } catch (error) {
      if (failures + 1 === STEP_TRIES) throw error;
    }
  }
}

@Injectable()
export class ExportsService {
  private readonly running = new Map<object, string>();

  constructor(
    private readonly custodians: Custodians,
    private readonly database: Database,
  ) {}

  /** The next page is fetched only when the reader has taken the last. */
  async open(caller: Caller, subject: Subject): Promise<Readable> {
    const { tenant_id, person: given } = subject;
    const person = given && (await withRetries(() => this.custodians.identify(given)));
    if ([...this.running.values()].filter((id) => id === tenant_id).length >= EXPORTS_AT_ONCE)
      throw new Refusal('too_many', `a tenant can have ${EXPORTS_AT_ONCE} exports running; try again later`);
    const stream: Readable = Readable.from(
      this.write({ ...subject, person }, () => stream.destroyed),
      { objectMode: false },
    );
    this.running.set(stream, tenant_id);
    stream.once('close', () => this.running.delete(stream));

    const deed = person
      ? { tenant_id, action: 'user.exported', target: null }
      : { tenant_id, action: 'tenant.exported', target: tenant_id };
    try {
      await this.database.for(caller).transaction((manager) => recordDeeds(manager, caller.actor, [deed]));
    } catch (error) {
      stream.destroy();
      throw error;
    }
    return stream;
  }

  private async *write(
    { tenant_id, person, channels }: Subject,
    isAbandoned: () => boolean,
  ): AsyncGenerator<string> {
    const user = person && { bot_id: person.bot_id, ids: person.ids };
    yield toText({ type: 'export', version: 1, tenant_id, at: isoNow(), user });
    let count = 0;
    try {
      for (const service of servicesFor(channels)) {
        let cursor: Cursor | undefined;
        do {
          const step = { task: 'export', tenant_id, person, cursor } as const;
          const answer = await withRetries((failures) => this.custodians.take(service, step, failures));
          const lines = answer.records.map((record): ExportLine => ({ type: 'record', service, ...record }));
          if (isAbandoned()) return;
          if (lines.length > 0) yield toText(...lines);
          count += lines.length;
          cursor = answer.cursor;
        } while (cursor);
      }
      yield toText({ type: 'end', records: count });
    } catch (error) {
      yield toText({ type: 'error', detail: messageOf(error) });
    }
  }
}
