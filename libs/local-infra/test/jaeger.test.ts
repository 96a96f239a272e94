import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startJaeger } from '../src/index.js';
import { callsIn, fakeProgram, temporaryDirectory } from './support/sandbox.js';

/** Stands in for a Jaeger that takes OTLP: it listens at each loopback address in its arguments or its settings. */
const LISTEN = `exec "${process.execPath}" -e '
  const [first, file] = process.argv.slice(1);
  const text = first === "--config" ? fs.readFileSync(file, "utf8") : process.argv.join(" ");
  for (const [, port] of text.matchAll(/127.0.0.1:(\\d+)/g))
    http.createServer((_, response) => response.end()).listen(port, "127.0.0.1");
' -- "$@"`;

const HELP = `[ "$1" = --help ] && echo "--collector.otlp.http.host-port string --admin.http.host-port string" && exit`;

/** A machine whose only programs are these. */
function machineWith(programs: Record<string, string>) {
  const directory = temporaryDirectory();
  const bin = join(directory, 'bin');
  for (const [name, body] of Object.entries(programs)) fakeProgram(join(bin, name), body);
  const start = async () => {
    const jaeger = await startJaeger({ directory, env: { PATH: bin, HOME: directory }, progress: () => {} });
    onTestFinished(() => jaeger.stop());
    return jaeger;
  };
  return { directory, bin, start };
}

it('says how to get a Jaeger when there is none', async () => {
  await expect(machineWith({ docker: 'exit 1' }).start()).rejects.toThrow(
    /found no Jaeger \(no Docker engine answers\).*micromamba or Docker/,
  );
});

it('shows the log of one that cannot start', async () => {
  await expect(machineWith({ jaeger: 'echo bad settings; exit 3' }).start()).rejects.toThrow(
    /Jaeger exited with status 3 while starting.*bad settings/s,
  );
});

it('sends OTLP to a Jaeger 1 that takes it, and passes only the flags that it knows', async () => {
  const { bin, start } = machineWith({ 'jaeger-all-in-one': `${HELP}\n${LISTEN}` });
  const { host } = new URL((await start()).env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
  const call = callsIn(bin).at(-1);
  expect(call).toContain(`--collector.otlp.http.host-port=${host}`);
  expect(call).toContain('--admin.http.host-port=127.0.0.1:');
  expect(call).not.toContain('--processor.');
});

it('gives each of two that start together a port of its own', async () => {
  const both = await Promise.all([1, 2].map(() => machineWith({ jaeger: LISTEN }).start()));
  expect(both[0].url).not.toBe(both[1].url);
});

it('prefers Jaeger 2, and reports its crash', async () => {
  const { directory, start } = machineWith({ jaeger: LISTEN, 'jaeger-all-in-one': 'exit 1' });
  const { crashed } = await start();
  const record = JSON.parse(readFileSync(join(directory, 'run/jaeger.process'), 'utf8'));
  process.kill(record.process.pid, 'SIGKILL');
  expect((await crashed).message).toContain('Jaeger was ended by SIGKILL');
});

it("falls back on Docker's when conda cannot install one, published on loopback and removed at the end", async () => {
  const { bin, start } = machineWith({
    micromamba: 'exit 1',
    docker: `case $1 in info) echo 28.0.0;; run) ${LISTEN};; esac`,
  });
  const jaeger = await start();
  await jaeger.stop();
  expect(callsIn(bin).find((call) => call.startsWith('docker run'))).toContain(
    `--publish ${new URL(jaeger.url).host}:`,
  );
  expect(callsIn(bin).at(-1)).toMatch(/^docker rm .*relevo-jaeger/);
});
