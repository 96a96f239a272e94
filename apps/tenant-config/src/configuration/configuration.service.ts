import { Injectable } from '@nestjs/common';
import { Broker } from '#broker';
import type { ApplyReport, ConfigChange, Configuration, Problem } from '#contracts';
import { Refusal } from '#service';
import { createLog } from '#telemetry';
import { mayUseBot } from '#tenancy';
import { Sealer } from '../secrets/sealer.js';
import { problemsIn, warningsOn } from '../tenancy/coherence.js';
import { SnapshotCache } from '../snapshots/snapshot-cache.js';
import { ConfigurationRepository, type Writes } from './configuration.repository.js';
import { changesBetween, merge } from './edit.js';

/** A commit fails only because another succeeded, so this many writers at once all get through. */
const COMMIT_TRIES_MAX = 50;

type Kind = ConfigChange['kind'];

interface Edited {
  version: number;
  next: Configuration;
  changes: ConfigChange[];
}

const log = createLog('tenant-config');

function listOf(configuration: Configuration, kind: Kind): { id: string }[] {
  return kind === 'tenant' ? configuration.tenants : configuration.bots;
}

function without({ tenants, bots, ...rest }: Configuration, kind: Kind, id: string): Configuration {
  return {
    ...rest,
    tenants: tenants.filter((tenant) => kind !== 'tenant' || tenant.id !== id),
    bots: bots.filter((bot) => kind !== 'bot' || bot.id !== id),
  };
}

/** For a caller that sent one tenant or bot, `bots[0].tenant` is `tenant`. */
function withinItem({ path, message }: Problem): Problem {
  return { path: path.slice(2), message };
}

/** Every change is an edit of the whole configuration: checked as a whole, and stored all or nothing. */
@Injectable()
export class ConfigurationService {
  constructor(
    private readonly repository: ConfigurationRepository,
    private readonly cache: SnapshotCache,
    private readonly sealer: Sealer,
    private readonly broker: Broker,
  ) {}

  async apply(given: Configuration, prune: boolean): Promise<ApplyReport> {
    return this.reportOn(given, await this.edit((current) => (prune ? given : merge(current, given))));
  }

  /** Stores one tenant or bot exactly as given. */
  async put(kind: Kind, given: Configuration, { mustBeNew = false } = {}): Promise<ApplyReport> {
    const id = listOf(given, kind)[0]?.id ?? '';
    const edited = await this.edit((current) => {
      if (mustBeNew && listOf(current, kind).some((item) => item.id === id))
        throw new Refusal('conflict', `the ${kind} ${id} exists`);
      return merge(without(current, kind, id), given);
    }, withinItem);
    const report = this.reportOn(given, edited);
    return { ...report, warnings: report.warnings.map(withinItem) };
  }

  async remove(kind: Kind, id: string): Promise<void> {
    await this.edit((current) => {
      if (!listOf(current, kind).some((item) => item.id === id))
        throw new Refusal('not_found', `there is no ${kind} ${id}`);
      const user = kind === 'tenant' && current.bots.find((bot) => mayUseBot(id, bot));
      if (user) throw new Refusal('conflict', `the bot ${user.id} still names the tenant ${id}`);
      return without(current, kind, id);
    });
  }

  private reportOn(given: Configuration, { version, next, changes }: Edited): ApplyReport {
    const named = {
      tenant: new Set(given.tenants.map(({ id }) => id)),
      bot: new Set(given.bots.map(({ id }) => id)),
    };
    return {
      version,
      changes: changes.filter(({ kind, id, action }) => action !== 'unchanged' || named[kind].has(id)),
      warnings: warningsOn(given, next),
    };
  }

  private async edit(
    change: (current: Configuration) => Configuration,
    locate = (problem: Problem): Problem => problem,
  ): Promise<Edited> {
    for (let tries = 0; tries < COMMIT_TRIES_MAX; tries += 1) {
      const base = await this.repository.snapshot();
      const { current, requireMended } = await this.sealer.open(base);
      const next = change(current);
      requireMended(next);
      const problems = problemsIn(next);
      if (problems.length > 0) throw Refusal.invalid(problems.map(locate));

      const changes = changesBetween(current, next);
      if (changes.every(({ action }) => action === 'unchanged'))
        return { version: base.version, next, changes };
      const head = await this.repository.commit(base, await this.writesOf(next, changes));
      if (!head) continue;

      log.info('configuration changed', { version: head.version });
      await this.cache.invalidate();
      this.broker.announce('relevo.config', { version: 1, revision: head.revision });
      return { version: head.version, next, changes };
    }
    throw new Refusal('conflict', 'the configuration kept changing meanwhile; try again');
  }

  private async writesOf(
    { tenants, bots, ...rest }: Configuration,
    changes: ConfigChange[],
  ): Promise<Writes> {
    const idsOf = (kind: Kind, ...actions: ConfigChange['action'][]): string[] =>
      changes.filter((change) => change.kind === kind && actions.includes(change.action)).map(({ id }) => id);
    const written = <Item extends { id: string }>(kind: Kind, items: Item[]): Item[] => {
      const ids = new Set(idsOf(kind, 'created', 'updated'));
      return items.filter(({ id }) => ids.has(id));
    };
    return {
      saved: await this.sealer.seal({
        ...rest,
        tenants: written('tenant', tenants),
        bots: written('bot', bots),
      }),
      removed: { tenants: idsOf('tenant', 'removed'), bots: idsOf('bot', 'removed') },
    };
  }
}
