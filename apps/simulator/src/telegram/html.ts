import { BadRequest } from './call.js';
import type { Entity, Formatted } from './formatting.js';

const TYPES_BY_TAG = new Map(
  Object.entries({
    bold: ['b', 'strong'],
    italic: ['i', 'em'],
    underline: ['u', 'ins'],
    strikethrough: ['s', 'strike', 'del'],
    spoiler: ['tg-spoiler', 'span'],
    text_link: ['a'],
    code: ['code'],
    pre: ['pre'],
    blockquote: ['blockquote'],
    custom_emoji: ['tg-emoji'],
    date_time: ['tg-time'],
  }).flatMap(([type, tags]) => tags.map((tag) => [tag, type] as const)),
);
const NAMED_CHARACTERS: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"' };
const TOKEN = /<(\/?)([\w-]*)((?:"[^"]*"|'[^']*'|[^<>"'])*)>|[^<]+|</g;

export function parseHtml(html: string): Formatted {
  let text = '';
  const entities: Entity[] = [];
  const open: { tag: string; entity: Entity }[] = [];
  for (const { 0: token, 1: slash, 2: name, 3: attributes = '', index } of html.matchAll(TOKEN)) {
    const fault = (what: string): BadRequest =>
      new BadRequest(
        `can't parse entities: ${what} at byte offset ${Buffer.byteLength(html.slice(0, index))}`,
      );
    const tag = name?.toLowerCase();
    if (token === '<') throw fault('Unclosed start tag');
    if (tag === undefined) text += decode(token);
    else if (slash) {
      const last = open.pop();
      if (last?.tag !== tag) throw fault(last ? 'Unmatched end tag' : 'Unexpected end tag');
      last.entity.length = text.length - last.entity.offset;
    } else {
      const type = TYPES_BY_TAG.get(tag);
      const className = attribute(attributes, 'class');
      if (!type || (tag === 'span' && className !== 'tg-spoiler'))
        throw fault(`Unsupported start tag "${tag}"`);
      const entity: Entity = { type, offset: text.length, length: 0 };
      if (tag === 'a') entity.url = attribute(attributes, 'href');
      if (tag === 'blockquote' && attributes.includes('expandable')) entity.type = 'expandable_blockquote';
      const outer = open.at(-1);
      if (tag === 'code' && outer?.tag === 'pre') outer.entity.language = className?.replace('language-', '');
      else entities.push(entity);
      open.push({ tag, entity });
    }
  }
  if (open[0])
    throw new BadRequest(
      `can't parse entities: Can't find end tag corresponding to start tag "${open[0].tag}"`,
    );
  return { text, entities: entities.filter(({ length }) => length > 0) };
}

function attribute(attributes: string, name: string): string | undefined {
  const [, ...forms] = new RegExp(`\\b${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|(\\S+))`).exec(attributes) ?? [];
  return decode(forms.join('')) || undefined;
}

/** Any other ampersand stays as it is. */
function decode(html: string): string {
  return html.replace(
    /&(?:(lt|gt|amp|quot)|#(\d{1,7}|x[\da-fA-F]{1,6}));/g,
    (whole, name = '', digits = '') => {
      const codePoint = Number(`0${digits}`);
      return (
        NAMED_CHARACTERS[name as string] ?? (codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : whole)
      );
    },
  );
}
