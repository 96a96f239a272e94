import { Injectable } from '@nestjs/common';
import {
  type Answer,
  type BotEvent,
  type Cause,
  eventLaneOf,
  type HandlerEvent,
  isOwnEvent,
  originOf,
  type Route,
  SPOKEN_TYPES,
  type Tenant,
} from '#contracts';
import type { ActionContext, Consequences } from '../actions/action.js';
import type { Conclusion, Extension, Matcher, OwnRoute } from '../extensions/extension.js';
import type { Lookup, Situation } from '../extensions/situation.js';
import { Lifecycle } from './lifecycle.js';
import { Agents } from './support-chat/agents.js';
import { isInSupportChat } from './support-chat/place.js';
import { TaskRoutes } from './task-routes.js';
import { OPEN_TICKET, summaryOf } from './ticket.js';
import { UserMessages } from './user-messages.js';

/** Any code may answer with a handover. */
function mayHaveTickets({ support, routes }: Tenant): boolean {
  return (
    support !== undefined ||
    routes.some(
      ({ handover, http, handler, queue, openai }) => handover ?? http ?? handler ?? queue ?? openai,
    )
  );
}

function hasTicket(_event: BotEvent, situation: Situation): boolean {
  return situation.known(OPEN_TICKET) !== undefined;
}

function isForAgents(event: BotEvent, situation: Situation): boolean {
  return SPOKEN_TYPES.has(event.type) && hasTicket(event, situation);
}

/** It has nothing to do: agents also see what other routes take, so passing it on is left to `record`. */
const QUIET: OwnRoute = {
  name: 'ticket',
  isLast: true,
  matches: isForAgents,
  run: () => Promise.resolve({ answer: {} }),
};

@Injectable()
export class TicketsExtension implements Extension {
  constructor(
    private readonly lifecycle: Lifecycle,
    private readonly messages: UserMessages,
    private readonly agents: Agents,
    private readonly tasks: TaskRoutes,
  ) {}

  lookupsFor(tenant: Tenant): Lookup[] {
    return mayHaveTickets(tenant) ? [OPEN_TICKET] : [];
  }

  routesFor(tenant: Tenant): OwnRoute[] {
    const routes = mayHaveTickets(tenant) ? [...this.tasks.all, QUIET] : this.tasks.all;
    if (!tenant.support?.chat) return routes;
    const supportChat: OwnRoute = {
      name: 'support_chat',
      matches: (event) => !isOwnEvent(event) && isInSupportChat(event, tenant),
      run: (context) => this.agents.hear(context),
    };
    return [...routes, supportChat];
  }

  guard({ during_ticket }: Route, tenant: Tenant): Matcher | undefined {
    if (during_ticket === 'only') return hasTicket;
    if (during_ticket || !mayHaveTickets(tenant)) return undefined;
    return (event, situation) => !isForAgents(event, situation);
  }

  brief({ situation }: ActionContext): Promise<Partial<HandlerEvent>> | undefined {
    const ticket = situation.known(OPEN_TICKET);
    return ticket && Promise.resolve({ open_ticket: summaryOf(ticket) });
  }

  fulfil(answer: Answer, context: ActionContext): Promise<Consequences | Cause | undefined> | undefined {
    // A handler that hands everything over would otherwise reopen each ticket as it closes, for ever.
    if (context.event.type === 'ticket') return undefined;
    return answer.handover || answer.close_ticket ? this.change(answer, context) : undefined;
  }

  record({ event, tenant, situation, span, replay, part }: Conclusion): Consequences | undefined {
    const ticket = SPOKEN_TYPES.has(event.type) && situation.known(OPEN_TICKET);
    if (!ticket || !tenant || originOf(event) !== 'user' || isInSupportChat(event, tenant)) return undefined;
    return this.messages.pass(ticket, { event, tenant, span }, { replay, part });
  }

  private async change(
    { handover, close_ticket }: Answer,
    context: ActionContext,
  ): Promise<Consequences | Cause | undefined> {
    const { event, situation } = context;
    if (handover && close_ticket)
      return { reason: 'invalid_answer', detail: '"close_ticket" cannot be given with "handover"' };
    const ticket = await situation.load(OPEN_TICKET);
    if (handover) return ticket ? undefined : this.lifecycle.open(handover.reason ?? undefined, context);
    if (!ticket || eventLaneOf(event) !== event.conversation_id) return undefined;
    // Agents should first see the message that closes it.
    const { effects, shipments } = this.lifecycle.close(ticket, 'bot', context);
    return { effects, afterword: shipments };
  }
}
