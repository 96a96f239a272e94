import type { Soon } from '#concurrency';
import type { Tenant } from '#contracts';
import type { HttpResult } from '#egress';
import { ReadingTime } from '#service';

/** An answer has been worked for, so it waits for its tenant's time however long that takes. */
export const answerTime = new ReadingTime();

export function readInTurn<Result>({ id }: Tenant, result: HttpResult, read: () => Result): Soon<Result> {
  return answerTime.onBody(id, result.kind === 'answered' ? result.body : undefined, read);
}
