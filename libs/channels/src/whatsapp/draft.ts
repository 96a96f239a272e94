import { componentsOf, type Reply, type TemplateUse, toTemplateLanguage } from '#contracts';
import type { Concession } from '../adapter.js';
import { toMarkup } from '../markdown/markup.js';
import { type RichText, splitRich } from '../markdown/rich-text.js';
import type { CleanReply } from '../shared/reply.js';
import { isBlank } from '../shared/text.js';
import { type Draft, mediaTypeOf, toFileDraft } from './files.js';
import { DEFAULT_LABEL, type Interactive, type Layout } from './interactive.js';
import { WHATSAPP_MARKUP } from './markup.js';

export const TEXT_LENGTH_MAX = 4096;
const CAPTION_LENGTH_MAX = 1024;

export function toTemplateDraft(template: TemplateUse): Draft {
  const components = componentsOf(template);
  return {
    type: 'template',
    content: {
      name: template.name,
      language: { code: toTemplateLanguage(template.language) },
      components: components.length > 0 ? components : undefined,
    },
  };
}

function toTextDraft(text: string, interactive: Interactive | undefined): Draft {
  if (interactive === undefined) return { type: 'text', content: { body: text } };
  return {
    type: 'interactive',
    content: { type: interactive.type, body: { text }, action: interactive.action },
  };
}

function toTexts(
  { rich, list }: CleanReply,
  { format }: Reply,
  { interactive, linkLines }: Layout,
): string[] {
  const paragraphs = [rich.text, linkLines.join('\n')].filter((paragraph) => !isBlank(paragraph));
  if (paragraphs.length === 0) return interactive ? [list?.label ?? DEFAULT_LABEL] : [];
  const whole = { text: paragraphs.join('\n\n'), spans: isBlank(rich.text) ? [] : rich.spans };
  const write = (part: RichText): string =>
    format === 'markdown' ? toMarkup(part, WHATSAPP_MARKUP) : part.text;
  return splitRich(whole, (part) => write(part).length, TEXT_LENGTH_MAX, interactive?.bodyLengthMax).map(
    write,
  );
}

/** Files come first, one a message, so that the text and its buttons end the reply. */
export function toDrafts(
  reply: CleanReply,
  content: Reply,
  layout: Layout,
  concessions: readonly Concession[],
): Draft[] {
  const texts = toTexts(reply, content, layout);
  const last = reply.files.at(-1);
  const fitsCaption = texts.length === 1 && texts.every(({ length }) => length <= CAPTION_LENGTH_MAX);
  const caption =
    last && fitsCaption && !layout.interactive && mediaTypeOf(last).takesCaption ? texts.pop() : undefined;
  return [
    ...reply.files.map((file) => toFileDraft(file, file === last ? caption : undefined, concessions)),
    ...texts.map((text, index) =>
      toTextDraft(text, index === texts.length - 1 ? layout.interactive : undefined),
    ),
  ];
}
