import { type BotEvent, type HistoryBounds, originOf, partsOf, type TranscriptEntry } from '#contracts';
import { quoted } from './prompt.js';

const QUESTION_LENGTH_MAX = 32_000;

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** The model is given text only, so it is told what it cannot see. */
function wordsOf(text: string | undefined, unseen: string[]): string {
  return [...unseen.map((kind) => `[${kind}, not shown to you]`), text ?? ''].join('\n').trim();
}

function spokenBy(name: string | undefined, words: string): string {
  return name === undefined ? words : `${quoted(name)}: ${words}`;
}

/** What a user said to the bot. Nothing for an event that asks for no answer, such as a reaction or an edit. */
export function questionOf(event: BotEvent): string | undefined {
  const { type, chat, user, text, button, attachments } = event;
  if ((type !== 'message' && type !== 'button') || originOf(event) !== 'user') return undefined;
  const unseen = attachments.map(({ kind }) => kind);
  for (const { location, contacts } of partsOf(event)) {
    if (location) unseen.push('location');
    if (contacts?.length) unseen.push('contact card');
  }
  const words = wordsOf(text ?? button?.value, unseen).slice(0, QUESTION_LENGTH_MAX);
  return words ? spokenBy(chat?.kind === 'private' ? undefined : user?.name, words) : undefined;
}

function messageOf({ from, text, attachments = [], author }: TranscriptEntry): ChatMessage | undefined {
  const words = wordsOf(
    text,
    attachments.map(({ kind }) => kind),
  );
  if (!words) return undefined;
  if (from === 'user') return { role: 'user', content: spokenBy(author, words) };
  return {
    role: 'assistant',
    content: from === 'agent' ? `[written by a member of staff]\n${words}` : words,
  };
}

/** The latest that fit. None is cut, and none is skipped for an older one. */
function latestWithin(messages: ChatMessage[], characters: number): ChatMessage[] {
  let room = characters;
  return messages.slice(messages.findLastIndex(({ content }) => (room -= content.length) < 0) + 1);
}

/** Many open models' chat templates refuse a dialogue that does not start with the user and take turns. */
function takingTurns(messages: ChatMessage[]): ChatMessage[] {
  const turns: ChatMessage[] = messages[0]?.role === 'user' ? [] : [{ role: 'user', content: '…' }];
  for (const { role, content } of messages) {
    const last = turns.at(-1);
    if (last?.role === role) last.content += `\n\n${content}`;
    else turns.push({ role, content });
  }
  return turns;
}

export function dialogueOf(
  history: TranscriptEntry[],
  question: string,
  { characters }: Pick<HistoryBounds, 'characters'>,
): ChatMessage[] {
  const earlier = history.flatMap((entry) => messageOf(entry) ?? []);
  return takingTurns([...latestWithin(earlier, characters), { role: 'user', content: question }]);
}
