import { adapterFor } from '#channels';
import { answerIdOf, type BotEvent, isRecord, type OutboundMessage } from '#contracts';

/** The one query that has no stand-in, and so is not the adapter's. */
function inlineQueryIdOf({ platform_type, raw }: BotEvent): string | undefined {
  const query = platform_type === 'inline_query' && isRecord(raw) && raw.inline_query;
  return isRecord(query) && typeof query.id === 'string' ? query.id : undefined;
}

/** The id that the answer will have, if the event is a query. */
export function answerIdFor(event: BotEvent): string | undefined {
  const queryId = adapterFor(event.channel).queryOf?.(event)?.id ?? inlineQueryIdOf(event);
  return queryId === undefined ? undefined : answerIdOf(event, queryId);
}

/** A handler may name any query in its calls. Only the answer to its own event's is let past the limits. */
export function markAnswerToQuery(event: BotEvent, messages: readonly OutboundMessage[]): void {
  const answerId = answerIdFor(event);
  for (const message of messages) if (message.id === answerId) message.answers_query = true;
}
