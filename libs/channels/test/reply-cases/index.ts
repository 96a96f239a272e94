import { ACTION_CASES } from './actions.js';
import { FILE_CASES } from './files.js';
import { INTERACTION_CASES } from './interactions.js';
import { MESSAGE_CASES } from './messages.js';
import { NATIVE_CASES } from './native.js';

export const REPLY_CASES = [
  ...MESSAGE_CASES,
  ...FILE_CASES,
  ...ACTION_CASES,
  ...NATIVE_CASES,
  ...INTERACTION_CASES,
];
