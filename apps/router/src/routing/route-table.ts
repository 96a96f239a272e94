import { Injectable } from '@nestjs/common';
import { andThen, type Soon, ThreadShares } from '#concurrency';
import { type BotEvent, isUrgent, retrySchema, type Route, type Tenant } from '#contracts';
import { LiveConfig } from '#tenancy';
import type { ActionContext, ActionResult, CommonGate } from '../actions/action.js';
import { Actions, UNKNOWN_ACTION } from '../actions/actions.js';
import { STATE } from '../conversations/state.js';
import type { Matcher, OwnRoute } from '../extensions/extension.js';
import { Extensions } from '../extensions/extensions.js';
import { type Lookup, type Situation, Situations } from '../extensions/situation.js';
import { compileCondition, textTestOf } from './conditions.js';
import { type Candidate, firstMatch } from './first-match.js';
import { labelOf } from './label.js';

export interface GatedRoute extends Route, Candidate {
  /** `acme/orders`, `acme/#2` for a route with no name, or `acme/relevo:ticket` for one of Relevo's own. */
  label: string;
  /** The label, unless its action has a common gate. */
  gate: string;
  common?: CommonGate;
  run(context: ActionContext): Promise<ActionResult>;
}

interface Compiled {
  routes: GatedRoute[];
  /** What matching them needs. */
  lookups: Lookup[];
}

export interface Match {
  route: GatedRoute | undefined;
  situation: Situation;
}

const URGENT = '!';
const DEFAULT_RETRY = retrySchema.parse({});
const NO_ROUTES: Compiled = { routes: [], lookups: [] };

/** It keeps every task from the tenant's routes. */
const UNKNOWN_TASK: OwnRoute = {
  name: 'unknown',
  matches: ({ task }) => task !== undefined,
  run: () => Promise.resolve(UNKNOWN_ACTION),
};

/** Not a spread, which in Node 20 gives each copy a shape of its own, and so makes a thousand tenants' routes slow to read. */
function extended<Base extends object, More extends object>(base: Base, more: More): Base & More {
  return Object.assign({}, base, more);
}

function gated(route: OwnRoute, tenant: Tenant): GatedRoute {
  const label = `${tenant.id}/relevo:${route.name}`;
  return extended(route, { retry: route.retry ?? DEFAULT_RETRY, label, gate: label });
}

function allOf(tests: Matcher[]): Matcher {
  return (event, situation) => tests.every((holds) => holds(event, situation));
}

/** An urgent event has a gate beside its route's, which no concurrency limit or breaker closes. */
export function gateAt({ gate }: GatedRoute, event: BotEvent): string {
  return isUrgent(event) ? gate + URGENT : gate;
}

export function isUrgentGate(gate: string): boolean {
  return gate.endsWith(URGENT);
}

/** Each tenant's routes, compiled once for each change of the configuration. */
@Injectable()
export class RouteTable {
  private readonly compiled = new WeakMap<Tenant, Compiled>();
  /** A profile's routes are those of thousands of tenants, and a pattern is slow to compile. */
  private readonly shared = new WeakMap<Route, Pick<GatedRoute, 'matches' | 'isFoundIn' | 'run'>>();
  private readonly time = new ThreadShares();

  constructor(
    private readonly config: LiveConfig,
    private readonly actions: Actions,
    private readonly extensions: Extensions,
    private readonly situations: Situations,
  ) {}

  /** When a query is needed anyway, the state comes with it, since the action is likely to want it. */
  match(event: BotEvent): Soon<Match> {
    return this.find(event, { also: [STATE], isPatient: true });
  }

  /** Where an event waits. It is matched again when its turn comes, in case routes or state have changed. */
  gateOf(event: BotEvent): Soon<string> {
    return andThen(this.find(event), ({ route }) => (route ? gateAt(route, event) : `${event.tenant_id}/`));
  }

  /** Whether it would go to an existing bot if its turn came now. */
  async isForDropIn(event: BotEvent): Promise<boolean> {
    const hasDropIn = this.compiledFor(event.tenant_id).routes.some(({ drop_in }) => drop_in);
    return hasDropIn && (await this.find(event)).route?.drop_in !== undefined;
  }

  /** Nothing for a gate that the configuration does not have. */
  limitAt(gate: string): { concurrency?: number } | undefined {
    const { routes } = this.compiledFor(gate.slice(0, gate.indexOf('/')));
    return routes.find(({ gate: own }) => own === gate) ?? this.actions.gateNamed(gate);
  }

  /** The intake, which other tenants wait behind, is never patient. */
  private find(event: BotEvent, { also = [] as Lookup[], isPatient = false } = {}): Soon<Match> {
    const { routes, lookups } = this.compiledFor(event.tenant_id);
    const situation = this.situations.of(event);
    const match = (): Soon<Match> =>
      andThen(firstMatch(routes, { event, situation, time: this.time, isPatient }), (route) => ({
        route,
        situation,
      }));
    return lookups.length > 0 ? situation.loadAll([...new Set([...lookups, ...also])]).then(match) : match();
  }

  private compiledFor(tenantId: string): Compiled {
    const tenant = this.config.tenant(tenantId);
    if (!tenant) return NO_ROUTES;
    let compiled = this.compiled.get(tenant);
    if (!compiled) {
      const own = [...this.extensions.routesFor(tenant), UNKNOWN_TASK];
      const routes = [
        ...own.filter(({ isLast }) => !isLast).map((route) => gated(route, tenant)),
        ...tenant.routes.map((route, index) => this.compile(route, index, tenant)),
        ...own.filter(({ isLast }) => isLast).map((route) => gated(route, tenant)),
      ];
      compiled = { routes, lookups: this.extensions.lookupsFor(tenant) };
      this.compiled.set(tenant, compiled);
    }
    return compiled;
  }

  private compile(route: Route, index: number, tenant: Tenant): GatedRoute {
    const label = labelOf(route, index, tenant);
    const common = this.actions.gateFor(route, tenant);
    const shared = this.shared.get(route) ?? {
      matches: compileCondition(route),
      isFoundIn: textTestOf(route, tenant.routes),
      run: this.actions.runnerOf(route),
    };
    this.shared.set(route, shared);
    const guards = this.extensions.guardsOf(route, tenant);
    return extended(route, {
      label,
      gate: common?.name ?? label,
      common,
      concurrency: this.actions.concurrencyOf(route),
      matches: guards.length === 0 ? shared.matches : allOf([shared.matches, ...guards]),
      isFoundIn: shared.isFoundIn,
      run: shared.run,
    });
  }
}
