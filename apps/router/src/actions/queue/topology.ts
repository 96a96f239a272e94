import type { Channel, Replies } from 'amqplib';
import { DAY_MS, MIB } from '#contracts';

/** Workers answer here. The right to write to the default exchange would let them write to every queue. */
export const ANSWERS_EXCHANGE = 'relevo.answers';

/** An event that the broker takes out of a queue comes back under this key, to every router. */
const WITHDRAWN_KEY = 'withdrawn';

export const REDELIVERIES_MAX = 5;

/** Removes a queue whose route went while no router ran. Only a worker keeps a quorum queue in use; declaring does not. */
const UNUSED_QUEUE_MS = DAY_MS;

/** RabbitMQ refuses to declare a queue with other arguments than it has, so these are a stored format. */
const WORKER_QUEUE_ARGUMENTS = {
  'x-queue-type': 'quorum',
  'x-expires': UNUSED_QUEUE_MS,
  // An event that kills its workers comes back to use an attempt.
  'x-delivery-limit': REDELIVERIES_MAX,
  'x-dead-letter-exchange': ANSWERS_EXCHANGE,
  'x-dead-letter-routing-key': WITHDRAWN_KEY,
};

/** It outlasts a restart of the broker, and goes soon after its router. */
const ANSWER_QUEUE_ARGUMENTS = {
  'x-queue-type': 'quorum',
  'x-expires': 120_000,
  'x-max-length-bytes': 256 * MIB,
  'x-delivery-limit': REDELIVERIES_MAX,
};

export function declareWorkerQueue(channel: Channel, address: string): Promise<Replies.AssertQueue> {
  return channel.assertQueue(address, { arguments: WORKER_QUEUE_ARGUMENTS });
}

export function answerQueueOf(routerId: string): string {
  return `${ANSWERS_EXCHANGE}.${routerId}`;
}

export async function declareAnswerQueue(channel: Channel, routerId: string): Promise<void> {
  const queue = answerQueueOf(routerId);
  await channel.assertExchange(ANSWERS_EXCHANGE, 'direct');
  await channel.assertQueue(queue, { arguments: ANSWER_QUEUE_ARGUMENTS });
  for (const key of [routerId, WITHDRAWN_KEY]) await channel.bindQueue(queue, ANSWERS_EXCHANGE, key);
}
