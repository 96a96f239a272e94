import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder for the tests of a file, removed after the last of them. */
export function useScratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'relevo-scratch-'));
  afterAll(() => rmSync(path, { recursive: true, force: true }));
  return {
    path,
    /** Returns the file's path. */
    write(name: string, content: string | Buffer) {
      writeFileSync(join(path, name), content);
      return join(path, name);
    },
  };
}
