import type { Feature } from '#service';
import type { Action, ActionKey } from './action.js';
import { Actions } from './actions.js';
import { HttpHandlerAction } from './http/http.action.js';
import { QueueWorkerAction } from './queue/queue.action.js';
import { AutoReplyAction } from './reply/reply.action.js';

const ACTIONS = [AutoReplyAction, HttpHandlerAction, QueueWorkerAction];

export const actions: Feature = {
  providers: [
    ...ACTIONS,
    { provide: Actions, inject: ACTIONS, useFactory: (...all: Action<ActionKey>[]) => new Actions(all) },
  ],
};
