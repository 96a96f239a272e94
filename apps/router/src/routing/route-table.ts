import { Injectable } from '@nestjs/common';
import { type BotEvent, isUrgent, type Route, type Tenant } from '#contracts';
import { LiveConfig } from '#tenancy';
import type { CommonGate } from '../actions/action.js';
import { Actions } from '../actions/actions.js';
import { compileCondition, type Matcher } from './conditions.js';

export interface GatedRoute extends Route {
  /** `acme/orders`, or `acme/#2` for a route with no name. */
  label: string;
  /** The label, unless its action has a common gate. */
  gate: string;
  common?: CommonGate;
  matches: Matcher;
}

/** An urgent event has a gate beside its route's, which no concurrency limit or breaker closes. */
export function gateAt({ gate }: GatedRoute, event: BotEvent): string {
  return isUrgent(event) ? `${gate}!` : gate;
}

/** Each tenant's routes, compiled once for each change of the configuration. */
@Injectable()
export class RouteTable {
  private readonly compiled = new WeakMap<Tenant, GatedRoute[]>();

  constructor(
    private readonly config: LiveConfig,
    private readonly actions: Actions,
  ) {}

  match(event: BotEvent): GatedRoute | undefined {
    return this.routesOf(event.tenant_id).find(({ matches }) => matches(event));
  }

  /** Where an event waits. It is matched again when its turn comes, in case the routes have changed. */
  gateOf(event: BotEvent): string {
    const route = this.match(event);
    return route ? gateAt(route, event) : `${event.tenant_id}/`;
  }

  /** Nothing for a gate that the configuration does not have. */
  limitAt(gate: string): { concurrency?: number } | undefined {
    const route = this.routesOf(gate.slice(0, gate.indexOf('/'))).find(({ gate: own }) => own === gate);
    return route ? { concurrency: this.actions.concurrencyOf(route) } : this.actions.gateNamed(gate);
  }

  private routesOf(tenantId: string): GatedRoute[] {
    const tenant = this.config.tenant(tenantId);
    if (!tenant) return [];
    let routes = this.compiled.get(tenant);
    if (!routes) {
      routes = tenant.routes.map((route, index) => {
        const label = `${tenant.id}/${route.name ?? `#${index}`}`;
        const common = this.actions.gateFor(route, tenant);
        return {
          ...route,
          label,
          gate: common?.name ?? label,
          common,
          matches: compileCondition(route.when),
        };
      });
      this.compiled.set(tenant, routes);
    }
    return routes;
  }
}
