import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { z } from 'zod';
import type { Broker } from '#broker';
import { messageOf } from '#concurrency';
import type { Keyring } from '#secrets';

/** Asks every process whether it can open `probe`, before a rotation makes it depend on that master key. */
const rollCallSchema = z.object({
  version: z.literal(1),
  roll_call: z.string(),
  probe: z.object({ id: z.string(), wrapped_by: z.string(), wrapped: z.string() }),
});
export type RollCall = z.infer<typeof rollCallSchema>;

/** Each process answers at once, and again with `checked` when it has heard from the provider. */
export const presenceSchema = z.object({
  version: z.literal(1),
  answers: z.string(),
  id: z.string(),
  host: z.string(),
  checked: z.boolean(),
  problem: z.string().optional(),
});
export type Presence = z.infer<typeof presenceSchema>;

async function problemWith(keyring: Keyring, probe: RollCall['probe']): Promise<string | undefined> {
  const { current } = keyring;
  try {
    if (current.mayBe(probe.wrapped_by) && (await current.unwrap([probe]))) return undefined;
    return `its ${current.setting} is another key, ${current.name}`;
  } catch (error) {
    return messageOf(error);
  }
}

/** Does its part if the notice belongs to a roll call, and says whether it did. */
export function takeRollCall(notice: unknown, broker: Broker, keyring: Keyring): boolean {
  const call = rollCallSchema.safeParse(notice).data;
  if (!call) return presenceSchema.safeParse(notice).success;
  const me = { version: 1, answers: call.roll_call, id: randomUUID(), host: hostname() } as const;
  const answer = (presence: Presence): void => broker.announce('relevo.config', presence);
  answer({ ...me, checked: false });
  void problemWith(keyring, call.probe).then((problem) => answer({ ...me, checked: true, problem }));
  return true;
}
