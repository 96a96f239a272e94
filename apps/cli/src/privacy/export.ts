import { open, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf, messageOf } from '#concurrency';
import type { ExportLine } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { printable } from '../terminal.js';
import { pathOf, type SubjectFlags, userOf } from './subject.js';

export interface ExportFlags extends SubjectFlags {
  output?: string;
}

function parseLine(text: string): ExportLine | undefined {
  try {
    return JSON.parse(text) as ExportLine;
  } catch {
    return undefined;
  }
}

/** Passes the lines on, and then throws unless the last says that there are no more. */
async function* checked(body: Readable): AsyncGenerator<string> {
  let [last, rest] = ['', ''];
  let cause = 'the answer broke off';
  try {
    // Not readline, which also ends a line at separators that JSON leaves in users' text.
    const decoder = new TextDecoder();
    for await (const chunk of body as AsyncIterable<Buffer>) {
      const [first = '', ...lines] = decoder.decode(chunk, { stream: true }).split('\n');
      lines.unshift(rest + first);
      rest = lines.pop() ?? '';
      last = lines.at(-1) ?? last;
      // The escapes are JSON's own, and keep users' text from acting on a terminal.
      yield lines.map((line) => `${printable(line)}\n`).join('');
    }
  } catch (error) {
    cause = messageOf(error);
  }
  const line = parseLine(last);
  if (line?.type !== 'end')
    throw new Error(`the export is incomplete: ${line?.type === 'error' ? line.detail : cause}`);
}

export async function exportData(flags: ExportFlags): Promise<void> {
  const { tenant, output } = flags;
  const user = userOf(flags);
  const api = await ApiClient.fromEnvironment();
  const lines = async (): Promise<AsyncGenerator<string>> =>
    checked(
      await api.stream(
        user
          ? { method: 'POST', path: pathOf(tenant, 'users/export'), body: user }
          : { method: 'GET', path: pathOf(tenant, 'export') },
      ),
    );
  if (output === undefined) return pipeline(await lines(), process.stdout, { end: false });

  const file = await open(output, 'wx', 0o600).catch((error: unknown) => {
    throw new Error(`cannot write ${output}: ${codeOf(error) === 'EEXIST' ? 'it exists' : messageOf(error)}`);
  });
  try {
    await pipeline(await lines(), file.createWriteStream());
  } catch (error) {
    await file.close();
    await rm(output);
    throw error;
  }
}
