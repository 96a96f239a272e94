import { z } from 'zod';
import { LIMITS } from './limits.js';
import { jsonObject } from './primitives.js';
import { closedObject } from './validation.js';

export const callShape = {
  /** A Bot API method for Telegram; an HTTP method for the others. */
  method: z.string().regex(/^[A-Za-z]{1,64}$/, 'must be a Telegram method, or an HTTP method such as POST'),
  path: z.string().max(LIMITS.callPathLength).optional(),
  /** The body; for GET and DELETE, the query. Some of Discord's routes take a list. */
  params: z
    .union(
      [jsonObject(LIMITS.nativeBytes), z.array(z.unknown()).max(1000)],
      `must be an object of at most ${LIMITS.nativeBytes} bytes as JSON, or a list`,
    )
    .optional(),
};

/** Any request to a platform that a reply cannot express. */
export const callSchema = closedObject(callShape);
export type Call = z.infer<typeof callSchema>;
