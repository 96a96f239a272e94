import type { ActionKey, Route, Tenant } from '#contracts';
import type { Action, ActionContext, ActionResult, Answered, CommonGate } from './action.js';

/** During a rollout, a newer tenant-config or router can ask for something that this router does not know. */
export const UNKNOWN_ACTION: ActionResult = {
  setback: {
    kind: 'outage',
    reason: 'unknown_action',
    detail: "this version of the router does not know the route's action",
  },
};

function merge(first: Answered, second: Answered): Answered {
  const replies = [...(first.answer.replies ?? []), ...(second.answer.replies ?? [])];
  return {
    answer: { ...first.answer, ...second.answer, replies },
    effects: [...(first.effects ?? []), ...(second.effects ?? [])],
    shipments: [...(first.shipments ?? []), ...(second.shipments ?? [])],
  };
}

type Runner = (context: ActionContext) => Promise<ActionResult>;

/** Runs each of a route's actions, and joins their answers in one. */
async function runInTurn(runners: Runner[], context: ActionContext): Promise<ActionResult> {
  let sum: Answered | undefined;
  for (const run of runners) {
    const result = await run(sum ? { ...context, decided: sum.answer } : context);
    if (!('answer' in result)) return result;
    sum = sum ? merge(sum, result) : result;
  }
  return sum ?? UNKNOWN_ACTION;
}

/** Finds a route's actions by the keys that configure them. */
export class Actions {
  constructor(private readonly all: Action<ActionKey>[]) {}

  concurrencyOf(route: Route): number | undefined {
    return route.concurrency ?? this.of(route)?.defaultConcurrency;
  }

  gateFor(route: Route, tenant: Tenant): CommonGate | undefined {
    const action = this.of(route);
    const options = action && route[action.key];
    return options ? action.gateFor?.(options, tenant) : undefined;
  }

  gateNamed(name: string): CommonGate | undefined {
    return this.all.map((action) => action.gateNamed?.(name)).find((gate) => gate !== undefined);
  }

  runnerOf(route: Route): Runner {
    const runners = this.all.flatMap((action): Runner[] => {
      const options = route[action.key];
      return options === undefined ? [] : [(context) => action.run(options, context)];
    });
    const [first, second] = runners;
    return first && !second ? first : (context) => runInTurn(runners, context);
  }

  private of(route: Route): Action<ActionKey> | undefined {
    return this.all.find(({ key }) => route[key] !== undefined);
  }
}
