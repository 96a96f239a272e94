import { z } from 'zod';
import { LIMITS } from './limits.js';
import { jsonObject, typedText } from './primitives.js';
import { closedObject, oneOf } from './validation.js';

export const templateNameSchema = z
  .string()
  .regex(/^[a-z\d_]{1,512}$/, 'must be 1 to 512 lower-case letters, digits or underscores');

export const templateLanguageSchema = z
  .string()
  .regex(/^[a-z]{2,3}([_-][a-z]{2,4})?$/i, 'must be a language code, such as "es" or "pt_BR"');

const valueSchema = typedText(z.string().max(LIMITS.templateValueLength));

/** One of Meta's templates, with its values. */
export const templateUseSchema = closedObject({
  name: templateNameSchema,
  language: z.union(
    [templateLanguageSchema, z.looseObject({ code: templateLanguageSchema })],
    'must be a language code, such as "es" or "pt_BR"',
  ),
  /** The body's values: a list for `{{1}}`, an object for `{{first_name}}`. */
  parameters: z
    .union(
      [z.array(valueSchema).max(100), z.record(z.string(), valueSchema)],
      'must be a list or an object of texts',
    )
    .optional(),
  /** In Meta's own form, for a header, buttons, or values that are not text. */
  components: z.array(jsonObject(LIMITS.nativeBytes)).max(25).optional(),
});
export type TemplateUse = z.infer<typeof templateUseSchema>;

/** Meta writes one language as both `en-US` and `en_US`, and takes only the second in a send. */
export function toTemplateLanguage(language: TemplateUse['language']): string {
  const [base = '', region] = (typeof language === 'string' ? language : language.code).split(/[_-]/);
  return region === undefined ? base.toLowerCase() : `${base.toLowerCase()}_${region.toUpperCase()}`;
}

/** Everything that fills the template, in Meta's form. */
export function componentsOf({ parameters = [], components = [] }: TemplateUse): Record<string, unknown>[] {
  const values = Array.isArray(parameters)
    ? parameters.map((text) => ({ type: 'text', text }))
    : Object.entries(parameters).map(([parameter_name, text]) => ({ type: 'text', parameter_name, text }));
  return values.length === 0 ? components : [...components, { type: 'body', parameters: values }];
}

/** A template to submit to Meta, which judges its content. */
export const templateDraftShape = {
  name: templateNameSchema,
  language: templateLanguageSchema,
  category: oneOf(['marketing', 'utility', 'authentication']),
  /** Left out, `named` if a placeholder has a name. */
  parameter_format: oneOf(['positional', 'named']).optional(),
  /** In Meta's own form, with an example for each placeholder. */
  components: z.array(jsonObject(LIMITS.nativeBytes)).min(1).max(10),
};
export type TemplateDraft = z.infer<z.ZodObject<typeof templateDraftShape>>;
