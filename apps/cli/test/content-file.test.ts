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

it('keeps "true" as text where text is expected', () => {
  const file = `
message:
  text: true
  mentions: false
  buttons: [[{ label: Yes, value: true }]]
metadata: { paid: true }`;
  expect(parseContent(Buffer.from(file))).toEqual({
    message: { text: 'true', mentions: false, buttons: [[{ label: 'Yes', value: 'true' }]] },
    metadata: { paid: true },
  });
});

it.each(['!help lists the commands', '!!wow what a sale', '! look at this'])(
  'refuses the unquoted text "%s", whose start YAML would drop',
  (text) => {
    expect(() => parseContent(Buffer.from(`message:\n  text: ${text}\n`))).toThrow(/line 2: .*in quotes/);
  },
);
