import { expect, it } from 'vitest';
import { parseContent } from '../src/broadcasts/content-file.js';

it("keeps a broadcast's unquoted values as typed where they are text, and numbers elsewhere", () => {
  const file = `
message:
  template:
    name: receipt
    language: es
    parameters: [004512, 10.00, +34600111222]
metadata: { total: 10.50, role: 1200000000000000001 }`;
  expect(parseContent(Buffer.from(file))).toMatchObject({
    message: { template: { parameters: ['004512', '10.00', '+34600111222'] } },
    metadata: { total: 10.5, role: '1200000000000000001' },
  });
});

it('names the line of a mistake', () => {
  expect(() => parseContent(Buffer.from('message:\n  text: "hi\n'))).toThrow(/line \d/);
});
