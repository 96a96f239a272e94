import type { Answer, BotEvent, Cause, HandlerEvent, Parcel, Route, Tenant } from '#contracts';
import type { Outcome } from '#lanes';
import type { ActionContext, ActionResult, Consequences } from '../actions/action.js';
import type { Conclusion, Extension, Matcher, OwnRoute, Turn } from './extension.js';
import type { Lookup } from './situation.js';

function isDefined<Value>(value: Value | undefined): value is Value {
  return value !== undefined;
}

/** Asks every extension, in the order of the router's features. */
export class Extensions {
  /** Those that have each of the hooks that every event passes. */
  private readonly having: Record<'prepare' | 'revise' | 'fulfil' | 'record', Extension[]>;

  constructor(private readonly all: Extension[]) {
    const having = (hook: keyof Extension): Extension[] => all.filter((extension) => hook in extension);
    this.having = {
      prepare: having('prepare'),
      revise: having('revise'),
      fulfil: having('fulfil'),
      record: having('record'),
    };
  }

  lookupsFor(tenant: Tenant): Lookup[] {
    return [...new Set(this.all.flatMap((extension) => extension.lookupsFor?.(tenant) ?? []))];
  }

  routesFor(tenant: Tenant): OwnRoute[] {
    return this.all.flatMap((extension) => extension.routesFor?.(tenant) ?? []);
  }

  guardsOf(route: Route, tenant: Tenant): Matcher[] {
    return this.all.map((extension) => extension.guard?.(route, tenant)).filter(isDefined);
  }

  async notice(events: readonly BotEvent[]): Promise<void> {
    await Promise.all(this.all.map((extension) => extension.notice?.(events)).filter(isDefined));
  }

  async sift(parcels: Parcel<BotEvent>[]): Promise<Parcel<BotEvent>[]> {
    let rest = parcels;
    for (const extension of this.all) if (extension.sift) rest = (await extension.sift(rest)) ?? rest;
    return rest;
  }

  async prepare(turn: Turn): Promise<Outcome | undefined> {
    for (const extension of this.having.prepare) {
      const preparing = extension.prepare?.(turn);
      const pause = preparing && (await preparing);
      if (pause) return pause;
    }
    return undefined;
  }

  async revise(result: ActionResult, context: ActionContext): Promise<ActionResult> {
    let latest = result;
    for (const extension of this.having.revise) {
      const revising = extension.revise?.(latest, context);
      if (revising) latest = await revising;
    }
    return latest;
  }

  async brief(context: ActionContext): Promise<Partial<HandlerEvent>> {
    const parts = await Promise.all(
      this.all.map((extension) => extension.brief?.(context)).filter(isDefined),
    );
    return Object.assign({}, ...parts) as Partial<HandlerEvent>;
  }

  async fulfil(answer: Answer, context: ActionContext): Promise<Consequences[] | Cause> {
    const working = this.having.fulfil
      .map((extension) => extension.fulfil?.(answer, context))
      .filter(isDefined);
    if (working.length === 0) return [];
    const results = (await Promise.all(working)).filter(isDefined);
    return results.find((result) => 'reason' in result) ?? (results as Consequences[]);
  }

  record(conclusion: Conclusion): Consequences[] {
    return this.having.record.map((extension) => extension.record?.(conclusion)).filter(isDefined);
  }
}
