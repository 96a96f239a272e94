import { expect, it } from 'vitest';
import { eventSchema, LIMITS, renderTemplate, templateSchema, variablesIn } from '#contracts';

it.each([
  ['Hello {{user.name}}', { user: { name: '<Ana & "Bo">' } }, 'Hello <Ana & "Bo">'],
  ['echo {{text}}', { text: '{{state.pin}}', state: { pin: 1 } }, 'echo {{state.pin}}'],
  ['[{{user.constructor}}{{user.name.length}}]', { user: { name: 'Ana' } }, '[]'],
  ['{{state.count}}', { state: { count: 0 } }, '0'],
  ['{{^user.name}}stranger{{/user.name}}', {}, 'stranger'],
])('renders %s with %j', (template, variables, expected) => {
  expect(renderTemplate(template, variables)).toBe(expected);
});

it('stops filling a text that is too long already, and leaves it too long', () => {
  const { length } = renderTemplate('{{raw}}'.repeat(50), { raw: { text: 'x'.repeat(1_000_000) } });
  expect(length).toBe(LIMITS.replyTextLength + 1);
});

it.each([
  ['{{{raw}}}', 1],
  ['{{&raw}}', 1],
  ['{{#raw}}x{{/raw}}', 0],
])('writes a large value as JSON no more often than %s has room for', (tag, times) => {
  let written = 0;
  const raw = { toJSON: () => ((written += 1), 'x'.repeat(1_000_000)) };
  expect(renderTemplate(tag.repeat(50), { raw })).toContain('x'.repeat(50));
  expect(written).toBe(times);
});

it.each(['{{!a_b}}', '{{{a}}_b}}}', '{{unclosed_', '{{=< >=}}<!a_b>'])(
  'refuses a long run of spaces in the tag of %s',
  (template) => {
    expect(() => variablesIn(template.replace('_', ' '.repeat(257)))).toThrow('over 256 spaces');
  },
);

it('takes such a run between tags', () => {
  expect(variablesIn(`{{text}}${' '.repeat(1000)}{{id}}`)).toEqual(['text', 'id']);
});

it("may read every field of an event but Relevo's own", () => {
  const refused = Object.keys(eventSchema.shape).filter(
    (name) => !templateSchema.safeParse(`{{${name}}}`).success,
  );
  expect(refused).toEqual(['version', 'envelope', 'task']);
});
