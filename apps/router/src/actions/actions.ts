import { Injectable } from '@nestjs/common';
import type { Route } from '#contracts';
import type { Action, ActionContext, ActionKey, ActionResult } from './action.js';
import { HttpHandlerAction } from './http/http.action.js';
import { AutoReplyAction } from './reply/reply.action.js';

/** Finds a route's action by the key that configures it. */
@Injectable()
export class Actions {
  private readonly byKey: { [Key in ActionKey]: Action<Key> };
  private readonly keys: ActionKey[];

  constructor(reply: AutoReplyAction, http: HttpHandlerAction) {
    this.byKey = { reply, http };
    this.keys = Object.keys(this.byKey) as ActionKey[];
  }

  concurrencyOf(route: Route): number | undefined {
    const key = this.keyOf(route);
    return route.concurrency ?? (key && this.byKey[key].defaultConcurrency);
  }

  run(route: Route, context: ActionContext): Promise<ActionResult> {
    const key = this.keyOf(route);
    if (key) return this.runWith(key, route, context);
    // During a rollout, a newer tenant-config can hold an action that this router does not know.
    const detail = "this version of the router does not know the route's action";
    return Promise.resolve({ setback: { kind: 'outage', reason: 'unknown_action', detail } });
  }

  private keyOf(route: Route): ActionKey | undefined {
    return this.keys.find((key) => route[key] !== undefined);
  }

  private runWith<Key extends ActionKey>(
    key: Key,
    route: Route,
    context: ActionContext,
  ): Promise<ActionResult> {
    return this.byKey[key].run(route[key] as NonNullable<Route[Key]>, context);
  }
}
