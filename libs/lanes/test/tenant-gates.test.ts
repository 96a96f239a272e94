import { expect, it } from 'vitest';
import { TenantGates } from '../src/tenant-gates.js';

it("holds a tenant that has shipped a great deal, but not its urgent jobs or anyone else's", () => {
  const gates = new TenantGates({ isUrgent: (gate) => gate === 'checkout' });
  gates.pace.note('acme', 10_000_000);
  gates.pace.note('globex', 5);
  const lines = [
    ['acme', 'handler'],
    ['acme', 'checkout'],
    ['globex', 'handler'],
  ].map(([tenantId, gate]) => ({ tenantId, gate }));
  expect(lines.map((line) => gates.opensAtMs(line) > performance.now())).toEqual([true, false, false]);
  expect(lines.map((line) => gates.mayBid(line))).toEqual([false, true, true]);
});
