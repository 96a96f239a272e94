import type { Environment } from '../processes/run.js';
import { installWithApt } from './apt.js';
import { findWithConda } from './conda.js';
import { findWithDocker } from './docker.js';
import { installWithHomebrew } from './homebrew.js';
import { findInstalled } from './installed.js';
import {
  describeNeed,
  URL_VARIABLES,
  type Need,
  type Program,
  type Search,
  type ServerName,
  type Source,
} from './program.js';

const SOURCES = new Map<string, Source>([
  ['installed', findInstalled],
  ['conda', findWithConda],
  ['docker', findWithDocker],
  ['apt', installWithApt],
  ['homebrew', installWithHomebrew],
]);

/** A program for every need, each from the first source that has one. */
export async function findPrograms(
  needs: Need[],
  options: Omit<Search, 'note'>,
): Promise<Map<ServerName, Program>> {
  const notes = new Set<string>();
  const search: Search = { ...options, note: (reason) => notes.add(reason) };
  const programs = new Map<ServerName, Program>();
  const unmet = (): Need[] => needs.filter(({ server }) => !programs.has(server));

  for (const source of chosenSources(search.env)) {
    if (unmet().length === 0) break;
    const found = await source(unmet(), search);
    search.signal?.throwIfAborted();
    for (const { server } of unmet()) {
      const program = found[server];
      if (program) programs.set(server, program);
    }
  }
  if (unmet().length > 0) throw nothingServes(unmet(), [...notes]);
  return programs;
}

function chosenSources(env: Environment): Source[] {
  const names = env.RELEVO_INFRA_SOURCES?.toLowerCase().match(/[^\s,]+/g) ?? [...SOURCES.keys()];
  return names.map((name) => {
    const source = SOURCES.get(name);
    if (source) return source;
    throw new Error(`RELEVO_INFRA_SOURCES names "${name}". Choose from: ${[...SOURCES.keys()].join(', ')}.`);
  });
}

function nothingServes(needs: Need[], notes: string[]): Error {
  const variables = needs.map(({ server }) => URL_VARIABLES[server]);
  return new Error(
    [
      `Relevo needs ${needs.map(describeNeed).join(', ')} and found none${notes.length > 0 ? ` (${notes.join('; ')})` : ''}.`,
      'Install micromamba or Docker and Relevo fetches the rest, or install the servers with apt-get or Homebrew.',
      `To use servers that already run, set ${variables.join(', ')}.`,
    ].join('\n'),
  );
}
