import type { List, Nodes, Parents, Root } from 'mdast';
import { isBlank } from '../shared/text.js';
import { unescapeMarkdown } from './escape.js';
import { isOwnAddress, readTarget } from './links.js';
import type { RichText, Span, Style } from './rich-text.js';

const STYLE_OF = {
  strong: 'bold',
  heading: 'bold',
  emphasis: 'italic',
  delete: 'strike',
} as const;

const LANGUAGE = /^[\w+.-]{1,32}$/;
const RULE = '———';
const INDENT = '    ';
const INDENTS_MAX = 8;

/** Turns one Markdown tree into text and spans. What chats have no style for, such as a list, becomes text. */
export class Flattener {
  private text = '';
  private readonly spans: Span[] = [];
  private readonly openKinds = new Set<Style['kind']>();
  private listDepth = 0;

  flatten(root: Root): RichText {
    this.blocks(root, '\n\n');
    return { text: this.text, spans: this.spans.filter(({ start, end }) => start < end) };
  }

  private node(node: Nodes): void {
    switch (node.type) {
      case 'strong':
      case 'heading':
      case 'emphasis':
      case 'delete':
        return this.styled({ kind: STYLE_OF[node.type] }, () => this.inlines(node));
      case 'blockquote':
        return this.styled({ kind: 'quote' }, () => this.blocks(node, '\n\n'));
      case 'inlineCode':
        return this.styled({ kind: 'code' }, () => this.write(node.value.replaceAll('\n', ' ')));
      case 'code':
        return this.styled({ kind: 'pre', language: node.lang?.match(LANGUAGE)?.[0] }, () =>
          this.write(node.value),
        );
      case 'link':
        return this.link(node.url, () => this.inlines(node));
      case 'image':
        return this.link(node.url, () => this.write(node.alt ?? ''));
      case 'list':
        return this.list(node);
      case 'paragraph':
        return this.inlines(node);
      case 'thematicBreak':
        return this.write(RULE);
      case 'break':
        return this.write('\n');
      default:
        return this.write('value' in node ? node.value : '');
    }
  }

  /** A link stays on one line, since markup would repeat its address on each. */
  private write(written: string): void {
    const text = unescapeMarkdown(written);
    this.text += this.openKinds.has('link') ? text.replaceAll('\n', ' ') : text;
  }

  private inlines({ children }: Parents): void {
    for (const child of children) this.node(child);
  }

  private blocks({ children }: Parents, separator: string): void {
    for (const [index, child] of children.entries()) {
      if (index > 0) this.write(separator);
      this.node(child);
    }
  }

  private list({ children, ordered, start, spread }: List): void {
    const indent = INDENT.repeat(Math.min(this.listDepth++, INDENTS_MAX));
    for (const [index, item] of children.entries()) {
      if (index > 0) this.write(spread ? '\n\n' : '\n');
      this.write(`${indent}${ordered ? `${(start ?? 1) + index}.` : '•'} `);
      // Markup can open these only at the start of a line.
      if (['blockquote', 'code', 'list'].includes(item.children[0]?.type ?? '')) this.write('\n');
      this.blocks(item, item.spread ? '\n\n' : '\n');
    }
    this.listDepth--;
  }

  private styled(style: Style, writeContent: () => void): void {
    if (this.openKinds.has(style.kind)) return writeContent();
    const span = { ...style, start: this.text.length, end: 0 };
    this.spans.push(span);
    this.openKinds.add(style.kind);
    writeContent();
    this.openKinds.delete(style.kind);
    span.end = this.text.length;
  }

  private link(written: string, writeLabel: () => void): void {
    const target = readTarget(unescapeMarkdown(written));
    if (target === undefined) return writeLabel();
    const start = this.text.length;
    if ('url' in target) {
      return this.styled({ kind: 'link', url: target.url }, () => {
        writeLabel();
        if (isBlank(this.text.slice(start))) this.write(target.url);
      });
    }
    writeLabel();
    const label = this.text.slice(start);
    if (!isOwnAddress(label, target.address))
      this.write(isBlank(label) ? target.address : ` (${target.address})`);
  }
}
