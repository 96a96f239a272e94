import { LRUCache } from 'lru-cache';
import Mustache from 'mustache';
import { isRecord } from '../json.js';
import { LIMITS } from '../limits.js';
import { replyTextSchema } from '../reply.js';
import { quote, suggest } from '../validation.js';

/** The event's fields, which a test keeps in step: its schema needs this file. Then what the router adds. */
const VARIABLES = `
  id type platform_type tenant_id bot_id channel message_id account_id business_account_id conversation_id trace_id
  received_at sent_at deadline_at source chat user echo ephemeral forwarded text command button form attachments
  album_id location contacts reply_to reaction membership migration checkout payment entitlement delivery
  subscription ticket gathered raw
  state vars`
  .trim()
  .split(/\s+/);

// Templates also come through the API, and Mustache would keep each for ever.
Mustache.templateCache = new LRUCache<string, string>({
  maxSize: 4_000_000,
  sizeCalculation: (_spans, key) => key.length,
});

/** Reads plain data by its full path: no inherited property, no function and no loop. */
class DataContext extends Mustache.Context {
  /** How much more may be filled in. */
  room = Infinity;
  /** The same for JSON alone, since nothing else tells of what `{{{raw}}}` fills in. */
  roomForJson = Infinity;

  override lookup(path: string): string | boolean | object | undefined {
    // The text is too long already, and more would only take time.
    if (this.room < 0 || this.roomForJson < 0) return undefined;
    let value: unknown = this.view;
    for (const key of path.split('.')) {
      const holds = (isRecord(value) || Array.isArray(value)) && Object.hasOwn(value, key);
      value = holds ? (value as Record<string, unknown>)[key] : undefined;
    }
    if (value === undefined || value === null) return undefined;
    if (typeof value === 'boolean') return value;
    if (typeof value === 'string') return value.slice(0, LIMITS.replyTextLength);
    // A section only asks whether it is there.
    return { toString: () => this.jsonOf(value) };
  }

  override push(): Mustache.Context {
    return this;
  }

  private jsonOf(value: unknown): string {
    const json = JSON.stringify(value).slice(0, LIMITS.replyTextLength + 1);
    this.roomForJson -= json.length;
    return json;
  }
}

/** Fills `{{user.name}}` in one pass, so that braces in what a user typed stay text. Past `lengthMax` it fills in no more. */
export function renderTemplate(
  template: string,
  variables: object,
  escape: (value: string) => string = String,
  lengthMax: number = LIMITS.replyTextLength,
): string {
  const context = new DataContext(variables);
  context.room = context.roomForJson = lengthMax;
  const fill = (value: unknown): string => {
    const text = escape(String(value));
    context.room -= text.length;
    return text;
  };
  return Mustache.render(template, context, {}, { escape: fill });
}

function variablesOf(spans: Mustache.TemplateSpans): string[] {
  return spans.flatMap(([type, name, , , children]) => [
    ...(['name', '&', '#', '^', '>'].includes(type) ? [name] : []),
    ...(Array.isArray(children) ? variablesOf(children) : []),
  ]);
}

/** Mustache's time to find the end of a tag grows with the square of this. */
const LONG_SPACE = /\s{257}/;

/** All of a template that chooses delimiters of its own. */
function tagsIn(template: string): string[] {
  return /\{\{\s*=/.test(template)
    ? [template]
    : (template.match(/\{\{\s*\{.*?(?:\}\}\}|$)|\{\{.*?(?:\}\}|$)/gs) ?? []);
}

/** The paths that a template reads. Throws if it is not valid. */
export function variablesIn(template: string): string[] {
  if (tagsIn(template).some((tag) => LONG_SPACE.test(tag)))
    throw new Error('a tag has over 256 spaces in a row');
  // A writer of its own, so that refused templates do not fill the shared cache.
  return variablesOf(new Mustache.Writer().parse(template) as Mustache.TemplateSpans);
}

function faultOf(template: string): string | undefined {
  let variables: string[];
  try {
    variables = variablesIn(template);
  } catch (error) {
    return `is not a valid template: ${error instanceof Error ? error.message : String(error)}`;
  }
  if (variables.length > LIMITS.variablesPerTemplate)
    return `uses more than ${LIMITS.variablesPerTemplate} variables`;
  const unknown = variables.map((path) => path.split('.')[0] ?? '').find((root) => !VARIABLES.includes(root));
  return unknown === undefined
    ? undefined
    : `unknown variable ${quote(unknown)}${suggest(unknown, VARIABLES)}`;
}

export const templateSchema = replyTextSchema.superRefine((template, context) => {
  const message = faultOf(template);
  if (message) context.addIssue({ code: 'custom', message });
});
