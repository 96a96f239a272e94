import type { EventContent } from '#contracts';
import type { Reception } from '../../adapter.js';

export interface Dispatch {
  name: string;
  sequence: number;
  data: unknown;
}

export interface DispatchContext {
  sessionId: string;
  /** The bot's own. */
  userId: string;
  /** It happened while the shard was away, or its process frozen. */
  isReplay: boolean;
  nowMs: number;
}

/** An interaction's first answer, which goes by the callback route. */
export interface InteractionCallback extends Pick<Reception, 'acknowledgement' | 'apology'> {
  callbackPath: string;
  /** After this, Discord has told the user that the application did not respond. */
  answerByMs: number;
}

export interface DispatchReception extends Pick<Reception, 'occurrences' | 'strays'> {
  interaction?: InteractionCallback;
}

/** What a dispatch says, over the defaults of an `other` event. `identity` is the same in any session. */
export type Meaning = Partial<EventContent> & { identity?: (string | undefined)[] };
