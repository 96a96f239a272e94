import type {
  ActionKey,
  Answer,
  Bot,
  BotEvent,
  HandlerEvent,
  Parcel,
  Route,
  Shipment,
  Tenant,
} from '#contracts';
import type { Effect } from '#database';
import type { Ending, Job, Setback } from '#lanes';
import type { Span } from '#telemetry';
import type { Situation } from '../extensions/situation.js';

export interface ActionContext {
  event: BotEvent;
  tenant: Tenant;
  bot: Bot | undefined;
  route: Route & { label: string };
  /** Above 0 when a dead letter is tried again. */
  replay: number;
  /** Counts from 1. */
  attempt: number;
  /** By the wall clock. Infinity for an event with no deadline. */
  handleByMs: number;
  span: Span;
  situation: Situation;
  /** What the route's earlier actions have answered. */
  decided: Answer;
  /** What the extensions add to the event for a bot's own code. */
  brief(): Promise<Partial<HandlerEvent>>;
  /** Its `followers` are the events that wait behind this one. */
  job: Pick<Job<BotEvent>, 'followers' | 'ageMs'>;
}

/** What commits with the end of an event. */
export interface Consequences {
  effects?: Effect[];
  shipments?: Shipment[];
  /** Of an extension's `fulfil`: shipped last, after what recording the event ships. */
  afterword?: Shipment[];
}

/** An earlier event that a task ends. The replies, the courtesies and any dead letter are that event's. */
export interface Principal {
  parcel: Parcel<BotEvent>;
  /** What else commits, however the task ends. */
  ended(ending: Ending): Consequences;
}

export interface Answered extends Consequences {
  answer: Answer;
  /** The handler said 202: its real answer comes later. */
  isDeferred?: true;
  /** An existing bot has the event, and answers the user by itself. */
  isHandedOver?: true;
  /** What the history says instead of `handled`, or beside it. */
  ending?: Partial<Ending> & Record<string, unknown>;
}

/** With `waitMs`, it is not yet time: the action is run again, and no attempt is used. */
export type ActionResult = (Answered | { setback: Setback } | { waitMs: number }) & {
  onBehalfOf?: Principal;
};

/** Where the events of several routes wait, under one limit and one breaker. */
export interface CommonGate {
  /** It has a space, so that it is no route's own. */
  name: string;
  concurrency: number;
  /** Other tenants wait there too. */
  isShared: boolean;
}

/** What a route does with an event. An action decides; the processor commits, retries and buries. */
export interface Action<Key extends ActionKey> {
  /** The route's key that configures it. */
  readonly key: Key;
  /** How many conversations may be in it at once, unless the route says. */
  readonly defaultConcurrency?: number;
  /** For an action whose limit is not the route's. */
  gateFor?(options: NonNullable<Route[Key]>, tenant: Tenant): CommonGate;
  gateNamed?(name: string): CommonGate | undefined;
  run(options: NonNullable<Route[Key]>, context: ActionContext): Promise<ActionResult>;
}
