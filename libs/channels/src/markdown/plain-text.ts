import { isOwnAddress, mentionedUser } from './links.js';
import { parseMarkdown } from './parse.js';

/** For where no formatting can go. Each link's address follows its label. */
export function toPlainText(markdown: string): string {
  const { text, spans } = parseMarkdown(markdown);
  return spans.reduceRight((plain, span) => {
    if (span.kind !== 'link' || mentionedUser(span.url)) return plain;
    if (isOwnAddress(text.slice(span.start, span.end), span.url)) return plain;
    return `${plain.slice(0, span.end)} (${span.url})${plain.slice(span.end)}`;
  }, text);
}
