import { z } from 'zod';
import { callSchema } from './call.js';
import { LIMITS } from './limits.js';
import { jsonObject } from './primitives.js';
import { replySchema } from './reply.js';
import { closedObject, notSupportedYet } from './validation.js';

/** A handler's 200. Many languages write an absent key as `null`, so the two mean the same. */
export const answerSchema = z.compile(
  closedObject({
    replies: z.array(replySchema).max(LIMITS.repliesPerAnswer).nullish(),
    calls: z.array(callSchema).max(LIMITS.callsPerAnswer).nullish(),
    state: jsonObject(LIMITS.stateBytes).nullish(),
    handover: z.null(notSupportedYet('handover to people')).optional(),
  }),
);
export type Answer = z.infer<typeof answerSchema>;
