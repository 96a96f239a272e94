import { expect, it } from 'vitest';
import { roundsOf } from '../src/subscriptions/move.js';

it('puts each move after all earlier ones that touch either of its chats, and no later', () => {
  const moves = ['ab', 'cd', 'be', 'fg', 'hc', 'ec'].map(([from, to]) => ({
    formerKeys: [from],
    keys: [to],
  }));
  const rounds = roundsOf(moves).map((round) => round.map(({ formerKeys, keys }) => formerKeys[0] + keys[0]));
  expect(rounds).toEqual([['ab', 'cd', 'fg'], ['be', 'hc'], ['ec']]);
});
