import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Api } from 'relevo/sdk';
import { collect } from '~/data/paged-list';
import { defineTexts, useTexts } from '~/i18n/texts';
import { useSession } from '~/session/session';
import { type Choice, Select, TextField } from '~/ui/form';
import { Failure } from '~/ui/states';
import { UserText } from '~/ui/values';
import { componentOf, placeholdersIn, textOf } from '../../templates/components';
import styles from '../broadcasts.module.css';
import type { Sender, Version, VersionProps } from './draft';

const texts = defineTexts({
  en: {
    template: 'Template',
    choose: 'Choose…',
    none: 'This bot has no approved template.',
    hint: 'One with a variable or a file in its header or buttons has to be written as JSON.',
  },
  es: {
    template: 'Plantilla',
    choose: 'Elige…',
    none: 'Este bot no tiene ninguna plantilla aprobada.',
    hint: 'Si tiene una variable o un archivo en el encabezado o los botones, hay que escribirla como JSON.',
  },
});

function labelOf({ name, language }: { name: string; language: string }): string {
  return `${name} (${language})`;
}

function blankUseOf({ name, language, components }: Api.TemplateItem): Version['template'] {
  const body = textOf(componentOf(components, 'BODY'));
  return { name, language, body, values: Object.fromEntries(placeholdersIn(body).map((key) => [key, ''])) };
}

export function TemplateFields({ sender, version, onChange }: VersionProps & { sender?: Sender }): ReactNode {
  const t = useTexts(texts);
  const { api } = useSession();
  const { tenant_id, bot_id } = sender ?? {};
  const { data, error } = useQuery({
    queryKey: ['broadcasts', 'templates', tenant_id, bot_id],
    queryFn: ({ signal }) =>
      collect(api.templates.list({ tenant_id, bot_id, status: 'APPROVED', limit: 500 }, { signal })),
    enabled: sender !== undefined,
  });
  const offered = new Map(data?.map((item) => [labelOf(item), item]));
  const { template } = version;

  function choose(label: string): void {
    const item = offered.get(label);
    onChange({ template: item && blankUseOf(item) });
  }
  return (
    <>
      <Select
        required
        label={t.template}
        hint={data?.length === 0 ? t.none : t.hint}
        value={template ? labelOf(template) : ''}
        options={[['', t.choose], ...[...offered.keys()].sort().map((label): Choice => [label, label])]}
        onChange={choose}
      />
      <Failure error={error} />
      {template && (
        <>
          <UserText>{template.body}</UserText>
          <div className={styles.fields}>
            {Object.entries(template.values).map(([placeholder, value]) => (
              <TextField
                key={placeholder}
                required
                label={`{{${placeholder}}}`}
                value={value}
                onChange={(typed) =>
                  onChange({
                    template: { ...template, values: { ...template.values, [placeholder]: typed } },
                  })
                }
              />
            ))}
          </div>
        </>
      )}
    </>
  );
}
