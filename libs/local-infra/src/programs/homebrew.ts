import { messageOf } from '#concurrency';
import { run } from '../processes/run.js';
import { withProgress } from '../waiting.js';
import { askYesOrNo, hasTerminal } from './consent.js';
import { findInstalled } from './installed.js';
import { exactSeries, type Need, type Source } from './program.js';
import { findOnPath } from './search-path.js';

const POSTGRES_MAJOR = '18';
const INSTALL_TIMEOUT_MS = 60 * 60_000;

export const installWithHomebrew: Source = async (needs, search) => {
  const { env, progress, signal } = search;
  const brew = findOnPath('brew', env);
  if (brew === undefined) return {};
  if (process.getuid?.() === 0 || !hasTerminal()) {
    search.note('Homebrew needs an ordinary user and a terminal');
    return {};
  }
  const formulae = needs.map(formulaFor);
  if (!(await askYesOrNo(`Install ${formulae.join(', ')} with Homebrew?`, signal))) return {};
  try {
    await withProgress(progress, `Installing ${formulae.join(', ')} with Homebrew`, () =>
      run(brew, ['install', ...formulae], { env, signal, timeout: INSTALL_TIMEOUT_MS }),
    );
  } catch (error) {
    signal?.throwIfAborted();
    progress(messageOf(error));
    search.note('Homebrew failed');
  }
  return findInstalled(needs, search);
};

function formulaFor(need: Need): string {
  return {
    rabbitmq: 'rabbitmq',
    postgres: `postgresql@${exactSeries(need) ?? POSTGRES_MAJOR}`,
    redis: 'valkey',
  }[need.server];
}
