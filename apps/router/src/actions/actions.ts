import type { Route, Tenant } from '#contracts';
import type { Action, ActionContext, ActionKey, ActionResult, CommonGate } from './action.js';

/** Finds a route's action by the key that configures it. */
export class Actions {
  constructor(private readonly all: Action<ActionKey>[]) {}

  concurrencyOf(route: Route): number | undefined {
    return route.concurrency ?? this.of(route)?.defaultConcurrency;
  }

  gateFor(route: Route, tenant: Tenant): CommonGate | undefined {
    const action = this.of(route);
    const options = action && route[action.key];
    return options && action.gateFor?.(options, tenant);
  }

  gateNamed(name: string): CommonGate | undefined {
    return this.all.map((action) => action.gateNamed?.(name)).find((gate) => gate !== undefined);
  }

  run(route: Route, context: ActionContext): Promise<ActionResult> {
    const action = this.of(route);
    const options = action && route[action.key];
    if (options) return action.run(options, context);
    // During a rollout, a newer tenant-config can hold an action that this router does not know.
    const detail = "this version of the router does not know the route's action";
    return Promise.resolve({ setback: { kind: 'outage', reason: 'unknown_action', detail } });
  }

  private of(route: Route): Action<ActionKey> | undefined {
    return this.all.find(({ key }) => route[key] !== undefined);
  }
}
