import type { Type } from '@nestjs/common';
import type { z } from 'zod';
import {
  type ActionKey,
  type Answer,
  type Bot,
  type BotEvent,
  type Cause,
  check,
  formatProblems,
  type HandlerEvent,
  type OutboundMessage,
  type Parcel,
  type RetryPolicy,
  type Route,
  type Tenant,
} from '#contracts';
import type { Job, Outcome } from '#lanes';
import type { Expiry, Holding } from '#privacy';
import type { Feature } from '#service';
import type { Span } from '#telemetry';
import type { Action, ActionContext, ActionResult, Consequences } from '../actions/action.js';
import type { Lookup, Situation } from './situation.js';

export type Matcher = (event: BotEvent, situation: Situation) => boolean;

/** A route of Relevo's own. It is tried before the tenant's, and has a gate, a breaker and retries as they do. */
export interface OwnRoute {
  name: string;
  matches: Matcher;
  run(context: ActionContext): Promise<ActionResult>;
  /** It is tried after the tenant's routes instead. */
  isLast?: boolean;
  concurrency?: number;
  retry?: RetryPolicy;
}

/** An event whose turn has come, before its route's action has run. */
export interface Turn {
  job: Job<BotEvent>;
  route: ActionContext['route'];
  /** The route that another event would take now. */
  routeOf: (event: BotEvent) => Promise<ActionContext['route'] | undefined>;
}

/** An event as it ends, however that is. */
export interface Conclusion {
  event: BotEvent;
  tenant: Tenant | undefined;
  bot: Bot | undefined;
  status: 'handled' | 'unrouted' | 'failed';
  /** What the answer sends. */
  messages: readonly OutboundMessage[];
  /** An existing bot has the event, so Relevo says nothing in its place. */
  isHandedOver?: boolean;
  situation: Situation;
  span: Span;
  /** Above 0 when a dead letter is tried again. */
  replay: number;
  /** Its place among events that were gathered, from 0. */
  part?: number;
}

/** How a feature takes part in handling events. It decides and describes; only the processor commits. */
export interface Extension {
  /** What its matchers read for this tenant. With none from any extension, matching needs no query. */
  lookupsFor?(tenant: Tenant): Lookup[];
  routesFor?(tenant: Tenant): OwnRoute[];
  /** A further condition on one of the tenant's routes. */
  guard?(route: Route, tenant: Tenant): Matcher | undefined;
  /** Sees a batch of platform events as it arrives, whatever they then wait for. What it writes must be safe to repeat. */
  notice?(events: readonly BotEvent[]): Promise<void> | undefined;
  /** Takes out of an arriving batch what needs no job, and returns the rest. What it writes must be safe to repeat. */
  sift?(parcels: Parcel<BotEvent>[]): Promise<Parcel<BotEvent>[]> | undefined;
  /** May give the job a new body, or put the action off by returning a wait. */
  prepare?(turn: Turn): Promise<Outcome | undefined> | undefined;
  /** Replaces what an action returned. */
  revise?(result: ActionResult, context: ActionContext): Promise<ActionResult> | undefined;
  /** Adds to the event that a bot's own code gets. */
  brief?(context: ActionContext): Promise<Partial<HandlerEvent> | undefined> | undefined;
  /** Carries out its part of an answer. A cause refuses the whole answer, as a dead letter. */
  fulfil?(answer: Answer, context: ActionContext): Promise<Consequences | Cause | undefined> | undefined;
  /** What it keeps of an event that has ended. */
  record?(conclusion: Conclusion): Consequences | undefined;
}

/** One folder of the router. Its actions and extensions are built before the lanes, so they cannot inject `Lanes`. */
export interface RouterFeature extends Feature {
  actions?: Type<Action<ActionKey>>[];
  extensions?: Type<Extension>[];
  holdings?: Holding[];
  expiries?: Expiry[];
}

/** The route for what `raiseTask` raises under this name. */
export function taskRoute<Data>(
  name: string,
  dataSchema: z.ZodType<Data>,
  run: (data: Data, context: ActionContext) => Promise<ActionResult>,
): OwnRoute {
  return {
    name,
    matches: ({ task, platform_type }) => task !== undefined && platform_type === name,
    run(context) {
      const data = check(dataSchema, context.event.task?.data);
      if (data.ok) return run(data.value, context);
      const detail = formatProblems(data.problems);
      return Promise.resolve({ setback: { kind: 'permanent', reason: 'invalid_payload', detail } });
    },
  };
}
