import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import type { Cause, OpenaiAction, OpenaiSettings } from '#contracts';
import { redact } from '#secrets';
import { Counter, createLog } from '#telemetry';
import type { Action, ActionContext, ActionResult } from '../actions/action.js';
import { UNKNOWN_ACTION } from '../actions/actions.js';
import { AutoReplyAction } from '../actions/reply/reply.action.js';
import { fillInTurn } from '../actions/template-variables.js';
import { Typing } from '../answering/typing.js';
import { Transcripts } from '../transcripts/transcripts.js';
import { chatRequestOf } from './chat-request.js';
import { type ChatMessage, dialogueOf, questionOf } from './dialogue.js';
import { Model } from './model.js';
import { systemPromptOf } from './prompt.js';
import { refusesToolsWhileReasoning, type Said } from './read-completion.js';

const APOLOGY = 'Sorry, I cannot answer just now. Please try again later.';
const APOLOGY_WITH_HANDOVER = 'Sorry, I cannot answer just now. A person will take over.';

/** Leaves time for a second try after a timeout. */
const PATIENCE_IN_TIMEOUTS = 1.5;

const log = createLog('router');
const fallbacks = new Counter('relevo_openai_fallbacks_total', 'Messages that a model gave no answer to', [
  'tenant_id',
  'reason',
]);

/** Lets a language model answer. When it does not, the user gets the fallback. */
@Injectable()
export class ModelAnswerAction implements Action<'openai'> {
  readonly key = 'openai';
  readonly defaultConcurrency = 64;

  constructor(
    private readonly model: Model,
    private readonly transcripts: Transcripts,
    private readonly typing: Typing,
    private readonly reply: AutoReplyAction,
  ) {}

  async run(options: OpenaiAction, context: ActionContext): Promise<ActionResult> {
    const { event, tenant } = context;
    if (!tenant.openai) return UNKNOWN_ACTION;
    const question = questionOf(event);
    if (question === undefined || !adapterFor(event.channel).replyDestination(event)) return { answer: {} };

    const messages = await this.messagesFor(question, options, context);
    const { timeout_ms, give_up_after_ms = timeout_ms * PATIENCE_IN_TIMEOUTS } = options;
    const handleByMs = Math.min(Date.now() + give_up_after_ms, context.handleByMs);
    const asking = this.ask(tenant.openai, options, messages, { ...context, handleByMs });
    const said = await (options.typing === false ? asking : this.typing.during(event, asking));
    return 'answer' in said ? said : this.fallBack(said.setback, options, context);
  }

  private async ask(
    settings: OpenaiSettings,
    options: OpenaiAction,
    messages: ChatMessage[],
    context: ActionContext,
  ): Promise<Said> {
    const request = chatRequestOf(settings, options, context.event, messages);
    const said = await this.model.ask(request, options, context);
    return options.reasoning_effort === undefined && refusesToolsWhileReasoning(said)
      ? this.ask(settings, { ...options, reasoning_effort: 'none' }, messages, context)
      : said;
  }

  private async messagesFor(
    question: string,
    { prompt, history }: OpenaiAction,
    context: ActionContext,
  ): Promise<ChatMessage[]> {
    const [content, earlier] = await Promise.all([
      // The state as it was, whatever the route's `set_state` makes of it.
      fillInTurn([prompt], context, undefined, (variables) => systemPromptOf(prompt, variables)),
      history.messages > 0 ? this.transcripts.before(context, history.messages) : [],
    ]);
    return [{ role: 'system', content }, ...dialogueOf(earlier, question, history)];
  }

  private async fallBack(
    { reason, detail }: Cause,
    { fallback = {} }: OpenaiAction,
    context: ActionContext,
  ): Promise<ActionResult> {
    const { event, tenant, span } = context;
    const { tenant_id, trace_id } = event;
    fallbacks.inc({ tenant_id, reason });
    span.describe({ fallback: reason });
    log.warn('the model gave no answer', {
      tenant_id,
      trace_id,
      reason,
      detail: redact(detail, [tenant.openai?.api_key]),
    });

    const { message, handover, text = handover ? APOLOGY_WITH_HANDOVER : APOLOGY } = fallback;
    const result = await this.reply.run(message === undefined ? { text } : { message }, context);
    if (!handover || !('answer' in result)) return result;
    return { answer: { ...result.answer, handover: { reason: `The model gave no answer (${reason}).` } } };
  }
}
