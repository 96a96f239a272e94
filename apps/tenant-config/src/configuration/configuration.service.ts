import { Injectable } from '@nestjs/common';
import {
  type ApplyReport,
  type Bot,
  type ConfigKind,
  type Configuration,
  isRecord,
  NO_CONFIGURATION,
  type Problem,
} from '#contracts';
import { type Caller, Refusal, requestTime } from '#service';
import { mayUseBot } from '#tenancy';
import { found } from '../tenancy/resources.js';
import type { ItemChange } from './difference.js';
import { type Change, type Edited, type EditOptions, Editor, type Guard } from './editor.js';
import { HistoryRepository, type Span } from './history.repository.js';
import { readDocument } from './kept-secrets.js';
import { byKind, findItem, itemsOf, keyOf, without } from './kinds.js';
import { keepNamedSecrets, merge, overlay } from './merge.js';
import { partOf, withPart } from './own-part.js';
import { PatternCheck } from './pattern-check.js';
import { requireVersion } from './preconditions.js';
import { reportOn } from './report.js';

export interface ApplyOptions {
  prune?: boolean;
  dryRun?: boolean;
  /** The version that must be in force. It takes the place of the document's own. */
  ifVersion?: number;
}

export interface PutOptions {
  /** From the path. The document may leave its own out. */
  id?: string;
  mustBeNew?: boolean;
  /** The request's `If-Match`. */
  ifMatch?: string;
  dryRun?: boolean;
}

/** For a caller that sent one item, `bots[0].tenant` is `tenant`. */
function withinItem({ path, message }: Problem): Problem {
  return { path: path.slice(2), message };
}

/** The one way in which configuration changes, whoever asks. */
@Injectable()
export class ConfigurationService {
  constructor(
    private readonly editor: Editor,
    private readonly history: HistoryRepository,
  ) {}

  edit(caller: Caller, change: Change, options?: EditOptions): Promise<Edited> {
    return this.editor.edit(caller, change, options);
  }

  /** Adds a check that every edit must pass. */
  guard(check: Guard): void {
    this.editor.guards.push(check);
  }

  /** Applies a configuration file, as it was sent, to the caller's part. */
  async apply(caller: Caller, document: unknown, options: ApplyOptions = {}): Promise<ApplyReport> {
    const { prune, dryRun, ifVersion } = options;
    let [given, exportedAt]: [Configuration, number?] = [NO_CONFIGURATION];
    const patterns = new PatternCheck(caller);
    const change: Change = async (current) => {
      const own = partOf(current, caller.tenantId);
      const file = await requestTime.spend(caller.tenantId, () => readDocument(document, own));
      [given, exportedAt] = [byKind((kind) => itemsOf(file, kind)), file.version];
      const next = withPart(current, caller.tenantId, prune ? given : merge(own, given));
      // Only now, when it is known to be the caller's own, and so of a bounded size.
      await patterns.require(given, own);
      return next;
    };
    const check: EditOptions['check'] = async (changes, span) => {
      if (ifVersion !== undefined) requireVersion(ifVersion, span);
      else if (exportedAt !== undefined) await this.refuseOverwriting(caller, exportedAt, changes, span);
    };
    const edited = await this.edit(caller, change, { dryRun, check });
    return reportOn(given, edited, dryRun);
  }

  /** Stores one item, as it was sent, in place of the one with its id. */
  async put(
    caller: Caller,
    kind: ConfigKind,
    document: unknown,
    options: PutOptions = {},
  ): Promise<ApplyReport> {
    const { given, edited } = await this.editItem(caller, kind, document, options);
    const report = reportOn(given, edited, options.dryRun);
    return { ...report, warnings: report.warnings.map(withinItem) };
  }

  /** The bot that `put` would store, with its secrets open. It is refused as `put` would refuse it. */
  async draftBot(caller: Caller, document: unknown, mustBeNew: boolean): Promise<Bot> {
    const { given } = await this.editItem(caller, 'bot', document, { mustBeNew, dryRun: true });
    return found(given.bots, 'bot');
  }

  private async editItem(
    caller: Caller,
    kind: ConfigKind,
    document: unknown,
    options: PutOptions,
  ): Promise<{ given: Configuration; edited: Edited }> {
    const { id: pathId, mustBeNew, dryRun } = options;
    const sent = {
      [`${kind}s`]: [pathId !== undefined && isRecord(document) ? { id: pathId, ...document } : document],
    };
    let given = NO_CONFIGURATION;
    const patterns = new PatternCheck(caller, withinItem);
    const change: Change = async (current) => {
      const own = partOf(current, caller.tenantId);
      given = await requestTime.spend(caller.tenantId, () => readDocument(sent, own, withinItem));
      const id = itemsOf(given, kind)[0]?.id ?? '';
      if (id !== (pathId ?? id))
        throw Refusal.invalid([{ path: ['id'], message: 'differs from the id in the path' }]);
      if (mustBeNew && findItem(own, { kind, id })) throw new Refusal('conflict', `the ${kind} ${id} exists`);
      const next = withPart(current, caller.tenantId, overlay(own, keepNamedSecrets(own, given)));
      await patterns.require(given, own);
      return next;
    };
    const ifMatch = pathId === undefined ? undefined : { kind, id: pathId, header: options.ifMatch };
    const edited = await this.edit(caller, change, { ifMatch, dryRun, locate: withinItem });
    return { given, edited };
  }

  async remove(
    caller: Caller,
    kind: ConfigKind,
    id: string,
    { ifMatch }: { ifMatch?: string } = {},
  ): Promise<void> {
    const change: Change = (current) => {
      if (!findItem(partOf(current, caller.tenantId), { kind, id }))
        throw new Refusal('not_found', `there is no ${kind} ${id}`);
      const user = kind === 'tenant' && current.bots.find((bot) => mayUseBot(id, bot));
      if (user) throw new Refusal('conflict', `the bot ${user.id} still names the tenant ${id}`);
      return without(current, [{ kind, id }]);
    };
    await this.edit(caller, change, { ifMatch: { kind, id, header: ifMatch } });
  }

  /** An exported file may be applied for as long as it would undo nothing that was done after the export. */
  private async refuseOverwriting(
    caller: Caller,
    exportedAt: number,
    changes: ItemChange[],
    span: Span,
  ): Promise<void> {
    const advice = `Export again, or to overwrite, set "version" to ${span.latest} or remove it`;
    if (exportedAt < span.oldest || exportedAt > span.latest)
      throw new Refusal(
        'conflict',
        `the file is from version ${exportedAt}, which is not kept here. ${advice}`,
      );
    const touched = new Set(changes.map(keyOf));
    const rows = await this.history.rows(caller, exportedAt, span.latest);
    const clash = rows.find((row) => touched.has(keyOf(row)));
    if (!clash) return;
    const what = `the ${keyOf(clash)} was ${clash.action} in version ${clash.version}`;
    throw new Refusal('conflict', `the file is from version ${exportedAt}, and ${what}. ${advice}`);
  }
}
