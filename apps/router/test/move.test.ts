import { expect, it } from 'vitest';
import { moveOf, roundsOf } from '../src/subscriptions/move.js';

it('puts each move after all earlier ones that touch either of its chats, and no later', () => {
  const moves = ['ab', 'cd', 'be', 'fg', 'hc', 'ec'].map(([from, to]) => ({
    formerKeys: [from],
    keys: [to],
  }));
  const rounds = roundsOf(moves).map((round) => round.map(({ formerKeys, keys }) => formerKeys[0] + keys[0]));
  expect(rounds).toEqual([['ab', 'cd', 'fg'], ['be', 'hc'], ['ec']]);
});

it("keeps the order of one user's moves at different numbers of a bot", () => {
  const at = (account_id: string, from: string, to: string) =>
    moveOf(
      { tenant_id: 'acme', bot_id: 'b', channel: 'whatsapp', account_id },
      { from: { chat_id: from }, to: { chat_id: to } },
    );
  expect(roundsOf([at('1', 'a', 'b'), at('2', 'b', 'c')])).toHaveLength(2);
});
