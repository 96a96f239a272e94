import { closeSync, fstatSync, mkdirSync, openSync, readSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { lastLines } from './run.js';

const ROTATE_AT_BYTES = 10 * 1024 * 1024;
const TAIL_BYTES = 64 * 1024;

/** One run's part of a log. Programs write to the file itself: a pipe would break when the owner dies. */
export class LogFile {
  private readonly startOffset: number;

  constructor(readonly path: string) {
    mkdirSync(dirname(path), { recursive: true });
    const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (bytes > ROTATE_AT_BYTES) renameSync(path, `${path}.old`);
    this.startOffset = bytes > ROTATE_AT_BYTES ? 0 : bytes;
  }

  /** The caller closes the descriptor. */
  open(): number {
    return openSync(this.path, 'a+', 0o600);
  }

  tail(): string {
    try {
      const descriptor = this.open();
      try {
        const buffer = Buffer.alloc(TAIL_BYTES);
        const position = Math.max(this.startOffset, fstatSync(descriptor).size - TAIL_BYTES);
        const bytes = readSync(descriptor, buffer, { position });
        return stripVTControlCharacters(buffer.toString('utf8', 0, bytes));
      } finally {
        closeSync(descriptor);
      }
    } catch {
      // A lost log must not hide the failure that it was meant to explain.
      return '';
    }
  }

  failure(cause: string): Error {
    const end = lastLines(this.tail());
    return new Error(
      end === '' ? `${cause}, and logged nothing.` : `${cause}. The end of ${this.path}:\n${end}`,
    );
  }
}
