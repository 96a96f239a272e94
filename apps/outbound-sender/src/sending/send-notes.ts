import type { Concession } from '#channels';
import type { OutboundMessage, TemplateUse } from '#contracts';
import type { Ending, StoredProgress } from '#lanes';

/** What a message remembers between claims. A split message takes one claim for each part. */
export interface SendNotes {
  /** For each part sent, the platform's ids for the messages that it showed. */
  sent: string[][];
  /** 429s in a row for the current part. */
  throttles: number;
  maybeDuplicated: boolean;
  /** An attempt got no clear answer, even if repeating it shows nothing twice. */
  wasInDoubt?: boolean;
  concessions?: Concession[];
  /** The new ids that its chat turned out to have, the latest last. */
  moves?: string[];
  /** The platform's refusal showed the move, so the router may not know of it. */
  isMoveNews?: boolean;
  /** What goes in its place, because its window is closed. */
  fallback?: TemplateUse;
  /** No earlier reply took the placeholder's place, so it has been deleted. */
  dismissedPlaceholder?: boolean;
  /** How it failed. Only its apology is left to send. */
  doom?: Pick<Ending, 'reason' | 'detail' | 'errors'>;
}

/** The notes of a message that no worker holds, from its lane's row. */
export function readNotes(stored: string | null): StoredProgress & SendNotes {
  const notes = JSON.parse(stored ?? '{}') as Partial<StoredProgress & SendNotes>;
  return { sent: [], throttles: 0, maybeDuplicated: false, failures: [], ...notes };
}

/** In this replay. Parts that only act, such as a reaction, do not count. */
export function hasShownPart({ sent }: SendNotes): boolean {
  return sent.some((ids) => ids.length > 0);
}

export function hasShownNothing({ parts_sent }: OutboundMessage, notes: SendNotes): boolean {
  return !parts_sent && !hasShownPart(notes);
}

export function hadUnclearAnswer({ wasInDoubt, maybeDuplicated }: SendNotes): boolean {
  return wasInDoubt === true || maybeDuplicated;
}
