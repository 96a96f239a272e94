import { Injectable } from '@nestjs/common';
import { type BotEvent, isUrgent, type Route, type Tenant } from '#contracts';
import { LiveConfig } from '#tenancy';
import { compileCondition, type Matcher } from './conditions.js';

export interface GatedRoute extends Route {
  /** `acme/orders`, or `acme/#2` for a route with no name. */
  gate: string;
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

  constructor(private readonly config: LiveConfig) {}

  match(event: BotEvent): GatedRoute | undefined {
    return this.routesOf(event.tenant_id).find(({ matches }) => matches(event));
  }

  /** Where an event waits. It is matched again when its turn comes, in case the routes have changed. */
  gateOf(event: BotEvent): string {
    const route = this.match(event);
    return route ? gateAt(route, event) : `${event.tenant_id}/`;
  }

  at(gate: string): GatedRoute | undefined {
    return this.routesOf(gate.slice(0, gate.indexOf('/'))).find((route) => route.gate === gate);
  }

  private routesOf(tenantId: string): GatedRoute[] {
    const tenant = this.config.tenant(tenantId);
    if (!tenant) return [];
    let routes = this.compiled.get(tenant);
    if (!routes) {
      routes = tenant.routes.map((route, index) => ({
        ...route,
        gate: `${tenant.id}/${route.name ?? `#${index}`}`,
        matches: compileCondition(route.when),
      }));
      this.compiled.set(tenant, routes);
    }
    return routes;
  }
}
