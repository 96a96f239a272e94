import type { RouterFeature } from '../extensions/extension.js';
import { CloseTicketAction, HandoverAction } from './actions.js';
import { AgentActs } from './agent-acts.js';
import { TicketViews } from './api/ticket-views.js';
import { TicketsController } from './api/tickets.controller.js';
import { TicketsService } from './api/tickets.service.js';
import { Desk } from './desk.js';
import { TICKET_EXPIRIES, TICKET_HOLDINGS, ticketRetention } from './holdings.js';
import { Lifecycle } from './lifecycle.js';
import { openTicketsMigration, ticketsMigration } from './migration.js';
import { Agents } from './support-chat/agents.js';
import { Pairings } from './support-chat/pairings.js';
import { Posts } from './support-chat/posts.js';
import { TaskRoutes } from './task-routes.js';
import { TicketsExtension } from './tickets.extension.js';
import { TicketsRepository } from './tickets.repository.js';
import { UserMessages } from './user-messages.js';

export const tickets: RouterFeature = {
  controllers: [TicketsController],
  providers: [
    AgentActs,
    Agents,
    Desk,
    Lifecycle,
    Pairings,
    Posts,
    TaskRoutes,
    TicketsRepository,
    TicketsService,
    TicketViews,
    UserMessages,
    ticketRetention,
  ],
  actions: [HandoverAction, CloseTicketAction],
  extensions: [TicketsExtension],
  migrations: [ticketsMigration, openTicketsMigration],
  holdings: TICKET_HOLDINGS,
  expiries: TICKET_EXPIRIES,
};
