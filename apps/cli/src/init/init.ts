import { writeFile } from 'node:fs/promises';
import { codeOf, messageOf } from '#concurrency';
import { CHANNELS, configApi, nameSchema, oneOf } from '#contracts';
import { findEndpoint, urlOf } from '../api/endpoint.js';
import { UsageError } from '../failure.js';
import { parseFlag } from '../input/flag-values.js';
import { formatTable } from '../output/table.js';
import { printable } from '../terminal.js';
import { CHANNEL_STARTERS } from './channels.js';
import { type Starter, writeStarter } from './starter.js';

export interface InitFlags {
  channel?: string;
  tenant?: string;
  bot?: string;
  force?: boolean;
}

/** As a shell must be given it. */
function shellWord(file: string): string {
  return /^[\w./-]+$/.test(file) ? file : `'${file.replaceAll("'", `'\\''`)}'`;
}

function nextSteps(file: string, { channel, botId }: Starter): string {
  const { variables, lastStep } = CHANNEL_STARTERS[channel];
  return [
    `Wrote ${printable(file)}. With Relevo running ("relevo up" will do):`,
    '',
    '1. Set its variables:',
    formatTable(Object.entries(variables).map(([name, origin]) => [' ', `export ${name}=…`, `# ${origin}`])),
    `2. relevo apply -f ${printable(shellWord(file))}`,
    `3. relevo bots check ${botId}`,
    `4. ${lastStep(botId)} "relevo tail" shows what happens.`,
  ].join('\n');
}

async function save(file: string, text: string, force = false): Promise<void> {
  try {
    await writeFile(file, text, { flag: force ? 'w' : 'wx' });
  } catch (error) {
    const message =
      codeOf(error) === 'EEXIST'
        ? `${file} exists already; name another file, or add --force to replace it`
        : `cannot write ${file}: ${codeOf(error) === 'ENOENT' ? 'its folder does not exist' : messageOf(error)}`;
    throw new Error(message, { cause: error });
  }
}

export async function init(file: string, flags: InitFlags): Promise<void> {
  if (/\.json$/i.test(file))
    throw new UsageError('the starter is YAML, for its comments; end its name with .yaml');
  const channel = parseFlag('--channel', oneOf(CHANNELS), flags.channel ?? 'telegram');
  const tenantId = parseFlag('--tenant', nameSchema, flags.tenant ?? 'my-team');
  const botId = parseFlag('--bot', nameSchema, flags.bot ?? `${tenantId}-${channel}`);
  const starter = { channel, tenantId, botId, schemaUrl: urlOf(await findEndpoint(), configApi.schema.path) };
  const text = writeStarter(starter);
  if (file === '-') return void process.stdout.write(text);
  await save(file, text, flags.force);
  console.log(nextSteps(file, starter));
}
