import { BOT_LANE, type Call, type WhatsAppBot } from '#contracts';
import type { CallPlan } from '../adapter.js';
import { readFields, readId } from '../shared/fields.js';
import { forbiddenCall, type HttpCall, readHttpCall } from '../shared/http-call.js';
import type { Refusal } from '../shared/refusal.js';
import { toPhone } from './identity.js';
import { limits } from './limits.js';
import { numbersOfTenant, type OwnedNumber } from './numbers.js';
import { graphRequest } from './request.js';

/** Meta allows an account with a number 5,000 management calls an hour. */
const MANAGEMENT_PER_SECOND = 1;

/** With these the Graph API acts on other objects, or as someone else, whatever the path says. */
const REDIRECTING_KEY = /^(ids?|batch|method|access_token)(\[|$)/i;

/** The Graph API takes a parameter from the query or from the body alike. */
function parametersOf({ query, body }: HttpCall): [string, unknown][] {
  return [...query, ...Object.entries(body ?? {})];
}

function reachesFurther(call: HttpCall): boolean {
  return parametersOf(call).some(
    ([key, value]) =>
      REDIRECTING_KEY.test(key) ||
      (/^fields/i.test(key) && !(typeof value === 'string' && /^[\w, ]*$/.test(value))),
  );
}

/** The number whose token serves for this object: the number itself, or one in an account that is all the tenant's. */
function numberFor(
  bot: WhatsAppBot,
  tenantId: string,
  objectId: string | undefined,
): OwnedNumber | undefined {
  const own = numbersOfTenant(bot, tenantId);
  const number = own.find(({ phone_number_id }) => phone_number_id === objectId);
  if (number || bot.sharedAccountIds?.includes(objectId ?? '')) return number;
  const isInAccount = ({ business_account_id }: Partial<OwnedNumber>): boolean =>
    business_account_id === objectId;
  const inAccount = own.filter(isInAccount);
  return inAccount.length === bot.numbers.filter(isInAccount).length ? inAccount[0] : undefined;
}

export function planCall(bot: WhatsAppBot, tenantId: string, given: Call): CallPlan | Refusal {
  const call = readHttpCall(given);
  if (!call.ok) return call;
  const [objectId, edge, ...deeper] = call.segments;
  const number = numberFor(bot, tenantId, objectId);
  if (!number) {
    return forbiddenCall(
      "the path must begin with one of the tenant's numbers, or with a business account that is wholly the tenant's",
    );
  }
  if (deeper.length > 0 || reachesFurther(call))
    return forbiddenCall(
      'a call acts on one object: no deeper path, nested fields, "ids", "batch", "method" or token',
    );

  const { business_account_id: accountId } = number;
  const sendsTemplate = parametersOf(call).some(([key]) => /^template(\[|$)/i.test(key));
  if (sendsTemplate && accountId !== undefined && !numberFor(bot, tenantId, accountId))
    return forbiddenCall(
      'in a business account that tenants share, send a template as a message, where it is checked',
    );

  const request = graphRequest(bot, number, call.method, call.path, call.body);
  const account_id = number.phone_number_id;
  if (edge !== 'messages' || objectId !== account_id) {
    const key = `calls:${objectId}`;
    const managementLimits = {
      bot: { key, perSecond: MANAGEMENT_PER_SECOND },
      route: { key: `route:${key}` },
    };
    return { ok: true, request, limits: managementLimits, target: { ...BOT_LANE, account_id } };
  }
  const { to, recipient } = readFields(call.body);
  const chatId = toPhone(readId(to)) ?? readId(to ?? recipient);
  const target = { chat_id: chatId ?? BOT_LANE.chat_id, account_id };
  return { ok: true, request: { ...request, weight: chatId ? 1 : 0 }, limits: limits(bot, target), target };
}
