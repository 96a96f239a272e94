import type { ApiAnswer, ApiOutcome } from '../http/exchange.js';
import { Faults } from './faults.js';
import type { Runtime } from './runtime.js';
import { SendRecord } from './send-record.js';

/** How one platform words the faults that can be injected. */
export interface FaultWording {
  throttle(waitMs: number, global: boolean): ApiAnswer;
  serverError(status: number): ApiAnswer;
  /** Finds the code and description in an error body of this platform. */
  explain(body: unknown): { code?: number; description?: string; throttled?: boolean };
}

export interface Send {
  chat: string;
  text: string;
  arrivedAtMs: number;
}

/** The way of every well-formed send: past the injected faults, then to the platform's own judgement. */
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

  /** `judge` applies the limits, and records the message if they let it through. */
  pass({ chat, text, arrivedAtMs }: Send, judge: () => ApiAnswer): ApiOutcome {
    const noted = (answer: ApiAnswer): ApiAnswer => this.record.note(answer, arrivedAtMs, chat);
    const fault = this.faults.take(chat, text, arrivedAtMs);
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
