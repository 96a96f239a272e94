import { z } from 'zod';
import { allDistinct, fitsCodePoints, hasScheme } from '../core/text.js';
import type { Button } from '../core/types.js';

const ROWS_MAX = 5;
const ROW_BUTTONS_MAX = 5;
const LABEL_MAX = 80;
const URL_MAX = 512;
const CUSTOM_ID_MAX = 100;
const SELECT_OPTIONS_MAX = 25;
const OPTION_TEXT_MAX = 100;
const PLACEHOLDER_MAX = 150;

export const ComponentType = {
  row: 1,
  button: 2,
  select: 3,
  textInput: 4,
  textDisplay: 10,
  label: 18,
} as const;
const LINK_STYLE = 5;

export function textUpTo(codePointsMax: number): z.ZodString {
  return z
    .string()
    .refine((text) => fitsCodePoints(text, codePointsMax), `Must be ${codePointsMax} or fewer in length.`);
}

export const customId = textUpTo(CUSTOM_ID_MAX).min(1);

const button = z
  .object({
    type: z.literal(ComponentType.button),
    style: z.int().min(1).max(LINK_STYLE),
    label: textUpTo(LABEL_MAX).nullish(),
    emoji: z.object({}).nullish(),
    custom_id: customId.nullish(),
    url: textUpTo(URL_MAX)
      .refine((url) => hasScheme(url, 'http', 'https', 'discord'), 'Not a well formed URL.')
      .nullish(),
  })
  .refine(({ label, emoji }) => Boolean(label?.trim() || emoji), 'A button needs a label or an emoji.')
  .refine(
    ({ style, url, custom_id }) => (style === LINK_STYLE ? url && !custom_id : custom_id && !url),
    'A link button has a url, any other a custom_id, and none has both.',
  );

const option = z.object({
  label: textUpTo(OPTION_TEXT_MAX).min(1),
  value: textUpTo(OPTION_TEXT_MAX).min(1),
  description: textUpTo(OPTION_TEXT_MAX).nullish(),
});

export const select = z.object({
  type: z.literal(ComponentType.select),
  custom_id: customId,
  placeholder: textUpTo(PLACEHOLDER_MAX).nullish(),
  options: z
    .array(option)
    .min(1)
    .max(SELECT_OPTIONS_MAX)
    .refine((options) => allDistinct(options.map(({ value }) => value)), 'Option values must differ.'),
});

const row = z.object({
  type: z.literal(ComponentType.row),
  components: z
    .array(z.discriminatedUnion('type', [button, select]))
    .min(1)
    .max(ROW_BUTTONS_MAX)
    .refine(
      (items) => items.length === 1 || items.every(({ type }) => type === ComponentType.button),
      'A select takes a whole row.',
    ),
});

export const componentRows = z
  .array(row)
  .max(ROWS_MAX)
  .refine(
    (rows) =>
      allDistinct(rows.flatMap(({ components }) => components.flatMap((item) => item.custom_id ?? []))),
    'Component custom id cannot be duplicated.',
  );

/** A select counts as a row with a button for each option. */
export function toButtons(rows: z.infer<typeof componentRows>): Button[][] {
  return rows.map(({ components }) =>
    components.flatMap((item): Button[] => {
      if (item.type === ComponentType.select)
        return item.options.map(({ label, value }) => ({ label, value }));
      const label = item.label ?? '';
      return [item.url ? { label, url: item.url } : { label, value: item.custom_id ?? '' }];
    }),
  );
}

/** The select that offers `value`, if it is not a button's. */
export function selectOffering(rows: unknown, value: string): string | undefined {
  const items = componentRows.safeParse(rows).data?.flatMap(({ components }) => components) ?? [];
  const holder = items.find(
    (item) => item.type === ComponentType.select && item.options.some((choice) => choice.value === value),
  );
  return holder?.custom_id ?? undefined;
}
