import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Broker, BrokerClient } from '#broker';
import { adapterFor, refusalOfTemplate } from '#channels';
import { messageOf } from '#concurrency';
import {
  type Bot,
  LIMITS,
  type OutboundReply,
  type Problem,
  quote,
  suggest,
  TEMPLATE_PATTERN,
  type TemplateAnswer,
  type TemplateQuestion,
  toTemplateLanguage,
  variablesIn,
} from '#contracts';
import { Refusal, requestTime } from '#service';
import type { Recipient } from '../recipients/recipient.js';
import { compose, type Edition } from './compose.js';
import { mapTemplates, type Script, type Variant } from './script.js';

const OWN_VARIABLES = ['user.id', 'user.name', 'user.language', 'chat.id'];

/** A dot leads into a variable, and these three are Relevo's. */
const UNREACHABLE = /\.|^(user|chat|vars)$/;

const UNKNOWN: TemplateAnswer = { kind: 'unknown' };

function variableFaultOf({ vars = {} }: Script, { content }: Variant, given: string[]): string | undefined {
  const own = [...OWN_VARIABLES, ...Object.keys(vars).map((name) => `vars.${name}`)];
  const known = [...given, ...own];
  const used: string[] = [];
  try {
    mapTemplates(content, (template) => {
      used.push(...variablesIn(template));
      return template;
    });
  } catch (error) {
    return `is not a valid template: ${messageOf(error)}`;
  }
  if (used.length > LIMITS.variablesPerTemplate)
    return `uses more than ${LIMITS.variablesPerTemplate} variables`;
  const hidden = used.find((name) => given.includes(name) && UNREACHABLE.test(name) && !own.includes(name));
  if (hidden !== undefined)
    return `rename the variable ${quote(hidden)}: a recipient's cannot be "user", "chat" or "vars", or have a dot`;
  const unknown = used.find((name) => !known.includes(name));
  if (unknown === undefined) return undefined;
  return `unknown variable ${quote(unknown)}${suggest(unknown, known) || `; there are ${known.join(', ')}`}`;
}

/** Refuses now what the platform would refuse later, while the caller is still there to hear it. */
@Injectable()
export class Proofreader implements OnApplicationShutdown {
  private readonly client: BrokerClient;

  constructor(broker: Broker) {
    this.client = new BrokerClient(broker, [TEMPLATE_PATTERN]);
  }

  /** Tries every variant on the recipient whose values are the most likely to make it too long. */
  async check(edition: Edition, variables: string[], recipient: Recipient): Promise<void> {
    const { script } = edition;
    const problems = await Promise.all(
      script.variants.map(async (variant, index): Promise<Problem[]> => {
        // One in each turn of the event loop, since rendering one can take tens of milliseconds.
        for (let turn = 0; turn < index; turn += 1) await nextTurn();
        const message =
          variableFaultOf(script, variant, variables) ?? (await this.faultOf(edition, variant, recipient));
        return message === undefined ? [] : [{ path: variant.path, message }];
      }),
    );
    if (problems.flat().length > 0) throw Refusal.invalid(problems.flat());
  }

  onApplicationShutdown(): Promise<void> {
    return this.client.close();
  }

  private async faultOf(
    edition: Edition,
    variant: Variant,
    recipient: Recipient,
  ): Promise<string | undefined> {
    const fault = await this.refusalOf(edition, variant, recipient);
    const isPersonal = Object.keys(recipient.variables ?? {}).length > 0;
    return fault && isPersonal ? `${fault} (as filled in for ${recipient.to.chat_id})` : fault;
  }

  private async refusalOf(
    edition: Edition,
    variant: Variant,
    recipient: Recipient,
  ): Promise<string | undefined> {
    const { bot } = edition;
    const { message, fault } = compose(edition, recipient, variant);
    if (fault) return fault.detail;
    const rendering = await requestTime.onText(edition.tenant_id, message.content, () =>
      adapterFor(bot.channel).render(bot, message, { nowMs: Date.now(), concessions: [] }),
    );
    if (!rendering.ok) return rendering.detail;
    if (rendering.requests.length === 0) return `shows nothing on ${bot.channel}`;
    return this.templateFaultOf(bot, message);
  }

  /** What tenant-config cannot say just now is left to the sender. */
  private async templateFaultOf(
    bot: Bot,
    { to, content: { template } }: OutboundReply,
  ): Promise<string | undefined> {
    if (!template || bot.channel !== 'whatsapp') return undefined;
    const question: TemplateQuestion = {
      bot_id: bot.id,
      phone_number_id: to.account_id ?? '',
      name: template.name,
      language: toTemplateLanguage(template.language),
      current: false,
    };
    const refusalBy = async (current: boolean): Promise<string | undefined> => {
      const asked = this.client.ask<TemplateAnswer>(TEMPLATE_PATTERN, { ...question, current });
      return refusalOfTemplate(template, await asked.catch(() => UNKNOWN))?.detail;
    };
    return (await refusalBy(false)) && refusalBy(true);
  }
}
