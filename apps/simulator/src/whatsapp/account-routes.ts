import type { ApiAnswer, JsonObject } from '../http/exchange.js';
import { ok, SUCCESS } from './answers.js';
import type { WhatsAppAppState, WhatsAppNumber } from './app-state.js';
import type { Call } from './call.js';
import { node, page, type Fields } from './graph.js';

const NUMBER_FIELDS: Fields = {
  usual: ['display_phone_number', 'verified_name', 'quality_rating', 'platform_type', 'throughput'],
  onRequest: [
    'whatsapp_business_manager_messaging_limit',
    'status',
    'name_status',
    'code_verification_status',
  ],
};

export function describeNumber(call: Call): ApiAnswer {
  return node(call, numberObject(call.app, call.number), NUMBER_FIELDS);
}

export function listNumbers(call: Call): ApiAnswer {
  const numbers = call.app.numbers.filter(({ businessAccountId }) => businessAccountId === call.id);
  return page(
    call,
    numbers.map((number) => numberObject(call.app, number)),
    NUMBER_FIELDS,
  );
}

export function listSubscribedApps({ app, id }: Call): ApiAnswer {
  const subscriber = { whatsapp_business_api_data: { id: app.appId, name: 'Simulated app' } };
  return ok({ data: app.unsubscribedAccounts.has(id) ? [] : [subscriber] });
}

export function subscribe({ app, id }: Call): ApiAnswer {
  app.unsubscribedAccounts.delete(id);
  return SUCCESS;
}

function numberObject(app: WhatsAppAppState, number: WhatsAppNumber): JsonObject & { id: string } {
  const standing = app.standingOf(number);
  return {
    id: number.phoneNumberId,
    display_phone_number: `+${number.displayPhoneNumber}`,
    verified_name: standing.verifiedName,
    quality_rating: standing.qualityRating,
    throughput: { level: standing.throughput },
    whatsapp_business_manager_messaging_limit: standing.messagingLimit,
    platform_type: 'CLOUD_API',
    status: 'CONNECTED',
    name_status: 'APPROVED',
    code_verification_status: 'VERIFIED',
  };
}
