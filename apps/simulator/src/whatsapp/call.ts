import {
  isJsonContent,
  isJsonObject,
  parseJson,
  type ApiAnswer,
  type ApiOutcome,
  type ApiRequest,
  type JsonObject,
} from '../http/exchange.js';
import type { WhatsAppAppState, WhatsAppNumber } from './app-state.js';

/** A request whose token is good for the object in its path. */
export interface Call {
  app: WhatsAppAppState;
  /** The number that the token belongs to. */
  number: WhatsAppNumber;
  id: string;
  request: ApiRequest;
  /** The query, the form's fields and the JSON body together. */
  params: JsonObject;
}

export type Handler = (call: Call) => ApiOutcome;

export function readParams({ query, headers, body, form }: ApiRequest): JsonObject {
  const json = isJsonContent(headers) ? parseJson(body.toString()) : undefined;
  return {
    ...Object.fromEntries(new URLSearchParams(query)),
    ...form?.fields,
    ...(isJsonObject(json) && json),
  };
}

export function action(name: string, judge: (call: Call) => ApiAnswer): Handler {
  return (call) =>
    call.app.gate.act({ name, params: call.params, arrivedAtMs: call.request.arrivedAtMs }, () =>
      judge(call),
    );
}

export function read(name: string, judge: (call: Call) => ApiAnswer): Handler {
  return (call) =>
    call.app.gate.pass({ action: name, arrivedAtMs: call.request.arrivedAtMs }, () => judge(call));
}
