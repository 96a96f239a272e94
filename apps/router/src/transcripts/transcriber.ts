import { Injectable } from '@nestjs/common';
import type { HandlerEvent } from '#contracts';
import type { ActionContext, Consequences } from '../actions/action.js';
import type { Conclusion, Extension } from '../extensions/extension.js';
import { isInSupportChat } from '../tickets/support-chat/place.js';
import { Transcripts } from './transcripts.js';
import { replayEffectsOf, turnEffectOf } from './turn-effect.js';
import { heardIn, saidIn } from './turn.js';

/** Records each turn as it ends, and gives the latest ones to handlers that ask. */
@Injectable()
export class Transcriber implements Extension {
  constructor(private readonly transcripts: Transcripts) {}

  brief(context: ActionContext): Promise<Partial<HandlerEvent>> | undefined {
    const { route } = context;
    if (route.history === undefined) return undefined;
    return this.transcripts.before(context, route.history).then((history) => ({ history }));
  }

  record(conclusion: Conclusion): Consequences | undefined {
    const { event, tenant, replay } = conclusion;
    // What agents write in the support chat is about users, whose erasure would not find it there.
    if (!tenant || tenant.transcripts === false || isInSupportChat(event, tenant)) return undefined;
    const [heard, said] = [heardIn(conclusion), saidIn(conclusion)];
    if (heard.length + said.length === 0) return undefined;
    return {
      effects: replay > 0 ? replayEffectsOf(event, heard, said) : [turnEffectOf(event, [...heard, ...said])],
    };
  }
}
