import type { Cause, OutboundMessage } from '#contracts';
import type { Backoff } from '../shared/delays.js';
import type { Headers } from './receiving.js';
import type { Concession, PlatformRequest } from './sending.js';

export interface PlatformResponse {
  status: number;
  headers: Headers;
  /** Undefined when the answer was not JSON. */
  body: unknown;
}

/**
 * What a refusal says of the chat, beyond this one message.
 * - `bar`: nothing gets through until the user returns. `cool`: nothing is likely to, for a moment.
 * - `bar_marketing`, `rest_marketing`: no marketing does, until the user asks for it, or for a day.
 * - `close_window`: only templates do. `sync_templates`: what Relevo knows of them is out of date.
 */
export type Consequence =
  'bar' | 'cool' | 'bar_marketing' | 'rest_marketing' | 'close_window' | 'sync_templates';

export type Rejection = { kind: 'rejected'; consequence?: Consequence } & Cause;

/** What a platform's answer means. Adapters classify; the sender decides what follows. */
export type SendOutcome =
  | {
      kind: 'sent';
      /** Of each message that it showed. */
      platformMessageIds: string[];
      /** The platform's answer, out of its wrapping. */
      result: unknown;
      /** The platform announced that this route has no requests left for that long. */
      restMs?: number;
      /** The platform knows the chat by this other id. */
      sameAs?: string;
    }
  /** Not sent. Wait, and use no attempt. `scope` says which of the `SendLimits` keys to pause, if the platform does. */
  | {
      kind: 'throttled';
      scope: 'bot' | 'route' | 'undisclosed';
      delayMs: number;
      slows?: boolean;
      /** The proxy's caller has been told, so there is nothing left to send. */
      isFinal?: boolean;
    }
  /** Not sent, and it may work later. */
  | ({ kind: 'failed' } & Cause)
  /** It may have been sent. */
  | ({ kind: 'unconfirmed' } & Cause)
  /** Not sent, and it never will be. */
  | Rejection
  /** Not sent, but it may be if it gives something up. */
  | ({ kind: 'concede'; concession: Concession } & Cause)
  /** Not sent: the chat has a new id. */
  | ({ kind: 'moved'; chatId: string } & Cause)
  /** Not sent, and no longer of use to anyone. */
  | ({ kind: 'expired' } & Cause)
  /** Not sent: nothing from these credentials will be, until someone mends them. `mayBeRoute`: or only not this call. */
  | ({ kind: 'unauthorized'; mayBeRoute?: boolean } & Cause);

/** A refusal for being too quick that names no delay. */
export interface Throttle {
  scope: 'bot' | 'route';
  backoff: Backoff;
  /** The account's rate is lower than Relevo thought. */
  slows?: boolean;
}

/** A platform's word on a message after it took it. */
export interface Report {
  platformMessageId: string;
  /** Relevo's id, where the platform passed it back. */
  messageId?: string;
  status: 'sent' | 'failed' | 'delivered' | 'read' | undefined;
  /** A report can come hours late, and must not undo what the user has done since. */
  atMs: number;
  rejection?: Rejection;
  /** Later messages must wait. */
  throttle?: Throttle;
  /** Nothing from this account will arrive until someone mends it. */
  suspends?: boolean;
}

/** A platform's word on an account, about no one message. */
export interface Alarm {
  reason: string;
  /** Without one, the account is suspended. */
  throttle?: Throttle;
}

/** What an answer says of the bucket that its request was counted in. */
export interface BucketReading {
  id: string;
  /** Only the first answer from a full bucket shows how long it takes to fill. */
  size?: { limit: number; windowMs: number };
  /** It is empty for this long. */
  restMs?: number;
}

/** For a platform that names its limits in its answers. Several routes may share a bucket. */
export interface Buckets {
  /** Each `major` has buckets of its own. Neither name holds a secret. */
  placeOf(request: Pick<PlatformRequest, 'method' | 'path'>): { route: string; major: string };
  read(response: PlatformResponse): BucketReading | undefined;
}

export interface SendContext {
  message: OutboundMessage;
  request: PlatformRequest;
  nowMs: number;
  /** How many times in a row this part was throttled, for platforms that name no delay. */
  throttles: number;
}
