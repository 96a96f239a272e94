import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Broker, BrokerClient } from '#broker';
import { adapterFor, backoffMs } from '#channels';
import {
  type BotEvent,
  type HandlerEvent,
  PRESS_PATTERN,
  type PressAnswer,
  type PressQuestion,
} from '#contracts';
import type { ActionContext } from '../actions/action.js';
import type { Extension } from '../extensions/extension.js';
import { USES_METADATA } from './uses-metadata.js';

/** A press can arrive before the platform's answer to the send, which is what tells the message's id. */
const SEND_WAIT_MS = 10_000;
const ASKING_BACKOFF = { firstMs: 25, factor: 2, maxMs: 400 };

function questionOf(event: BotEvent): PressQuestion | undefined {
  const { tenant_id, bot_id, channel, chat } = event;
  const adapter = adapterFor(channel);
  const platform_id = adapter.pressedMessageOf ? adapter.pressedMessageOf(event) : event.message_id;
  const to = adapter.replyDestination(event);
  if (platform_id === undefined || !chat || !to) return undefined;
  return {
    tenant_id,
    bot_id,
    channel,
    account_id: to.account_id,
    chat_ids: [chat.id, to.chat_id],
    platform_id,
  };
}

/** Gives a press the metadata of its message. It asks from the press's own place in its lane, so order holds. */
@Injectable()
export class PressesExtension implements Extension, OnApplicationShutdown {
  private readonly client: BrokerClient;

  constructor(broker: Broker) {
    this.client = new BrokerClient(broker, [PRESS_PATTERN]);
  }

  brief({ event, situation }: ActionContext): Promise<Partial<HandlerEvent> | undefined> | undefined {
    const question = event.type === 'button' ? questionOf(event) : undefined;
    // The lookup shares the query that reads the conversation's state.
    return (
      question && situation.load(USES_METADATA).then((uses) => (uses ? this.lookUp(question) : undefined))
    );
  }

  onApplicationShutdown(): Promise<void> {
    return this.client.close();
  }

  /** Only an attempt that was under way at first can be of the message that was pressed. */
  private async lookUp(question: PressQuestion): Promise<Partial<HandlerEvent> | undefined> {
    const endsAtMs = performance.now() + SEND_WAIT_MS;
    let answer = await this.ask(question);
    const { attempt } = answer;
    let rests = 0;
    while (answer.attempt !== undefined && answer.attempt === attempt && performance.now() < endsAtMs) {
      await sleep(backoffMs(ASKING_BACKOFF, rests++));
      answer = await this.ask(question);
    }
    return answer.delivery && { delivery: answer.delivery };
  }

  /** Without the sender this throws, and the press waits, as its replies would have to. */
  private ask(question: PressQuestion): Promise<PressAnswer> {
    return this.client.ask<PressAnswer>(PRESS_PATTERN, question);
  }
}
