import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The path of a file that Relevo ships, whether this code runs from its source, compiled or bundled. */
export function packageFile(path: string): string {
  return join(createRequire(import.meta.url).resolve('relevo/package.json'), '..', path);
}
