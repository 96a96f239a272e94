import { z } from 'zod';
import { allDistinct } from '../core/text.js';
import { ComponentType, customId, select, textUpTo } from './components.js';

const INPUT_MAX = 4000;
const label = textUpTo(45).min(1);

const input = z.object({
  type: z.literal(ComponentType.textInput),
  custom_id: customId,
  style: z.literal([1, 2]),
  min_length: z.int().min(0).max(INPUT_MAX).nullish(),
  max_length: z.int().min(1).max(INPUT_MAX).nullish(),
  value: textUpTo(INPUT_MAX).nullish(),
  placeholder: textUpTo(100).nullish(),
});

const field = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal(ComponentType.row), components: z.tuple([input.extend({ label })]) }),
    z.object({
      type: z.literal(ComponentType.label),
      label,
      description: textUpTo(100).nullish(),
      component: z.discriminatedUnion('type', [input, select]),
    }),
    z.object({ type: z.literal(ComponentType.textDisplay), content: textUpTo(INPUT_MAX).min(1) }),
  ])
  .transform((part) => {
    if (part.type === ComponentType.textDisplay) return [];
    return [(part.type === ComponentType.row ? part.components[0] : part.component).custom_id];
  });

export const modalBody = z.object({
  custom_id: customId,
  title: label,
  components: z
    .array(field)
    .min(1)
    .max(5)
    .refine((ids) => allDistinct(ids.flat()), 'Component custom id cannot be duplicated.'),
});
