import { isOwnAddress } from '../markdown/links.js';
import { type Dialect, loosenBackticks } from '../markdown/markup.js';

const MARKERS = { bold: '*', italic: '_', strike: '~' };

/** WhatsApp has no escape character, and shows markers inside a word instead of obeying them. */
export const WHATSAPP_MARKUP: Dialect = {
  text: (text) => text,
  style: (kind, { markup, isInsideWord }) =>
    isInsideWord ? markup : `${MARKERS[kind]}${markup}${MARKERS[kind]}`,
  link: (url, { text, markup }) => (isOwnAddress(text, url) ? markup : `${markup} (${url})`),
  code: (text) => (text.includes('`') ? `\`\`\`${loosenBackticks(text)}\`\`\`` : `\`${text}\``),
  pre: (text) => `\`\`\`${loosenBackticks(text)}\`\`\``,
  join: (before, after) => `${before}${after}`,
};
