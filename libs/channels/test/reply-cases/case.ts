import type { Reply } from '#contracts';
import type { Concession } from '../../src/index.js';

/** The requests, each by its route, marks and parameters, or the reason for a refusal. */
type Shown = object[] | string;

export interface ReplyCase {
  name: string;
  reply: Reply;
  /** Changes to the destination, for all platforms or under one's name. It answers message 7 by default. */
  to?: object;
  concessions?: Concession[];
  telegram?: Shown;
  discord?: Shown;
  whatsapp?: Shown;
}

export const everywhere = (shown: Shown) => ({ telegram: shown, discord: shown, whatsapp: shown });

export const CREATE = 'POST channels/42/messages';
export const ACTION = { weight: 0, repeatable: true, expendable: undefined };
export const YES = [[{ label: 'Yes', value: 'y' }]];
export const LONG = 'x'.repeat(4100);
