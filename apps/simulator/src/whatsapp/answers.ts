import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { FaultWording } from '../core/send-gate.js';
import type { ApiAnswer } from '../http/exchange.js';

const THROTTLE_CODES = [4, 80007, 130429, 131056];

export const SUCCESS = ok({ success: true });

export function ok(body: unknown): ApiAnswer {
  return { status: 200, body };
}

export function failure(status: number, code: number, title: string, details = title): ApiAnswer {
  const error = {
    message: `(#${code}) ${title}`,
    type: 'OAuthException',
    code,
    error_data: { messaging_product: 'whatsapp', details },
    fbtrace_id: randomUUID(),
  };
  return {
    status,
    body: { error },
    refusal: { code, description: details, throttled: THROTTLE_CODES.includes(code) },
  };
}

export function invalidParameter(details: string): ApiAnswer {
  return failure(400, 100, 'Invalid parameter', details);
}

export function invalid({ issues }: z.ZodError): ApiAnswer {
  return invalidParameter(issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
}

export function invalidValue(details: string): ApiAnswer {
  return failure(400, 131009, 'Parameter value is not valid', details);
}

export function invalidToken(): ApiAnswer {
  return failure(401, 190, 'Invalid OAuth access token');
}

/** The Graph API has no 404: an unknown object or edge is a bad request. */
export function unsupportedRequest(method: string): ApiAnswer {
  return failure(400, 100, `Unsupported ${method.toLowerCase()} request`);
}

// Meta throttles with a 400, and does not say for how long.

export function throughputExceeded(): ApiAnswer {
  return failure(400, 130429, 'Rate limit hit', 'The number is over its throughput');
}

export function pairLimitHit(): ApiAnswer {
  return failure(400, 131056, 'Pair rate limit hit', 'Too many messages from this number to this user');
}

const errorBody = z.object({ error: z.object({ code: z.number(), message: z.string().optional() }) });

export const faultWording: FaultWording = {
  throttle: (_waitMs, global) => (global ? throughputExceeded() : pairLimitHit()),
  serverError: (status) =>
    status === 503
      ? failure(status, 2, 'Service temporarily unavailable')
      : failure(status, 131000, 'Something went wrong'),
  explain(body) {
    const error = errorBody.safeParse(body).data?.error;
    return error
      ? { code: error.code, description: error.message, throttled: THROTTLE_CODES.includes(error.code) }
      : {};
  },
};
