import { setImmediate } from 'node:timers/promises';

let ending: Promise<void> | undefined;

/** Resolves once the event loop has read all that is ready. Whatever awaits it then goes on side by side. */
export function endOfTurn(): Promise<void> {
  ending ??= setImmediate().then(() => (ending = undefined));
  return ending;
}
