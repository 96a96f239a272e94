import fc from 'fast-check';
import { expect, it } from 'vitest';
import { advance, SENT, standingOfWhole, STATUS_ORDER } from '../src/deliveries/standing.js';

const reportOf = (status) => ({
  status,
  rejection: status === 'failed' ? { reason: 'no', detail: 'No' } : undefined,
});
const partAfter = (statuses: string[]) => statuses.map(reportOf).reduce(advance, SENT);

it.each([
  [[['delivered', 'sent']], { status: 'delivered' }],
  [[['read', 'delivered']], { status: 'read' }],
  [[['failed', 'sent']], { status: 'failed', reason: 'no' }],
  [[['failed', 'delivered']], { status: 'delivered', reason: 'no' }],
  [[['read'], ['delivered']], { status: 'delivered' }],
  [[['read'], []], { status: 'sent' }],
  [[[], ['failed']], { status: 'failed', reason: 'no' }],
])('makes %j into %j', (parts, standing) => {
  expect(standingOfWhole(parts.map(partAfter))).toMatchObject(standing);
});

it("never takes a message's status back, whatever is reported of its parts", () => {
  const reports = fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...STATUS_ORDER, undefined)));
  const property = fc.property(reports, (sequence) => {
    const parts = [SENT, SENT, SENT];
    const ranks = sequence.map(([part, status]) => {
      parts[part] = advance(parts[part], reportOf(status));
      return STATUS_ORDER.indexOf(standingOfWhole(parts).status);
    });
    expect(ranks).toEqual(ranks.toSorted((a, b) => a - b));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
