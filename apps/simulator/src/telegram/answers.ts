import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import type { FaultWording } from '../core/send-gate.js';
import type { ApiAnswer } from '../http/exchange.js';

export function success(result: unknown): ApiAnswer {
  return { status: 200, body: { ok: true, result } };
}

export function failure(status: number, detail?: string, parameters?: object): ApiAnswer {
  const title = STATUS_CODES[status] ?? 'Error';
  const description = detail === undefined ? title : `${title}: ${detail}`;
  return {
    status,
    body: { ok: false, error_code: status, description, parameters },
    refusal: { code: status, description, throttled: status === 429 },
  };
}

export function badRequest(detail: string): ApiAnswer {
  return failure(400, detail);
}

export function floodWait(waitMs: number): ApiAnswer {
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  const answer = failure(429, `retry after ${seconds}`, { retry_after: seconds });
  return { ...answer, headers: { 'retry-after': String(seconds) } };
}

const errorBody = z.object({ error_code: z.number().optional(), description: z.string().optional() });

export const faultWording: FaultWording = {
  // Telegram does not disclose whether a wait is the chat's or the bot's.
  throttle: floodWait,
  serverError: (status) => failure(status),
  explain(body) {
    const { data } = errorBody.safeParse(body);
    return { code: data?.error_code, description: data?.description };
  },
};
