import { Injectable } from '@nestjs/common';
import {
  type ApplyReport,
  type Configuration,
  type ConfigVersion,
  NO_CONFIGURATION,
  type Page,
} from '#contracts';
import { type Caller, Refusal } from '#service';
import { mapSecrets } from '#tenancy';
import { actorAsTenantsSee } from '../audit/audit-log.js';
import { Sealer } from '../secrets/sealer.js';
import type { ApplyOptions } from './configuration.service.js';
import { changesBetween, isChange } from './difference.js';
import { type Change, Editor } from './editor.js';
import { HistoryRepository, type HistoryRow, type Span } from './history.repository.js';
import { asKept, withCurrentSecrets } from './kept-secrets.js';
import { byKind, type ItemName, itemsOf, keyOf, without } from './kinds.js';
import { overlay } from './merge.js';
import { ownedBy, partOf, withPart } from './own-part.js';
import { requireVersion } from './preconditions.js';
import { reportOn, showChange } from './report.js';

export interface RollbackOptions extends Omit<ApplyOptions, 'prune'> {
  /** Brings the version's own secrets back too. */
  restoreSecrets?: boolean;
}

/** What has changed since a version: the items as they were then, sealed, and the names of all. */
interface Undo {
  items: Configuration;
  names: ItemName[];
}

function requireKept(version: number, { oldest, latest }: Span): void {
  if (version < oldest || version > latest)
    throw new Refusal('not_found', `there is no version ${version}; those kept are ${oldest} to ${latest}`);
}

function versionsOf(caller: Caller, rows: HistoryRow[]): ConfigVersion[] {
  const versions = new Map<number, ConfigVersion>();
  for (const { version, at, actor, is_rollback: rollback, ...change } of rows) {
    const by = caller.tenantId === undefined ? actor : actorAsTenantsSee(actor);
    const listed = versions.get(version) ?? {
      version,
      at: at.toISOString(),
      actor: by,
      rollback,
      changes: [],
    };
    listed.changes.push(change);
    versions.set(version, listed);
  }
  return [...versions.values()];
}

/** The configuration as a file, now or as it was, and the way back. A key sees its tenant's part and count. */
@Injectable()
export class VersionsService {
  constructor(
    private readonly editor: Editor,
    private readonly history: HistoryRepository,
    private readonly sealer: Sealer,
  ) {}

  /** Opens no secret: each is the marker that keeps it. */
  async export(caller: Caller, query: { tenant_id?: string; version?: number }): Promise<object> {
    const { base, span } = await this.editor.read(caller);
    const { tenant_id: tenantId = caller.tenantId, version = span.latest } = query;
    requireKept(version, span);
    const { items, names } = await this.undoTo(caller, version, span);
    const part = ownedBy(partOf(overlay(without(base, names), items), caller.tenantId), tenantId);
    if (tenantId !== undefined && part.tenants.length === 0)
      throw new Refusal('not_found', `there is no tenant ${tenantId} in version ${version}`);
    // Left out, suspension stays as it is when the file is applied.
    const tenants = part.tenants.map((tenant) => ({ ...tenant, suspended: undefined }));
    const shown = mapSecrets({ ...part, tenants }, asKept);
    return { version, ...byKind((kind) => itemsOf(shown, kind).toSorted((a, b) => (a.id < b.id ? -1 : 1))) };
  }

  async list(caller: Caller, before: number | undefined, limit: number): Promise<Page<ConfigVersion>> {
    const { oldest, latest } = await this.history.span(caller);
    const upTo = Math.min(latest, (before ?? Infinity) - 1);
    const after = Math.max(oldest, upTo - limit);
    const data = versionsOf(caller, await this.history.rows(caller, after, upTo));
    return { data, next_cursor: after > oldest ? String(after + 1) : null };
  }

  /** A version, with what it changed field by field. */
  async show(caller: Caller, version: number): Promise<ConfigVersion> {
    const { base, span } = await this.editor.read(caller);
    requireKept(version, span);
    const rows = version > span.oldest ? await this.history.rows(caller, version - 1, version) : [];
    const [listed] = versionsOf(caller, rows);
    if (!listed) throw new Refusal('not_found', `what version ${version} changed is not kept`);
    const changed = new Set(rows.map(keyOf));
    const openAt = async (at: number): Promise<Configuration> => {
      const { items, names } = await this.undoTo(caller, at, span);
      const all = partOf(overlay(without(base, names), items), caller.tenantId);
      const some = byKind((kind) => itemsOf(all, kind).filter(({ id }) => changed.has(keyOf({ kind, id }))));
      return (await this.sealer.open(some)).current;
    };
    const changes = changesBetween(await openAt(version - 1), await openAt(version));
    return { ...listed, changes: changes.filter(isChange).map((change) => showChange(change, true)) };
  }

  /** Makes a new version that is like an old one. Suspension stays, and unless asked, so do today's secrets. */
  async rollBack(caller: Caller, version: number, options: RollbackOptions): Promise<ApplyReport> {
    const { dryRun, ifVersion, restoreSecrets } = options;
    const change: Change = async (current, span) => {
      requireKept(version, span);
      const { items, names } = await this.undoTo(caller, version, span);
      const { current: opened, requireMended } = await this.sealer.open(partOf(items, caller.tenantId));
      const own = partOf(current, caller.tenantId);
      const older = restoreSecrets ? opened : withCurrentSecrets(opened, own);
      const today = new Map(own.tenants.map((tenant) => [tenant.id, tenant]));
      const tenants = older.tenants.map((tenant) => {
        const { suspended, secrets } = today.get(tenant.id) ?? tenant;
        return { ...tenant, suspended, ...(!restoreSecrets && { secrets }) };
      });
      const restored = { ...older, tenants };
      requireMended(restored);
      return withPart(current, caller.tenantId, overlay(without(own, names), restored));
    };
    const edited = await this.editor.edit(caller, change, {
      dryRun,
      isRollback: true,
      check: (_changes, span) => requireVersion(ifVersion ?? span.latest, span),
    });
    return reportOn(NO_CONFIGURATION, edited, dryRun);
  }

  private async undoTo(caller: Caller, version: number, { latest }: Span): Promise<Undo> {
    const names = await this.history.itemsAt(caller, version, latest);
    return {
      names,
      items: byKind((kind) => names.flatMap((row) => (row.kind === kind && row.document) || [])),
    };
  }
}
