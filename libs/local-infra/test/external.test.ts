import { expect, it, onTestFinished, vi } from 'vitest';
import { checkExternalServer } from '../src/servers/external.js';
import { PROBES } from '../src/servers/probes.js';
import { temporaryDirectory } from './support/sandbox.js';

it("looks for Postgres in the folder that a socket's URL names", async () => {
  const folder = temporaryDirectory();
  const url = `postgres://user:pw@/db?host=${encodeURIComponent(folder)}`;
  await expect(checkExternalServer('postgres', url)).rejects.toThrow(
    `at ${folder} that cannot be used: connect ENOENT ${folder}/`,
  );
});

it.each([
  ['rabbitmq', 'amqp://user:pw@/vhost', 'AMQP_URL'],
  ['redis', 'redis://user:pw@/0', 'REDIS_URL'],
] as const)('refuses a URL for %s that has a user and no host', async (server, url, variable) => {
  // Should the URL get through, its client must not try a default address.
  const probe = vi.spyOn(PROBES, server).mockResolvedValue();
  onTestFinished(() => probe.mockRestore());
  await expect(checkExternalServer(server, url)).rejects.toThrow(`${variable} is not a URL`);
});
