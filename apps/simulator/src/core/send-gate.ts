import type { ApiAnswer, ApiOutcome } from '../http/exchange.js';
import { Faults, type Target } from './faults.js';
import type { Runtime } from './runtime.js';
import { SendRecord } from './send-record.js';
import type { Action } from './types.js';

/** How one platform words the faults that can be injected. */
export interface FaultWording {
  throttle(waitMs: number, global: boolean): ApiAnswer;
  serverError(status: number): ApiAnswer;
  /** Finds the code and description in an error body of this platform. */
  explain(body: unknown): { code?: number; description?: string; throttled?: boolean };
}

/** The way of every request: past the injected faults, then to the platform's own judgement. */
export class SendGate {
  tokenRevoked = false;
  readonly record: SendRecord;
  readonly faults: Faults;
  readonly #wording: FaultWording;

  constructor(runtime: Runtime, wording: FaultWording) {
    this.record = new SendRecord(runtime.recordMax);
    this.faults = new Faults(() => runtime.random());
    this.#wording = wording;
  }

  /** Records the action unless `judge` refuses it. */
  act(action: Omit<Action, 'sequence'>, judge: () => ApiAnswer): ApiOutcome {
    return this.pass({ ...action, action: action.name }, () => {
      const answer = judge();
      if (!answer.refusal) this.record.addAction(action);
      return answer;
    });
  }

  /** `judge` applies the limits, and records the message if they let it through. */
  pass(target: Target, judge: () => ApiAnswer): ApiOutcome {
    const noted = (answer: ApiAnswer): ApiAnswer => this.record.note(answer, target.arrivedAtMs, target.chat);
    const fault = this.faults.take(target);
    if (!fault) return noted(judge());

    switch (fault.kind) {
      case 'throttle':
        return noted(this.#wording.throttle(fault.retryAfterSeconds * 1000, fault.global ?? false));
      case 'server_error':
        return noted(this.#wording.serverError(fault.status ?? 500));
      case 'refusal': {
        const { status, body } = fault;
        const { code = status, description = '', throttled = status === 429 } = this.#wording.explain(body);
        return noted({ status, body, refusal: { code, description, throttled } });
      }
      case 'drop':
        return 'drop';
      case 'answer_lost':
        noted(judge());
        return 'drop';
      case 'hang':
        if (fault.recorded) noted(judge());
        return 'hang';
    }
  }
}
