import type { Button, SentMessage } from '../../../simulator/src/index.js';
import { printable, printableLines } from '../terminal.js';

const PREFIX = 'bot> ';
const INDENT = ' '.repeat(PREFIX.length);

export interface Choice {
  label: string;
  value: string;
  messageId: string;
}

/** The buttons that can be pressed, in the order that `formatReply` numbers them. */
export function choicesOf({ buttons, messageId }: SentMessage): Choice[] {
  return buttons
    .flat()
    .flatMap(({ label, value }) => (value === undefined ? [] : [{ label, value, messageId }]));
}

export function formatReply({ text, buttons }: SentMessage): string {
  let number = 0;
  const formatButton = ({ label, value, url = '' }: Button): string =>
    printable(value === undefined ? `[${label}: ${url}]` : `[#${++number} ${label}]`);
  const rows = buttons.map((row) => row.map(formatButton).join(' '));
  return PREFIX + [...printableLines(text).split('\n'), ...rows].join(`\n${INDENT}`);
}
