import { BOT_LANE, type Call, type Destination, type DiscordBot, isRecord } from '#contracts';
import type { CallPlan, SendLimits } from '../adapter.js';
import { type Fields, hashOf, readFields } from '../shared/fields.js';
import { type HttpCall, readHttpCall } from '../shared/http-call.js';
import type { Refusal } from '../shared/refusal.js';
import { buckets } from './buckets.js';
import { confine } from './confinement.js';
import { isFlaggedPrivate } from './draft.js';
import { CALLBACK, isSnowflake } from './interaction.js';
import { limits } from './limits.js';
import { discordRequest, interactionRequest } from './request.js';
import { ORIGINAL, webhookOf } from './routes.js';
import { sharing } from './sharing.js';

const WRITES_A_MESSAGE =
  /^(POST|PATCH) (channels\/\d+\/messages(\/\d+)?|webhooks\/\d+\/[^/]+(\/messages\/[^/]+)?)$/;

export function originalOf(bot: DiscordBot, token: string): string {
  return `${webhookOf(bot, token)}${ORIGINAL}`;
}

/** The ways to show the message of a first answer that comes second. */
interface LaterAnswers {
  edit: Call;
  followUp?: Call;
}

function laterAnswersFor(bot: DiscordBot, call: HttpCall): LaterAnswers | undefined {
  const [root, , token = ''] = call.segments;
  const { type, data } = readFields(call.body);
  if (root !== 'interactions' || (type !== CALLBACK.message && type !== CALLBACK.update)) return undefined;
  const params = readFields(data);
  return {
    edit: { method: 'PATCH', path: originalOf(bot, token), params },
    followUp: type === CALLBACK.message ? { method: 'POST', path: webhookOf(bot, token), params } : undefined,
  };
}

/**
 * Ingest has given the first answer already, and a second gets 40060. An edit shows the same message, but cannot make
 * it private.
 */
function asLaterAnswer({ edit, followUp }: LaterAnswers): HttpCall | Refusal {
  return readHttpCall(followUp && isFlaggedPrivate(followUp.params) ? followUp : edit);
}

/** Discord takes a null for "everyone may be mentioned". */
function quieted(message: Fields): object {
  return isRecord(message.allowed_mentions) ? message : { ...message, allowed_mentions: { parse: [] } };
}

function withoutMentions({ method, segments, body }: HttpCall): object | undefined {
  if (!isRecord(body)) return body;
  // A forum's post holds its first message.
  if (isRecord(body.message)) return { ...body, message: quieted(body.message) };
  return WRITES_A_MESSAGE.test(`${method} ${segments.join('/')}`) ? quieted(body) : body;
}

/** Discord counts by route and by the first id in it. Keys reach Redis and logs, so they hold no token. */
export function limitsOf(
  bot: DiscordBot,
  { method, segments, path }: HttpCall,
  target: Destination,
): SendLimits {
  const [root, majorId, ...rest] = segments;
  if (root === 'interactions' || (root === 'webhooks' && majorId === bot.application_id))
    return { bot: { key: 'interactions' }, route: { key: `route:token:${hashOf(rest[0])}` } };
  const ofChat = limits(bot, target);
  if (method === 'POST' && root === 'channels' && rest.join('/') === 'messages') return ofChat;
  const { route, major } = buckets.placeOf({ method, path });
  return { bot: ofChat.bot, route: { key: `route:${route}:${major}` } };
}

function targetOf({ segments: [root = '', id = ''] }: HttpCall): Destination {
  if (root === 'channels' && isSnowflake(id)) return { chat_id: id };
  return root === 'guilds' && isSnowflake(id) ? { chat_id: `guild:${id}` } : BOT_LANE;
}

export function planCall(bot: DiscordBot, tenantId: string, given: Call): CallPlan | Refusal {
  const read = readHttpCall(given);
  const later = read.ok ? laterAnswersFor(bot, read) : undefined;
  const call = later ? asLaterAnswer(later) : read;
  if (!call.ok) return call;
  const chatIds = sharing.isShared(bot) ? confine(bot, tenantId, call) : [];
  if (!Array.isArray(chatIds)) return chatIds;

  const { method, path, segments } = call;
  const [root, id, token] = segments;
  const body = withoutMentions(call);
  const hasOwnToken = (root === 'webhooks' || root === 'interactions') && token !== undefined;
  const request = hasOwnToken
    ? interactionRequest(method, path, body)
    : discordRequest(bot, method, path, body);
  const target = targetOf(call);
  const queryId = root === 'interactions' && isSnowflake(id ?? '') ? id : undefined;
  const isPrivate = method === 'POST' && root === 'webhooks' && isFlaggedPrivate(call.body);
  const privateCall = isPrivate ? { method, path, params: readFields(call.body) } : undefined;
  return {
    ok: true,
    request,
    limits: limitsOf(bot, call, target),
    target,
    queryId,
    chatIds,
    privateCall,
    withoutPlaceholder: later?.followUp,
  };
}
