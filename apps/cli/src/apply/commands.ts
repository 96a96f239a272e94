import { type Command, InvalidArgumentError } from 'commander';
import { once, wholeNumber } from '../option-parsers.js';
import type { ApplyFlags } from './apply.js';
import type { ExportFlags } from './export.js';
import type { RollbackFlags, VersionsFlags } from './versions.js';

const DRY_RUN = 'change nothing, and show the difference field by field';
const IF_VERSION = 'change nothing unless this version is the one in force';

function versionNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be the number of a version.');
  return Number(text);
}

export function addConfigCommands(program: Command): void {
  program
    .command('apply')
    .description('create or update the tenants and bots in a YAML or JSON file')
    .requiredOption('-f, --file <file>', 'the configuration; - is standard input', once)
    .option('--prune', 'also remove whatever the file leaves out, down to guilds, numbers and named secrets')
    .option('--dry-run', DRY_RUN)
    .option('--if-version <version>', IF_VERSION, versionNumber)
    .action(async (flags: ApplyFlags) => (await import('./apply.js')).apply(flags));

  program
    .command('export')
    .description('print the configuration as YAML that applies back, with no secret in it')
    .option('--tenant <id>', 'only this tenant and the bots that it owns', once)
    .option('--at <version>', 'an earlier version', versionNumber)
    .action(async (flags: ExportFlags) => (await import('./export.js')).exportConfiguration(flags));

  const config = program.command('config').description("the configuration's versions, and its JSON Schema");
  config
    .command('versions')
    .description('list who changed what and when, or show one version field by field')
    .argument('[version]', 'the one to show', versionNumber)
    .option('--limit <count>', 'how many to list', wholeNumber, 20)
    .option('--json', 'print JSON')
    .action(async (version: number | undefined, flags: VersionsFlags) => {
      const { listVersions, showVersion } = await import('./versions.js');
      await (version === undefined ? listVersions(flags) : showVersion(version, flags));
    });
  config
    .command('rollback')
    .description('make a new version that is like an earlier one')
    .argument('<version>', 'the one to go back to', versionNumber)
    .option('--dry-run', DRY_RUN)
    .option('--if-version <version>', IF_VERSION, versionNumber)
    .option('--restore-secrets', "bring back that version's secrets too, instead of keeping today's")
    .action(async (version: number, flags: RollbackFlags) =>
      (await import('./versions.js')).rollBack(version, flags),
    );
  config
    .command('schema')
    .description('print the JSON Schema of a configuration file')
    .action(async () => (await import('./export.js')).printSchema());
}
