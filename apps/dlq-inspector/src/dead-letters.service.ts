import { Injectable } from '@nestjs/common';
import { type Arrival, messaging } from '#broker';
import {
  auditEntryOf,
  type BulkReport,
  type BulkRequest,
  check,
  childOf,
  type DeadLetter,
  deadLetterSchema,
  formatProblems,
  shipAuditEntry,
} from '#contracts';
import { buryUnreadable } from '#lanes';
import { type Caller, Refusal } from '#service';
import { createLog, startSpan } from '#telemetry';
import { type Closure, DeadLettersRepository } from './dead-letters.repository.js';
import { refuseEditBy } from './tenant-edits.js';
import { Replays } from './replays.js';

const BULK_PAGE_SIZE = 200;
const SKIPPED_LISTED_MAX = 100;

type Verdict = 'retried' | 'discarded';

const log = createLog('dlq-inspector');

function letterIn(arrival: Arrival): DeadLetter {
  if (!arrival.parcel) return buryUnreadable('dlq-inspector', arrival.text, arrival.fault).parcel.body;
  const letter = check(deadLetterSchema, arrival.parcel.body);
  return letter.ok
    ? letter.value
    : buryUnreadable('dlq-inspector', arrival.text, formatProblems(letter.problems)).parcel.body;
}

function partsSentOf({ payload }: DeadLetter): number {
  return Number(childOf(payload, 'parts_sent') ?? 0);
}

@Injectable()
export class DeadLettersService {
  constructor(
    private readonly repository: DeadLettersRepository,
    private readonly replays: Replays,
  ) {}

  async store(arrivals: Arrival[]): Promise<void> {
    const startedAtMs = Date.now();
    await this.widen(await this.repository.add(arrivals.map(letterIn)));
    for (const { parcel } of arrivals) {
      if (!parcel?.traceparent) continue;
      const origin = { service: 'dlq-inspector', tenantId: parcel.tenant_id, parent: parcel.traceparent };
      startSpan(origin, { ...messaging('process', { exchange: 'relevo.dead', parcel }), startedAtMs }).end();
    }
  }

  async get(caller: Caller, id: string): Promise<DeadLetter> {
    const row = await this.repository.find(caller, id);
    if (!row?.letter)
      throw new Refusal(
        'not_found',
        row ? `that dead letter was ${row.status} already` : 'no dead letter has that id',
      );
    return row.letter;
  }

  async retry(caller: Caller, id: string, editedPayload: unknown): Promise<void> {
    const letter = await this.get(caller, id);
    if (editedPayload !== undefined) refuseEditBy(caller, letter, editedPayload);
    await this.closeOne(caller, 'retried', letter, editedPayload);
  }

  async discard(caller: Caller, id: string): Promise<void> {
    await this.closeOne(caller, 'discarded', await this.get(caller, id));
  }

  /** Oldest first, so that a conversation's letters replay in their order. Those that die again are left. */
  async closeAll(
    caller: Caller,
    verdict: Verdict,
    { all, dry_run, limit, cursor, ...filter }: BulkRequest,
  ): Promise<BulkReport> {
    // A key's own tenant narrows nothing.
    const narrowing = Object.keys(filter).filter(
      (key) => key !== 'tenant_id' || caller.tenantId === undefined,
    );
    if (!all && narrowing.length === 0)
      throw Refusal.invalid([{ path: [], message: 'give a filter, or "all": true' }]);
    const [start = '0', bound, remaining] = cursor?.split('.') ?? [];
    // Counted once: for every step of a million, it would take longer than the work.
    const { count, end } =
      remaining === undefined
        ? await this.repository.measure(caller, { ...filter, above: start, below: bound })
        : { count: Number(remaining), end: bound };
    const report: BulkReport = { matched: count, done: 0, skipped: [], dry_run };

    let above = end && start;
    let left = dry_run ? 0 : (limit ?? Infinity);
    let skippedCount = 0;
    while (above && left > 0) {
      const take = Math.min(left, BULK_PAGE_SIZE);
      const { letters, next } = await this.repository.page(caller, filter, {
        order: 'ASC',
        above,
        below: end,
        take,
      });
      const { done, skipped } = await this.closeMany(caller, verdict, letters);
      report.done += done;
      report.skipped.push(...skipped.slice(0, SKIPPED_LISTED_MAX - report.skipped.length));
      skippedCount += skipped.length;
      left -= letters.length;
      above = next;
    }

    if (report.done > 0)
      log.info(`dead letters ${verdict}`, { tenant_id: filter.tenant_id, count: report.done });
    if (limit === undefined) return report;
    const next_cursor = above
      ? [above, end, Math.max(0, count - report.done - skippedCount)].join('.')
      : null;
    return { ...report, skipped_count: skippedCount, next_cursor };
  }

  private async closeMany(
    caller: Caller,
    verdict: Verdict,
    letters: DeadLetter[],
  ): Promise<Pick<BulkReport, 'done' | 'skipped'>> {
    const closures: Closure[] = [];
    const skipped: BulkReport['skipped'] = [];
    for (const letter of letters) {
      try {
        closures.push(await this.closureOf(caller, verdict, letter));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        skipped.push({ id: letter.id, detail: error.message });
      }
    }
    return { done: await this.repository.close(caller, verdict, closures), skipped };
  }

  private async closeOne(
    caller: Caller,
    verdict: Verdict,
    letter: DeadLetter,
    editedPayload?: unknown,
  ): Promise<void> {
    const closure = await this.closureOf(caller, verdict, letter, editedPayload);
    if ((await this.repository.close(caller, verdict, [closure])) === 0) {
      throw new Refusal('not_found', 'that dead letter was retried or discarded a moment ago');
    }
    const { id, tenant_id, trace_id } = letter;
    log.info(`dead letter ${verdict}`, { tenant_id, trace_id, dead_letter_id: id });
  }

  /** The audit entry leaves in the commit that closes the letter, so neither is ever without the other. */
  private async closureOf(
    { actor }: Caller,
    verdict: Verdict,
    letter: DeadLetter,
    editedPayload?: unknown,
  ): Promise<Closure> {
    const { id, tenant_id, bot_id, stage, reason, trace_id } = letter;
    const replay = verdict === 'retried' ? await this.replays.shipmentsOf(letter, editedPayload) : [];
    const details = {
      bot_id,
      stage,
      reason,
      trace_id,
      edited: editedPayload === undefined ? undefined : true,
    };
    const entry = auditEntryOf(actor, { tenant_id, action: `dead_letter.${verdict}`, target: id, details });
    return { id, shipments: [...replay, shipAuditEntry(entry)] };
  }

  /** A message that failed halfway can fail again, by WhatsApp's word, at a part that a retry would have left out. */
  private async widen(repeats: DeadLetter[]): Promise<void> {
    if (repeats.length === 0) return;
    for (const known of await this.repository.open(repeats.map(({ id }) => id))) {
      const wider = repeats.find((each) => each.id === known.id && partsSentOf(each) < partsSentOf(known));
      if (wider) await this.repository.rewrite({ ...known, payload: wider.payload });
    }
  }
}
