import { expect, it } from 'vitest';
import { renderTemplate } from '#contracts';

it.each([
  ['Hello {{user.name}}', { user: { name: '<Ana & "Bo">' } }, 'Hello <Ana & "Bo">'],
  ['echo {{text}}', { text: '{{state.pin}}', state: { pin: 1 } }, 'echo {{state.pin}}'],
  ['[{{user.constructor}}{{user.name.length}}]', { user: { name: 'Ana' } }, '[]'],
  ['{{state.count}}', { state: { count: 0 } }, '0'],
  ['{{^user.name}}stranger{{/user.name}}', {}, 'stranger'],
])('renders %s with %j', (template, variables, expected) => {
  expect(renderTemplate(template, variables)).toBe(expected);
});
