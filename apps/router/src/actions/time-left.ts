import { clamp } from '#contracts';
import type { ActionContext } from './action.js';

/** The timeout for a call that may take `allowedMs`, but must end by the event's deadline. */
export function timeLeftMs({ handleByMs }: ActionContext, allowedMs: number): number {
  return clamp(Math.ceil(handleByMs - Date.now()), 1, allowedMs);
}
