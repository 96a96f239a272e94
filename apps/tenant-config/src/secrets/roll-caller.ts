import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Broker } from '#broker';
import type { WrappedKey } from '#secrets';
import { type Presence, presenceSchema, type RollCall } from '#tenancy';

/** Nothing says how many processes there are, so those that answer within this time are all of them. */
const ANSWER_WITHIN_MS = 1000;
const CHECK_WITHIN_MS = 8000;
const LOOK_INTERVAL_MS = 50;
const PROBLEMS_SHOWN = 5;

/** Finds the running processes that a rotation would leave behind. */
@Injectable()
export class RollCaller {
  private readonly calls = new Map<string, Map<string, Presence>>();

  constructor(private readonly broker: Broker) {
    broker.listen('relevo.config', (notice) => {
      const presence = presenceSchema.safeParse(notice).data;
      if (presence) this.calls.get(presence.answers)?.set(presence.id, presence);
    });
  }

  /** Undefined if every process opens `probe` with its current master key. */
  async objection(probe: WrappedKey): Promise<string | undefined> {
    const present = await this.call(probe);
    if (present.length === 0) return 'no process answered through the broker';
    const problems = present
      .filter(({ checked, problem }) => !checked || problem)
      .map(({ host, problem = 'its check did not end' }) => `on ${host}, ${problem}`);
    if (problems.length === 0) return undefined;
    const shown = [...new Set(problems)].slice(0, PROBLEMS_SHOWN).join('; ');
    return `${problems.length} of ${present.length} processes cannot follow (${shown})`;
  }

  private async call(probe: WrappedKey): Promise<Presence[]> {
    const call: RollCall = { version: 1, roll_call: randomUUID(), probe };
    const present = new Map<string, Presence>();
    this.calls.set(call.roll_call, present);
    this.broker.announce('relevo.config', call);
    const deadlineMs = performance.now() + CHECK_WITHIN_MS;
    const waiting = (): boolean =>
      present.size === 0 || [...present.values()].some(({ checked }) => !checked);
    await sleep(ANSWER_WITHIN_MS);
    while (waiting() && performance.now() < deadlineMs) await sleep(LOOK_INTERVAL_MS);
    this.calls.delete(call.roll_call);
    return [...present.values()];
  }
}
