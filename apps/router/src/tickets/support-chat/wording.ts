import { escapeMarkdown, shorten } from '#channels';
import type { Channel, TicketDelivery, TranscriptEntry } from '#contracts';
import type { Entry } from '../entry.js';
import type { TaskData } from '../tasks.js';
import type { Closer, Ticket } from '../ticket.js';

// All that Relevo says in a support chat, as Markdown. Whatever anyone else wrote is escaped.

export const TRANSCRIPT_ENTRIES = 10;
const TRANSCRIPT_TEXT_LENGTH = 300;
const LABEL_LENGTH = 400;

const PLATFORMS: Record<Channel, string> = { telegram: 'Telegram', discord: 'Discord', whatsapp: 'WhatsApp' };

const CLOSERS: Record<Closer, string> = {
  agent: 'Closed',
  bot: 'Closed by the bot',
  timeout: 'Closed, since nothing happened for too long',
  limit: 'Closed, since it can hold no more messages',
};

const USAGE = 'Reply to answer the user, or reply with /assign, /note or /close.';

export const UNKNOWN_POST = escapeMarkdown(
  'Not sent: that message belongs to no ticket, or to one that is no longer kept. Try a later post.',
);

export const MISTAKES = {
  unknown_command: `that is not a command. ${USAGE}`,
  edit: 'an edit changes nothing on the ticket, and the user does not see it. Write a new reply.',
  empty_note: 'a note needs text, as in /note Waiting for the warehouse',
  empty_reply: 'it has no text and no file. On Discord, the bot needs the message content intent.',
};

function line(text: string): string {
  return escapeMarkdown(shorten(text.replace(/\s+/g, ' ').trim(), LABEL_LENGTH));
}

/** Words are quoted, so that no one can write a heading of their own. */
function post({ number }: Ticket, heading: string, words?: string): string {
  return `**${line(`#${number} · ${heading}`)}**${words?.trim() ? `\n> ${escapeMarkdown(words)}` : ''}`;
}

function by(author: string | undefined): string {
  return author === undefined ? '' : ` by ${author}`;
}

function recall({ from, author, text = '', attachments = [] }: TranscriptEntry): string {
  const said = [...attachments.map(({ kind }) => `(${kind})`), shorten(text, TRANSCRIPT_TEXT_LENGTH)];
  return `> ${line(`${author ?? from}: ${said.join(' ')}`)}`;
}

export function openingPost(ticket: Ticket, transcript: TranscriptEntry[], first: Entry | undefined): string {
  const { channel, bot_id, user, chat } = ticket.whereabouts;
  const who = [
    user?.name,
    user?.phone ?? user?.id ?? chat?.id,
    user?.language,
    `${PLATFORMS[channel]} (${bot_id})`,
  ];
  return [
    post(ticket, 'New ticket'),
    line(`From: ${who.filter(Boolean).join(', ')}`),
    ticket.reason && escapeMarkdown(`Reason: ${ticket.reason}`),
    transcript.length > 0 && `Earlier:\n${transcript.map(recall).join('\n')}`,
    first && messagePost(ticket, first),
    line(USAGE),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function messagePost(ticket: Ticket, { author = 'The user', text }: Entry): string {
  return post(ticket, author, text);
}

export function lostFilesPost(ticket: Ticket, entry: Entry, detail = ''): string {
  return `${messagePost(ticket, entry)}\n\n${line(`It came with a file that cannot be shown here: ${detail}`)}`;
}

/** What an agent wrote in the chat is not said again. */
export function actPost(ticket: Ticket, { entry, content, origin }: TaskData<'ticket.act'>): string {
  const { kind, author, text } = entry;
  if (kind === 'assignment') return post(ticket, `Assigned to ${text ?? 'no one'}`);
  if (kind === 'note') return post(ticket, `Note${by(author)}`, origin === undefined ? text : undefined);
  return post(ticket, `Reply${by(author)}${content?.attachments?.length ? ', with files' : ''}`, text);
}

export function closingPost(ticket: Ticket, { author, text }: Entry): string {
  return post(ticket, CLOSERS[ticket.closed_by ?? 'agent'] + by(author), text);
}

export function refusalPost(ticket: Ticket, why: string): string {
  return `${post(ticket, 'Not sent')}\n\n${line(why.charAt(0).toUpperCase() + why.slice(1))}`;
}

/** Nothing for a reply that simply went. */
export function deliveryPost(ticket: Ticket, delivery: TicketDelivery, replay: number): string | undefined {
  const { status, reason, detail, fallback_template } = delivery;
  if (status !== 'sent') return `${post(ticket, 'Not delivered')}\n\n${line(`${reason}: ${detail}`)}`;
  if (fallback_template === undefined) return replay > 0 ? post(ticket, 'Sent after all') : undefined;
  const why = `WhatsApp's 24-hour window is closed, so the template ${fallback_template} went in place of the reply.`;
  return `${post(ticket, 'Sent as a template')}\n\n${line(why)}`;
}
