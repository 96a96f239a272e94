import { stat, writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '#concurrency';
import type { ExportLine } from '#contracts';
import { connect } from '../api/connect.js';
import type { JsonFlags } from '../command.js';
import { parseName } from '../input/ids.js';
import { outputClosed } from '../output/closed-pipe.js';
import { writeNewFile } from '../output/new-file.js';
import { note } from '../output/print.js';
import { type Progress, withProgress } from '../output/progress.js';
import { countOf, printable, printableJson } from '../terminal.js';
import { type SubjectFlags, userOf } from './subject.js';

export interface ExportFlags extends SubjectFlags, JsonFlags {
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
async function* checked({ body }: Response, progress: Progress): AsyncGenerator<string> {
  let count = 0;
  let [last, rest] = ['', ''];
  let cause = 'the answer broke off';
  try {
    // Not readline, which also ends a line at separators that JSON leaves in users' text.
    const decoder = new TextDecoder();
    for await (const chunk of body as AsyncIterable<Uint8Array>) {
      const [first = '', ...lines] = decoder.decode(chunk, { stream: true }).split('\n');
      lines.unshift(rest + first);
      rest = lines.pop() ?? '';
      last = lines.at(-1) ?? last;
      count += lines.length;
      progress.update(`${countOf(count, 'line')} so far`);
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

async function print(lines: AsyncIterable<string>): Promise<void> {
  try {
    await pipeline(lines, process.stdout, { end: false });
  } catch (error) {
    if (!outputClosed.aborted) throw error;
  }
}

export async function exportData(flags: ExportFlags): Promise<void> {
  const { output, json } = flags;
  const tenant = parseName('tenant', flags.tenant);
  const user = userOf(flags);
  const { privacy } = await connect();
  const copy = (write: (lines: AsyncIterable<string>) => Promise<void>): Promise<void> =>
    withProgress(
      'Exporting',
      async (progress) => {
        const answer = await (user ? privacy.exportUser(tenant, user) : privacy.exportTenant(tenant));
        await write(checked(answer, progress));
      },
      // The lines may reach the same terminal, through a pipe too.
      { hidden: output === undefined },
    );
  if (output === undefined) return copy(print);

  await writeNewFile(output, (file) => copy((lines) => writeFile(file, lines)));
  if (json) console.log(printableJson({ file: output, bytes: (await stat(output)).size }));
  else if (process.stderr.isTTY) note(`Wrote ${output}.`);
}
