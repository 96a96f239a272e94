import { isBlank } from '../shared/text.js';
import { mentionedUser } from './links.js';
import { type RichText, sliceRich, type Span } from './rich-text.js';

/** What a style other than code is put on. */
export interface Passage {
  /** Already in markup. It is on one line, and neither starts nor ends with white space. */
  markup: string;
  text: string;
  /** A letter or digit touches it. */
  isInsideWord: boolean;
}

/** How a platform that takes its formatting in the text writes it. */
export interface Dialect {
  text(text: string): string;
  style(kind: 'bold' | 'italic' | 'strike', passage: Passage): string;
  link(url: string, passage: Passage): string;
  code(text: string): string;
  pre(text: string, language: string | undefined): string;
  /** Puts together neighbours whose markers could be read as one. */
  join(before: string, after: string): string;
}

export const ZERO_WIDTH_SPACE = '\u200b';

/** Keeps backticks in code from closing the fence around it. */
export function loosenBackticks(code: string): string {
  return code.replace(/`(?=`|$)/g, `\`${ZERO_WIDTH_SPACE}`).replace(/^`/, `${ZERO_WIDTH_SPACE}\``);
}

/** No platform's markers may have white space just inside them, and WhatsApp's end with the line. */
const LINE_CONTENT = /\S(?:[^\n]*\S)?/g;
const WORD_END = /[\p{L}\p{N}]$/u;
const WORD_START = /^[\p{L}\p{N}]/u;

class Writer {
  constructor(
    private readonly source: string,
    private readonly dialect: Dialect,
  ) {}

  /** `offset` is where `rich` starts in the source. */
  write(rich: RichText, offset: number): string {
    const pieces: string[] = [];
    let position = 0;
    for (const [index, span] of rich.spans.entries()) {
      if (span.start < position) continue;
      const next = rich.spans.findIndex(({ start }, at) => at > index && start >= span.end);
      const spans = rich.spans.slice(index + 1, next < 0 ? undefined : next);
      const content = sliceRich({ text: rich.text, spans }, span.start, span.end);
      pieces.push(this.dialect.text(rich.text.slice(position, span.start)));
      pieces.push(this.span(span, content, offset + span.start));
      position = span.end;
    }
    pieces.push(this.dialect.text(rich.text.slice(position)));
    return pieces.filter(Boolean).reduce((before, after) => this.dialect.join(before, after), '');
  }

  private span(span: Span, content: RichText, offset: number): string {
    if (isBlank(content.text)) return content.text;
    switch (span.kind) {
      case 'quote':
        return `> ${this.write(content, offset).replace(/\n(?!$)/g, '\n> ')}`;
      case 'pre':
        return this.dialect.pre(content.text, span.language);
      case 'code':
        return this.lines(content, offset, ({ text }) => this.dialect.code(text));
      case 'link':
        return mentionedUser(span.url)
          ? this.write(content, offset)
          : this.lines(content, offset, (passage) => this.dialect.link(span.url, passage));
      default: {
        const { kind } = span;
        return this.lines(content, offset, (passage) => this.dialect.style(kind, passage));
      }
    }
  }

  private lines(content: RichText, offset: number, wrap: (passage: Passage) => string): string {
    return content.text.replace(LINE_CONTENT, (text, index: number) => {
      const start = offset + index;
      const end = start + text.length;
      return wrap({
        text,
        markup: this.write(sliceRich(content, index, index + text.length), start),
        isInsideWord:
          WORD_END.test(this.source.slice(Math.max(0, start - 2), start)) ||
          WORD_START.test(this.source.slice(end, end + 2)),
      });
    });
  }
}

export function toMarkup(rich: RichText, dialect: Dialect): string {
  return new Writer(rich.text, dialect).write(rich, 0);
}
