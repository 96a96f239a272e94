import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with these files in it, removed after the test. */
export function scratchDirectory(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'relevo-cli-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export function scratchFile(content) {
  return join(scratchDirectory({ 'relevo.yaml': content }), 'relevo.yaml');
}
