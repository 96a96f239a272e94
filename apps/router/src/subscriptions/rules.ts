import { Injectable } from '@nestjs/common';
import { type BotEvent, buttonMatches, type Route, type SubscribeRule, type TopicChoice } from '#contracts';
import type { Action, ActionContext, ActionResult } from '../actions/action.js';
import { resumptionBy } from './consent.js';
import { WhatsAppNames } from './names.js';

/** The command's argument, or the button's value without the prefix that the route matched. */
function wordOf({ command, button }: BotEvent, { when }: Route): string | undefined {
  if (!button) return command?.args;
  const pattern = when?.button?.find((each) => buttonMatches(each, button.value));
  return pattern?.endsWith('*') ? button.value.slice(pattern.length - 1) : button.value;
}

/** None when the user names a topic that the rule does not offer. */
export function topicsChosen({ topic, among }: TopicChoice, event: BotEvent, route: Route): string[] {
  if (!among) return topic ?? [];
  const word = wordOf(event, route)?.trim().toLowerCase();
  return among.filter((offered) => offered === word);
}

@Injectable()
export class SubscribeAction implements Action<'subscribe'> {
  readonly key = 'subscribe';

  constructor(private readonly names: WhatsAppNames) {}

  async run(rule: SubscribeRule, { event, route, tenant }: ActionContext): Promise<ActionResult> {
    const { expires_in_seconds, extend, reach } = rule;
    const subscribe = topicsChosen(rule, event, route).map((topic) => ({
      topic,
      expires_in_seconds,
      extend,
      reach,
    }));
    const isAskedFor = (route.when?.command ?? route.when?.button) !== undefined;
    const effects = isAskedFor
      ? resumptionBy({ ...event, user: await this.names.userOf(event) }, tenant)
      : [];
    return { answer: { subscribe }, effects };
  }
}

@Injectable()
export class UnsubscribeAction implements Action<'unsubscribe'> {
  readonly key = 'unsubscribe';

  run(rule: TopicChoice, { event, route }: ActionContext): Promise<ActionResult> {
    return Promise.resolve({ answer: { unsubscribe: topicsChosen(rule, event, route) } });
  }
}
