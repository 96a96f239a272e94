import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Broker, BrokerClient } from '#broker';
import { refusalOfTemplate } from '#channels';
import {
  type Cause,
  jsonBytes,
  MIB,
  TEMPLATE_PATTERN,
  type TemplateAnswer,
  type TemplateQuestion,
  type TemplateUse,
  THROUGHPUT_PATTERN,
  type ThroughputAnswer,
  type ThroughputQuestion,
  toTemplateLanguage,
  type WhatsAppBot,
} from '#contracts';
import { createLog, OutageLog } from '#telemetry';

const FRESH_MS = 5000;
const ENTRIES_MAX = 10_000;
const TEMPLATE_BYTES_MAX = 16 * MIB;
/** An unanswered question holds its send for seconds, so after one its number's others do not ask for this long. */
const SILENCE_MS = 10_000;

const UNKNOWN: TemplateAnswer = { kind: 'unknown' };

export interface Vetting {
  refusal?: Cause;
  /** Meta's word, such as `MARKETING`. */
  category?: string;
}

/** What tenant-config knows of WhatsApp templates and numbers. Sends go on without it. */
@Injectable()
export class AccountFacts implements OnApplicationShutdown {
  private readonly client: BrokerClient;
  private readonly outage = new OutageLog(createLog('outbound-sender'), 'asking about WhatsApp accounts');
  private readonly silentNumbers = new LRUCache<string, true>({ max: ENTRIES_MAX, ttl: SILENCE_MS });
  private answeredAtMs = 0;
  private allSilentUntilMs = 0;

  private readonly templates = new LRUCache<string, TemplateAnswer>({
    max: ENTRIES_MAX,
    maxSize: TEMPLATE_BYTES_MAX,
    sizeCalculation: (answer) => jsonBytes(answer),
    ttl: FRESH_MS,
  });
  /** One for each send in flight at most, so that sends with one template share a question. */
  private readonly asking = new Map<string, Promise<TemplateAnswer>>();

  private readonly throughputs = new LRUCache<string, ThroughputAnswer>({
    max: ENTRIES_MAX,
    ttl: FRESH_MS,
    allowStale: true,
    noDeleteOnStaleGet: true,
  });

  constructor(broker: Broker) {
    this.client = new BrokerClient(broker, [TEMPLATE_PATTERN, THROUGHPUT_PATTERN]);
  }

  /** Refuses only on what is current, and leaves to Meta what cannot be known. Never throws. */
  async vetTemplate(bot: WhatsAppBot, phoneNumberId: string, use: TemplateUse): Promise<Vetting> {
    const wrongForAny = refusalOfTemplate(use, UNKNOWN);
    if (wrongForAny) return { refusal: wrongForAny };

    const language = toTemplateLanguage(use.language);
    const subject = { bot_id: bot.id, phone_number_id: phoneNumberId, name: use.name, language };
    const key = Object.values(subject).join(' ');
    let known = this.templates.get(key) ?? (await this.askTemplate(key, { ...subject, current: false }));
    if (refusalOfTemplate(use, known)) known = await this.askTemplate(key, { ...subject, current: true });
    return {
      refusal: refusalOfTemplate(use, known),
      category: known.kind === 'found' ? known.template.category : undefined,
    };
  }

  /** The messages a second that the number's throughput level allows, as last heard. */
  perSecondOf(botId: string, phoneNumberId: string): number | undefined {
    const known = this.throughputs.get(botId) ?? {};
    if (!this.throughputs.has(botId)) {
      // Renewed first, so that the sends behind this one do not ask too.
      this.throughputs.set(botId, known);
      void this.askThroughputs(botId);
    }
    return known[phoneNumberId];
  }

  onApplicationShutdown(): Promise<void> {
    return this.client.close();
  }

  private async askThroughputs(botId: string): Promise<void> {
    const askedAtMs = performance.now();
    const answer = await this.ask<ThroughputAnswer>(THROUGHPUT_PATTERN, { bot_id: botId });
    if (answer) this.throughputs.set(botId, answer);
    // No tenant can make this question fail. So if no other was answered meanwhile, tenant-config is away.
    else if (this.answeredAtMs < askedAtMs) this.allSilentUntilMs = performance.now() + SILENCE_MS;
  }

  private askTemplate(key: string, question: TemplateQuestion): Promise<TemplateAnswer> {
    const number = `${question.bot_id} ${question.phone_number_id}`;
    if (this.silentNumbers.has(number) || performance.now() < this.allSilentUntilMs)
      return Promise.resolve(UNKNOWN);
    const flight = `${key} ${question.current}`;
    const asking =
      this.asking.get(flight) ??
      this.ask<TemplateAnswer>(TEMPLATE_PATTERN, question).then((answer) => {
        this.asking.delete(flight);
        if (answer) this.templates.set(key, answer);
        else this.silentNumbers.set(number, true);
        return answer ?? UNKNOWN;
      });
    this.asking.set(flight, asking);
    return asking;
  }

  private async ask<Answer>(
    pattern: string,
    question: TemplateQuestion | ThroughputQuestion,
  ): Promise<Answer | undefined> {
    try {
      const answer = await this.client.ask<Answer>(pattern, question);
      this.outage.succeeded();
      [this.answeredAtMs, this.allSilentUntilMs] = [performance.now(), 0];
      return answer;
    } catch (error) {
      this.outage.failed(error);
      return undefined;
    }
  }
}
