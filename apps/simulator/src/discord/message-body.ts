import { z } from 'zod';
import type { Button } from '../core/types.js';
import {
  isJsonContent,
  parseJson,
  type ApiAnswer,
  type ApiRequest,
  type JsonObject,
} from '../http/exchange.js';
import { EMPTY_MESSAGE, INVALID_JSON, invalidForm } from './answers.js';
import { componentRows, textUpTo, toButtons } from './components.js';

const CONTENT_MAX = 2000;
const NONCE_MAX = 25;
const EMBEDS_MAX = 10;
const MENTIONED_IDS_MAX = 100;

const mentionedIds = z.array(z.string()).max(MENTIONED_IDS_MAX).nullish();

const messageBody = z.object({
  content: textUpTo(CONTENT_MAX).nullish(),
  components: componentRows.nullish(),
  embeds: z.array(z.object({})).max(EMBEDS_MAX).nullish(),
  nonce: z.union([z.int(), textUpTo(NONCE_MAX)]).nullish(),
  enforce_nonce: z.boolean().nullish(),
  flags: z.int().nonnegative().nullish(),
  allowed_mentions: z
    .object({
      parse: z.array(z.enum(['users', 'roles', 'everyone'])).nullish(),
      users: mentionedIds,
      roles: mentionedIds,
    })
    .nullish(),
});

export interface Draft {
  text: string;
  buttons: Button[][];
  nonce: string | undefined;
  enforceNonce: boolean;
  body: JsonObject;
}

/** An edit may leave out what stays as it is, so only a new message can be empty. */
export type Purpose = 'create' | 'edit';

export function readBody({ headers, body }: ApiRequest): { json: unknown } | ApiAnswer {
  if (!isJsonContent(headers)) return invalidForm([{ path: [], message: 'Expected a JSON Content-Type.' }]);
  const json = parseJson(body.toString());
  return json === undefined ? INVALID_JSON : { json };
}

export function readDraft(request: ApiRequest, purpose: Purpose): Draft | ApiAnswer {
  const body = readBody(request);
  return 'status' in body ? body : toDraft(body.json, purpose);
}

export function toDraft(json: unknown, purpose: Purpose): Draft | ApiAnswer {
  const parsed = messageBody.safeParse(json);
  if (!parsed.success) return invalidForm(parsed.error.issues);
  const { content, components, embeds, nonce, enforce_nonce } = parsed.data;
  const text = content ?? '';
  if (!text.isWellFormed()) return INVALID_JSON;
  if (purpose === 'create' && text.trim() === '' && !components?.length && !embeds?.length)
    return EMPTY_MESSAGE;
  return {
    text,
    buttons: toButtons(components ?? []),
    nonce: nonce?.toString(),
    enforceNonce: enforce_nonce ?? false,
    body: json as JsonObject,
  };
}

export function isRefusal(result: Draft | ApiAnswer): result is ApiAnswer {
  return 'status' in result;
}
