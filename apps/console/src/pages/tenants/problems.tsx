import type { ReactNode } from 'react';
import { ApiError } from 'relevo/sdk';
import { defineTexts, useTexts } from '~/i18n/texts';
import { Notice } from '~/ui/states';
import { partNames } from './part-names';
import { partOf, type PartTexts } from './parts';
import { type Place, placeOf, type Slip } from './read-texts';
import styles from './tenants.module.css';

const texts = defineTexts({
  en: {
    place: (part: string, line: number) => `${part}, line ${line}`,
    syntax: 'This is not valid YAML.',
    template: 'A text that starts with {{ must be in quotes, as in "{{text}}".',
    tab: 'Indent with spaces, not with tabs.',
    shape: 'Start with a key, such as "routes:" or "messages:".',
    misplaced: (key: string, part: string) => `"${key}" does not belong here. Look under ${part}.`,
  },
  es: {
    place: (part, line) => `${part}, línea ${line}`,
    syntax: 'Esto no es YAML válido.',
    template: 'Un texto que empieza por {{ debe ir entre comillas, como en "{{text}}".',
    tab: 'Usa espacios para la sangría, no tabuladores.',
    shape: 'Empieza por una clave, como "routes:" o "messages:".',
    misplaced: (key, part) => `"${key}" no va aquí. Mira en ${part}.`,
  },
});

export type Problem = Slip | (Place & { kind: 'refused'; detail: string });

/** The API's complaints, each at its line of the texts that were sent. */
export function problemsIn(error: unknown, sent: PartTexts): Problem[] {
  if (!(error instanceof ApiError)) return [];
  return error.errors.map(({ path, message }) => ({
    ...placeOf(sent, path),
    kind: 'refused',
    detail: typeof path.at(-1) === 'string' ? `${path.at(-1)}: ${message}` : message,
  }));
}

function Explanation({ problem: { kind, detail } }: { problem: Problem }): ReactNode {
  const t = useTexts(texts);
  const names = useTexts(partNames);
  if (kind === 'misplaced') return t.misplaced(detail, names[partOf(detail)]);
  if (kind !== 'syntax' && kind !== 'refused') return t[kind];
  return (
    <>
      {kind === 'syntax' && `${t.syntax} `}
      <span lang="en">{detail}</span>
    </>
  );
}

export function Problems({
  problems,
  onJump,
}: {
  problems: Problem[];
  onJump: (place: Place) => void;
}): ReactNode {
  const t = useTexts(texts);
  const names = useTexts(partNames);
  if (problems.length === 0) return null;
  return (
    <Notice tone="bad">
      <ul className={styles.problems}>
        {problems.map((problem, index) => (
          <li key={index}>
            <button type="button" onClick={() => onJump(problem)}>
              {t.place(names[problem.part], problem.line)}
            </button>{' '}
            <Explanation problem={problem} />
          </li>
        ))}
      </ul>
    </Notice>
  );
}
