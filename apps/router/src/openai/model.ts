import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { messageOf } from '#concurrency';
import type { OpenaiAction } from '#contracts';
import { backoffMs, Breakers, type Setback } from '#lanes';
import { Counter, createLog } from '#telemetry';
import type { ActionContext } from '../actions/action.js';
import { readInTurn } from '../actions/answer-time.js';
import { OutsideCalls } from '../actions/http/outside-calls.js';
import { timeLeftMs } from '../actions/time-left.js';
import { type ChatRequest, estimateTokens } from './chat-request.js';
import { readCompletion, type Said } from './read-completion.js';
import { TokenBudgets } from './token-budgets.js';

const OVER_BUDGET: Record<'spent' | 'busy', Setback> = {
  spent: { kind: 'permanent', reason: 'token_budget_spent', detail: 'the token budget is used up' },
  busy: {
    kind: 'transient',
    reason: 'token_budget_held',
    detail: 'other calls hold the rest of the token budget',
  },
};

const log = createLog('router');
const tokensUsed = new Counter('relevo_openai_tokens_total', 'Tokens used by language models', ['tenant_id']);

/**
 * Gets an answer while a user can be expected to wait. It has retries and breakers of its own: those of the lanes keep
 * an event until the other side is back, and this user is better served by the fallback now.
 */
@Injectable()
export class Model {
  private readonly breakers = new Breakers('router');

  constructor(
    private readonly calls: OutsideCalls,
    private readonly budgets: TokenBudgets,
  ) {}

  async ask(request: ChatRequest, options: OpenaiAction, context: ActionContext): Promise<Said> {
    const { tenant, event, route, handleByMs } = context;
    const breaker = this.breakers.at(`${tenant.id}/relevo:openai`, tenant.id);
    if (breaker.admit().room === 0) {
      const detail = `the breaker is open, after ${breaker.reason}`;
      return { setback: { kind: 'outage', reason: 'openai_breaker_open', detail } };
    }
    breaker.noteStart();

    for (let attempt = 1; ; attempt += 1) {
      const timeoutMs = timeLeftMs(context, options.timeout_ms);
      const said = await this.call(request, timeoutMs, options, context);
      const wasCalled = 'answer' in said || !Object.values(OVER_BUDGET).includes(said.setback);
      if ('answer' in said || said.setback.kind === 'permanent') {
        if (wasCalled) breaker.noteAlive();
        return said;
      }
      const delayMs = Math.max(said.setback.retryAfterMs ?? 0, backoffMs(route.retry, attempt));
      if (breaker.isOpen || attempt >= route.retry.attempts || Date.now() + delayMs >= handleByMs) {
        if (wasCalled) breaker.noteFailure(event.conversation_id, said.setback.reason);
        return said;
      }
      await sleep(delayMs);
    }
  }

  private async call(
    request: ChatRequest,
    timeoutMs: number,
    { max_output_tokens, handover: mayHandOver = false }: OpenaiAction,
    context: ActionContext,
  ): Promise<Said> {
    const { tenant } = context;
    const promptTokens = estimateTokens(request.body);
    const heldTokens = promptTokens + max_output_tokens;
    const hold = await this.budgets.hold(tenant, heldTokens, timeoutMs);
    if (hold !== 'held') return { setback: OVER_BUDGET[hold] };

    const result = await this.calls.send('openai', { method: 'POST', ...request, timeoutMs }, context);
    const { tokens, ...said } = await readInTurn(tenant, result, () =>
      readCompletion(result, { promptTokens, mayHandOver }, Date.now()),
    );
    tokensUsed.inc({ tenant_id: tenant.id }, tokens);
    // An answer that was paid for is not thrown away.
    await this.budgets.settle(tenant, heldTokens, tokens).catch((error: unknown) => {
      log.warn('used tokens could not be recorded', {
        tenant_id: tenant.id,
        tokens,
        cause: messageOf(error),
      });
    });
    return said;
  }
}
