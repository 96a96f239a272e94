/** One user of one bot, with everything that they are stored under. */
export interface Person {
  tenant_id: string;
  bot_id: string;
  /** User ids and phone numbers. */
  ids: string[];
  /** The ids of their private chats. */
  chats: string[];
  /** The sender's keys for those chats. */
  chat_lanes: string[];
  /** The conversations that are theirs alone. */
  conversations: string[];
  /** The router's keys for their aliases. */
  aliases: string[];
}

/** Asks the router to fill in a `Person`. The answer holds all that the question did. */
export const IDENTIFY_PATTERN = 'privacy.identify';

export function privacyPatternOf(service: string): string {
  return `privacy.${service}`;
}

/** How many rows one step looks at, at most. */
export const STEP_ROWS_MAX = 5000;

/** Where a walk through a service's tables stands. */
export interface Cursor {
  table: string;
  /** The primary key of the last row seen. */
  after?: string[];
}

/** One bounded step of an export or an erasure. Without `person`, it is of the whole tenant. */
export interface Step {
  task: 'export' | 'erase';
  tenant_id: string;
  person?: Person;
  cursor?: Cursor;
  rows: number;
}

export interface StepAnswer {
  records: { table: string; data: unknown }[];
  erased: number;
  /** Rows that are on their way to the broker, and will have to be erased where they arrive. */
  in_passage: number;
  /** Absent after the last step. */
  cursor?: Cursor;
}
