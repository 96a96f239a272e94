import { ApiClient } from '../api/api-client.js';
import { printable, printableJson } from '../terminal.js';
import { DeadLettersApi, parseId } from './dead-letters-api.js';
import { type FilterFlags, toFilter } from './filter.js';
import { formatGroups, formatLetter, formatLetters } from './format.js';

export interface InspectFlags extends FilterFlags {
  json?: boolean;
}

export interface ListFlags extends InspectFlags {
  limit: number;
  cursor?: string;
}

async function connect(): Promise<DeadLettersApi> {
  return new DeadLettersApi(await ApiClient.fromEnvironment());
}

export async function list(flags: ListFlags): Promise<void> {
  const filter = toFilter(flags);
  const page = await (await connect()).list(filter, flags.limit, flags.cursor);
  console.log(flags.json ? printableJson(page) : formatLetters(page.data));
  if (page.next_cursor !== null && !flags.json) {
    console.error(`There are more: raise --limit, or go on with --cursor=${printable(page.next_cursor)}`);
  }
}

export async function show(typedId: string, { json }: InspectFlags): Promise<void> {
  const id = parseId(typedId);
  const letter = await (await connect()).get(id);
  console.log(json ? printableJson(letter) : formatLetter(letter));
}

export async function groups(flags: InspectFlags): Promise<void> {
  const filter = toFilter(flags);
  const found = await (await connect()).groups(filter);
  console.log(flags.json ? printableJson(found) : formatGroups(found));
}
