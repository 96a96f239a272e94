import { Injectable } from '@nestjs/common';
import { Broker } from '#broker';
import { FairSlots } from '#concurrency';
import type { Configuration, Problem } from '#contracts';
import type { Reach } from '#database';
import { type Caller, Refusal } from '#service';
import { createLog } from '#telemetry';
import { recordDeeds } from '../audit/audit-log.js';
import { Sealer } from '../secrets/sealer.js';
import { SnapshotCache } from '../snapshots/snapshot-cache.js';
import { problemsIn } from '../tenancy/coherence.js';
import { keepOperatorsKeys, refuseOverreach } from '../tenancy/rights.js';
import { ConfigurationRepository, type Stored } from './configuration.repository.js';
import { changesBetween, isChange, type ItemChange } from './difference.js';
import { HistoryRepository, recordVersion, type Span } from './history.repository.js';
import { byKind, indexOf, type ItemName, itemsOf, keyOf } from './kinds.js';
import { keepSuspension } from './merge.js';
import { partOf } from './own-part.js';
import { type IfMatch, requireMatch } from './preconditions.js';
import { deedsOf, sharesOf } from './shares.js';

/** A commit fails only because another succeeded, so this many writers at once all get through. */
const COMMIT_TRIES_MAX = 50;
/** Or an edit could be made long after its caller had given up. */
const PATIENCE = { ms: 30_000, complaint: 'earlier edits by this caller are still being made' };

/** Gets the whole configuration with its secrets open, and the caller's versions. It may be called again. */
export type Change = (current: Configuration, span: Span) => Configuration | Promise<Configuration>;

export interface Caution extends ItemName {
  message: string;
}

/** Throws a `Refusal` for a configuration that must not be stored now. Returns what the caller is to be warned of. */
export type Guard = (next: Configuration, changes: ItemChange[]) => Promise<Caution[]>;

export interface EditOptions {
  ifMatch?: IfMatch;
  dryRun?: boolean;
  isRollback?: boolean;
  /** Throws to refuse a result that is valid and would change something. */
  check?: (changes: ItemChange[], span: Span) => void | Promise<void>;
  /** Turns a path into the whole configuration into one into what the caller sent. */
  locate?: (problem: Problem) => Problem;
}

export interface Edited {
  /** As the caller counts. After a dry run, the one still in force. */
  version: number;
  next: Configuration;
  /** Of the caller's own part. Their `before` and `after` hold secrets. */
  changes: ItemChange[];
  cautions: Caution[];
}

const log = createLog('tenant-config');

/** So that an item which is only written another way, its numbers in another order, is plainly the same. */
function withUnchangedAsStored(
  current: Configuration,
  wanted: Configuration,
  changes: ItemChange[],
): Configuration {
  const stored = indexOf(current);
  for (const change of changes) stored.delete(keyOf(change));
  return byKind((kind) =>
    itemsOf(wanted, kind).map((item) => stored.get(keyOf({ kind, id: item.id })) ?? item),
  );
}

/** A damaged secret stops every edit, but a tenant is told only of its own. */
function requireSound(
  { tenantId }: Reach,
  next: Configuration,
  requireMended: (next: Configuration) => void,
): void {
  requireMended(partOf(next, tenantId));
  try {
    if (tenantId !== undefined) requireMended(next);
  } catch {
    throw new Refusal('conflict', 'nothing can be changed until the operator has mended the configuration');
  }
}

/** Every change is an edit of the whole configuration: checked as a whole, and stored all or nothing. */
@Injectable()
export class Editor {
  readonly guards: Guard[] = [];
  /** Of edits made at once all but one would have to start again, and each reads the whole configuration. */
  private readonly lines = new FairSlots<Caller['tenantId']>({ eachMax: 1, patience: PATIENCE });

  constructor(
    private readonly repository: ConfigurationRepository,
    private readonly history: HistoryRepository,
    private readonly cache: SnapshotCache,
    private readonly sealer: Sealer,
    private readonly broker: Broker,
  ) {}

  edit(caller: Caller, change: Change, options: EditOptions = {}): Promise<Edited> {
    return this.lines.run(caller.tenantId, () => this.editNow(caller, change, options));
  }

  /** The stored configuration, sealed, and the caller's versions at the same moment. */
  async read(reach: Reach): Promise<{ base: Stored; span: Span }> {
    for (let tries = 0; tries < COMMIT_TRIES_MAX; tries += 1) {
      const span = await this.history.span(reach);
      const base = await this.repository.stored();
      const { latest } =
        reach.tenantId === undefined ? { latest: base.version } : await this.history.span(reach);
      if (latest === span.latest) return { base, span };
    }
    throw new Refusal('conflict', 'the configuration kept changing meanwhile; try again');
  }

  private async editNow(caller: Caller, change: Change, options: EditOptions): Promise<Edited> {
    const { ifMatch, dryRun, check, locate = (problem): Problem => problem } = options;
    for (let tries = 0; tries < COMMIT_TRIES_MAX; tries += 1) {
      const { base, span } = await this.read(caller);
      const { current, requireMended } = await this.sealer.open(base);
      const wanted = keepOperatorsKeys(caller, current, keepSuspension(current, await change(current, span)));
      const all = changesBetween(current, wanted).filter(isChange);
      const next = withUnchangedAsStored(current, wanted, all);
      refuseOverreach(caller, current, next);
      if (ifMatch) requireMatch(base, ifMatch);
      requireSound(caller, next, requireMended);
      const problems = problemsIn(next, current);
      if (problems.length > 0) throw Refusal.invalid(problems.map(locate));
      const cautions = (await Promise.all(this.guards.map((guard) => guard(next, all)))).flat();

      const changes = changesBetween(partOf(current, caller.tenantId), partOf(next, caller.tenantId));
      if (all.length > 0) await check?.(changes.filter(isChange), span);
      if (all.length === 0 || dryRun) return { version: span.latest, next, changes, cautions };
      if (await this.commit(caller, base, all, options))
        return { version: span.latest + Number(changes.some(isChange)), next, changes, cautions };
    }
    throw new Refusal('conflict', 'the configuration kept changing meanwhile; try again');
  }

  private async commit(
    caller: Caller,
    base: Stored,
    changes: ItemChange[],
    { isRollback = false }: EditOptions,
  ): Promise<boolean> {
    const written = byKind((kind) => changes.flatMap((each) => (each.kind === kind && each.after) || []));
    const writes = { saved: await this.sealer.seal(written), removed: changes.filter(({ after }) => !after) };
    const [shares, deeds] = [changes.flatMap(sharesOf), deedsOf(caller, changes)];
    const head = await this.repository.commit(caller, base, writes, async (manager, { version }) => {
      await recordVersion(manager, { version, actor: caller.actor, isRollback, shares, base });
      await recordDeeds(manager, caller.actor, deeds);
    });
    if (!head) return false;

    log.info('configuration changed', { version: head.version });
    await this.cache.invalidate();
    this.broker.announce('relevo.config', { version: 1, revision: head.revision });
    return true;
  }
}
