import { isLoopback } from '../http/webhook-client.js';
import type { ApiAnswer, ApiRequest, JsonObject } from '../http/exchange.js';
import { badRequest, failure, floodWait, success } from './answers.js';
import type { TelegramBotState } from './bot-state.js';
import { asFlag, asInteger, asNested, asText, clamp } from './parameters.js';
import { DEFAULT_MAX_CONNECTIONS } from './webhook-delivery.js';

const SECRET_LENGTH_MAX = 256;
const CONNECTIONS_MAX = 100;
const BATCH_UPDATES_MAX = 100;
const POLL_SECONDS_MAX = 50;
/** The empty string is how URL spells 443. */
const PUBLIC_PORTS = ['', '80', '88', '8443'];

export function setWebhook(bot: TelegramBotState, body: JsonObject, { arrivedAtMs }: ApiRequest): ApiAnswer {
  const url = asText(body.url);
  if (url === '') return deleteWebhook(bot, body);
  const waitMs = bot.limiter.takeWebhookChange(arrivedAtMs);
  if (waitMs > 0) return floodWait(waitMs);

  // Telegram removes the old webhook before it looks at the new one, so a refused call leaves none.
  deleteWebhook(bot, body);
  const secret = asText(body.secret_token);
  const problem = urlProblem(url) ?? secretProblem(secret);
  if (problem) return badRequest(problem);

  bot.pending.allow(asNested(body.allowed_updates));
  const maxConnections = clamp(
    asInteger(body.max_connections) ?? DEFAULT_MAX_CONNECTIONS,
    1,
    CONNECTIONS_MAX,
  );
  bot.setWebhook({ url, secret }, maxConnections);
  return success(true);
}

export function deleteWebhook(bot: TelegramBotState, body: JsonObject): ApiAnswer {
  bot.setWebhook(undefined);
  if (asFlag(body.drop_pending_updates)) bot.pending.discardAll('Dropped by drop_pending_updates');
  return success(true);
}

export function getWebhookInfo({ delivery, pending }: TelegramBotState): ApiAnswer {
  const url = delivery.webhook?.url ?? '';
  return success({
    url: typeof url === 'string' ? url : url(),
    has_custom_certificate: false,
    pending_update_count: pending.count,
    last_error_date: delivery.lastError?.date,
    last_error_message: delivery.lastError?.message,
    max_connections: delivery.webhook && delivery.maxConnections,
    allowed_updates: pending.allowedKinds.length > 0 ? pending.allowedKinds : undefined,
  });
}

export async function getUpdates(
  bot: TelegramBotState,
  body: JsonObject,
  request: ApiRequest,
): Promise<ApiAnswer> {
  const noted = (answer: ApiAnswer): ApiAnswer => bot.gate.record.note(answer, request.arrivedAtMs);
  if (bot.delivery.webhook) return noted(failure(409, "can't use getUpdates method while webhook is active"));

  bot.pending.allow(asNested(body.allowed_updates));
  bot.poll.confirm(asInteger(body.offset) ?? 0);
  const limit = clamp(asInteger(body.limit) ?? BATCH_UPDATES_MAX, 1, BATCH_UPDATES_MAX);
  const timeoutMs = clamp(asInteger(body.timeout) ?? 0, 0, POLL_SECONDS_MAX) * 1000;
  return noted(await bot.poll.next(limit, timeoutMs, request));
}

function urlProblem(text: string): string | undefined {
  if (!URL.canParse(text)) return 'invalid webhook URL specified';
  const url = new URL(text);
  // As with a self-hosted Bot API server, a local webhook may be plain HTTP on any port.
  if (isLoopback(url) && /^https?:$/.test(url.protocol)) return undefined;
  if (url.protocol !== 'https:') return 'bad webhook: An HTTPS URL must be provided for webhook';
  if (PUBLIC_PORTS.includes(url.port)) return undefined;
  return 'bad webhook: Webhook can be set up only on ports 80, 88, 443 or 8443';
}

function secretProblem(secret: string): string | undefined {
  if (secret.length > SECRET_LENGTH_MAX) return 'secret token is too long';
  return /^[\w-]*$/.test(secret) ? undefined : 'secret token contains unallowed characters';
}
