// What the sender asks tenant-config about WhatsApp accounts, by request-reply.

export const TEMPLATE_PATTERN = 'accounts.template';
export const THROUGHPUT_PATTERN = 'accounts.throughput';

/** As much of a template as a send is checked against. The words and the components are Meta's own. */
export interface TemplateDefinition {
  status: string;
  /** Why it was rejected or paused. */
  reason: string | null;
  category: string;
  components: unknown[];
}

export interface TemplateQuestion {
  bot_id: string;
  phone_number_id: string;
  name: string;
  language: string;
  /** The answer may refuse a send, so it has to be as Meta has it now. */
  current: boolean;
}

export type TemplateAnswer =
  | { kind: 'found'; template: TemplateDefinition }
  /** `languages` are those in which the tenant does have a template of that name. */
  | { kind: 'missing'; languages: string[] }
  | { kind: 'unknown' };

export interface ThroughputQuestion {
  bot_id: string;
}

/** Messages a second by phone number id, for each number whose level is known. */
export type ThroughputAnswer = Record<string, number>;
