import { Injectable } from '@nestjs/common';
import type { GraphPage, Inquiry, Said } from '#channels';
import { type Bot, MIB } from '#contracts';
import { PlatformClient } from '#egress';

/** A page of templates with their examples is larger than any answer to a send. */
const ANSWER_BYTES_MAX = 8 * MIB;
/** Meta allows an account 6,000 templates, and may cut a page short. */
const PAGES_MAX = 120;

export type Ask = <Value>(inquiry: Inquiry<Value>) => Promise<Said<Value>>;

/** Puts inquiries to the platforms. */
@Injectable()
export class Inquirer {
  constructor(private readonly platforms: PlatformClient) {}

  rootOf(bot: Bot): string {
    return this.platforms.rootOf(bot);
  }

  /** Asks as this bot until `signal` aborts. */
  as(bot: Bot, signal: AbortSignal): Ask {
    return async (inquiry) => {
      const result = await this.platforms.call(bot, inquiry.request, {
        signal,
        answerBytesMax: ANSWER_BYTES_MAX,
      });
      if (result.kind === 'answered') return inquiry.read(result);
      return { ok: false, kind: 'unavailable', detail: signal.aborted ? 'no answer in time' : result.detail };
    };
  }
}

/** All of a list or none of it, since what a part lacks would be taken for deleted. */
export async function allPages<Item, Failure extends { ok: false }>(
  pageAfter: (cursor?: string) => Promise<{ ok: true; value: GraphPage<Item> } | Failure>,
): Promise<Said<Item[]> | Failure> {
  const items: Item[] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  while (cursors.size < PAGES_MAX) {
    const page = await pageAfter(cursor);
    if (!page.ok) return page;
    for (const item of page.value.items) items.push(item);
    cursor = page.value.after;
    if (cursor === undefined) return { ok: true, value: items };
    if (cursors.has(cursor)) break;
    cursors.add(cursor);
  }
  return { ok: false, kind: 'refused', detail: 'the pages of the list do not end' };
}
