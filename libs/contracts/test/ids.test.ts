import { describe, expect, it } from 'vitest';
import { chatLaneOf, deriveId } from '#contracts';

// Databases hold these ids. If one changes, repeats from before an upgrade are no longer recognised.
describe('deriveId', () => {
  it.each([
    [[], '4f53cda1-8c2b-8a0c-a354-bb5f9a3ecbe5'],
    [['event', 'support-bot', 'update:42'], '98bda5dc-5c66-895c-a9f2-aeb33e93a68d'],
    [['reply', '0b0e7d3c-5a51-8f0e-a7c4-3d1f6a2b9c10', 0], '75126e6b-5d73-88f4-a2be-f8a724f8c590'],
    [['chat', 'acme', 'support-bot', undefined, '-100123'], 'd903b7d2-d04c-851e-a731-e75be13792c4'],
    [['unreadable', 'ñ "😀"\n\u0000'], '703a98ff-0f6a-8d26-ab42-4a94392f1960'],
  ])('always makes the same id of %j', (parts, id) => {
    expect(deriveId(...parts)).toBe(id);
  });

  it('tells apart parts that would read the same if joined', () => {
    const lookalikes = [
      ['a', 'b'],
      ['ab'],
      ['a,b'],
      ['a","b'],
      ['a', 'b', ''],
      ['a', 'b', undefined],
      [1],
      ['1'],
      ['\ud800'],
      ['\ud801'],
    ];
    expect(new Set(lookalikes.map((parts) => deriveId(...parts))).size).toBe(lookalikes.length);
  });
});

describe('chatLaneOf', () => {
  it('always gives a chat the same lane', () => {
    const message = { tenant_id: 'acme', bot_id: 'support-bot', to: { chat_id: '-100123' } };
    expect(chatLaneOf(message)).toBe('d903b7d2-d04c-851e-a731-e75be13792c4');
  });
});
