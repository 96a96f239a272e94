import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { listProcesses } from '../../src/processes/process-table.js';

/** Mode 700 and with a space in its name: the awkward case is the default one. */
export function createDirectory() {
  return realpathSync(mkdtempSync(join(tmpdir(), 'relevo infra-')));
}

export function temporaryDirectory() {
  const directory = createDirectory();
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** A shell script that appends its name and arguments to `calls` in the same folder, then runs `body`. */
export function fakeProgram(path, body = '') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\necho "\${0##*/} $*" >> "\${0%/*}/calls"\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

export function callsIn(directory) {
  return readFileSync(join(directory, 'calls'), { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
}

export function descendantsOf(pid) {
  const table = listProcesses();
  const below = (parent) =>
    table.filter(({ parentPid }) => parentPid === parent).flatMap((child) => [child, ...below(child.pid)]);
  return below(pid).filter(({ name }) => name !== 'ps');
}

export async function occupyPort(port) {
  const server = createServer((socket) => socket.destroy());
  await new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
}
