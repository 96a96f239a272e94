import { gzipSync } from 'node:zlib';
import { BROADCAST_LIMITS } from '#contracts';
import type { Api } from '#sdk';
import { connect } from '../api/connect.js';
import type { JsonFlags } from '../command.js';
import { UsageError } from '../failure.js';
import { confirm, willAsk, type YesFlags } from '../input/confirm.js';
import { INPUT_BYTES_MAX, INPUT_LIMIT, readFileAs } from '../input/read-input.js';
import { note, printResult } from '../output/print.js';
import { withProgress } from '../output/progress.js';
import { countOf, printable } from '../terminal.js';
import { parseTime } from '../times.js';
import { parseContent } from './content-file.js';
import { formatPreview } from './format.js';

export interface SendFlags extends JsonFlags, YesFlags {
  bot: string;
  tenant?: string;
  account?: string;
  topic?: string;
  to?: string;
  csv?: string;
  text?: string;
  markdown?: boolean;
  message?: string;
  file?: string;
  at?: string;
  name?: string;
  idempotencyKey?: string;
  dryRun?: boolean;
}

function requireOne(flags: SendFlags, ...names: (keyof SendFlags)[]): void {
  if (names.filter((name) => flags[name] !== undefined).length !== 1)
    throw new UsageError(`give exactly one of ${names.map((name) => `--${name}`).join(', ')}`);
}

/** The file goes as it was saved, for the API to read. */
function pack(bytes: Buffer): string {
  if (bytes.length === 0) throw new Error('is empty');
  const packed = gzipSync(bytes).toString('base64');
  if (packed.length > INPUT_BYTES_MAX)
    throw new Error(
      `is over ${INPUT_LIMIT} even when packed; leave out columns that the message does not use`,
    );
  return packed;
}

async function contentOf({ text, markdown, message, file }: SendFlags): Promise<object> {
  if (markdown && text === undefined) throw new UsageError('--markdown goes with --text');
  if (file !== undefined) return readFileAs(file, INPUT_BYTES_MAX, parseContent);
  return text === undefined
    ? { message_name: message }
    : { message: { text, format: markdown && 'markdown' } };
}

async function bodyOf(flags: SendFlags): Promise<Api.BroadcastsCreateBody> {
  const { bot, tenant, account, topic, to, csv, at, name, idempotencyKey: key } = flags;
  requireOne(flags, 'topic', 'to', 'csv');
  requireOne(flags, 'text', 'message', 'file');
  if (/[^ -~]/.test(key ?? ''))
    throw new UsageError('--idempotency-key takes only ASCII letters, digits and signs');
  if (key !== undefined && /^\d+[smhd]$/.test(at ?? ''))
    throw new UsageError(
      'with --idempotency-key, give --at as a date or a time, so that a repeat asks for the same',
    );
  const given = {
    tenant_id: tenant,
    bot_id: bot,
    account_id: account,
    name,
    topic,
    chat_ids: to?.split(',').flatMap((chat) => chat.trim() || []),
    csv_base64: csv === undefined ? undefined : await readFileAs(csv, BROADCAST_LIMITS.csvBytes, pack),
    send_at: at === undefined ? undefined : parseTime('--at', at, Date.now(), 'ahead'),
  };
  // The API checks it, and names what is wrong.
  const body: object = {
    ...(await contentOf(flags)),
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
  return body as Api.BroadcastsCreateBody;
}

/** Standard output gets the id alone, so that a script can take it. */
export async function send(flags: SendFlags): Promise<void> {
  const { bot, dryRun, idempotencyKey, json } = flags;
  const body = await bodyOf(flags);
  const { broadcasts } = await connect();
  if (dryRun || willAsk(flags)) {
    const preview = await withProgress('Counting the recipients', () => broadcasts.preview(body));
    if (dryRun) return printResult(flags, preview, formatPreview);
    await confirm(flags, `Send it to ${countOf(preview.total, 'recipient')} through ${bot}?`);
  }
  const made = await withProgress('Handing it over', () => broadcasts.create(body, { idempotencyKey }));
  if (!json) note(`Accepted. "relevo broadcasts watch ${made.id}" follows it.`);
  printResult(flags, made, ({ id }) => printable(id));
}
