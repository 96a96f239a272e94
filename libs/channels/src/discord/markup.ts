import { isOwnAddress } from '../markdown/links.js';
import { type Dialect, loosenBackticks, ZERO_WIDTH_SPACE } from '../markdown/markup.js';

const MARKERS = { bold: '**', italic: '*', strike: '~~' };

/** Discord links a bare URL by itself, and would take a backslash for part of it. */
const BARE_URL = /https?:\/\/[^\s<>]*[^\s<>*`|\\[\]~]/;
const MARKER_IN_URL = /[*`|\\[\]]|~(?=~)/g;
/** A user, role, channel, custom emoji or time. */
const TAG = /<(?:@[!&]?\d+|#\d+|a?:\w{1,32}:\d+|t:-?\d+(?::[a-zA-Z])?)>/;
/** Markers, the start of an emoji's `:name:`, and what opens a heading, a list or a quote. */
const SIGNIFICANT = /[\\*_~`|[\]<]|:(?=[\w+-]{1,64}:)|[#>+-](?<=^[ \t]*.)|\.(?<=^[ \t]*\d+\.)(?!\S)/;

function percentEncoded(marker: string): string {
  return `%${marker.charCodeAt(0).toString(16)}`;
}

function dialect(...untouched: RegExp[]): Dialect {
  const pattern = new RegExp([...untouched, SIGNIFICANT].map(({ source }) => source).join('|'), 'gm');
  return {
    text: (text) =>
      text.replace(pattern, (found) =>
        found.length === 1 ? `\\${found}` : found.replace(MARKER_IN_URL, percentEncoded),
      ),
    style: (kind, { markup }) => `${MARKERS[kind]}${markup}${MARKERS[kind]}`,
    link: (url, { text, markup }) => (isOwnAddress(text, url) ? `<${url}>` : `[${markup}](${url})`),
    code: (text) => (text.includes('`') ? `\`\`${loosenBackticks(text)}\`\`` : `\`${text}\``),
    pre: (text, language = '') => `\`\`\`${language}\n${loosenBackticks(text)}\n\`\`\``,
    join: (before, after) =>
      /^[*~`]/.test(after) && before.endsWith(after.charAt(0))
        ? `${before}${ZERO_WIDTH_SPACE}${after}`
        : `${before}${after}`,
  };
}

export const DISCORD_MARKUP = dialect(BARE_URL);
export const DISCORD_MARKUP_WITH_TAGS = dialect(BARE_URL, TAG);
