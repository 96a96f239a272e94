import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import type { Api } from 'relevo/sdk';
import { counted, defineTexts, useTexts } from '~/i18n/texts';
import { useSession } from '~/session/session';
import { Button } from '~/ui/button';
import { Dialog } from '~/ui/dialog';
import { Row } from '~/ui/layout';
import { Notice } from '~/ui/states';
import { useToast } from '~/ui/toasts';
import { Difference } from './difference';
import type { Draft } from './draft';
import { partNames } from './part-names';
import { type Fields, PARTS } from './parts';
import { reviewedTextsOf, storedSecretsIn } from './secrets';

const texts = defineTexts({
  en: {
    title: 'Review the changes',
    valid: 'Valid. Once saved, it also applies to events that are already waiting.',
    same: 'This means the same as what is stored, so there is nothing to save.',
    dropped: (count: number) =>
      `Saving removes or replaces ${counted.en(count, 'stored secret', 'stored secrets')}.`,
    clash: 'Some of the lines that this removes were written by someone else just now.',
    back: 'Keep editing',
    save: 'Save',
    saved: (version: number) => `Saved as version ${version}`,
  },
  es: {
    title: 'Revisar los cambios',
    valid: 'Es válido. Una vez guardado, también se aplica a los eventos que ya están en espera.',
    same: 'Equivale a lo que ya está guardado, así que no hay nada que guardar.',
    dropped: (count) =>
      `Guardar quita o sustituye ${counted.es(count, 'secreto guardado', 'secretos guardados')}.`,
    clash: 'Otra persona acaba de escribir algunas de las líneas que se quitan aquí.',
    back: 'Seguir editando',
    save: 'Guardar',
    saved: (version) => `Guardado como versión ${version}`,
  },
});

interface ReviewProps {
  draft: Draft;
  /** What passed the dry run, and so what is saved. */
  typed: Fields;
  report: Api.ApplyReport;
  onFailure: (error: Error) => void;
  onClose: () => void;
}

export function Review({ draft, typed, report, onFailure, onClose }: ReviewProps): ReactNode {
  const t = useTexts(texts);
  const names = useTexts(partNames);
  const { api } = useSession();
  const toast = useToast();
  const { document, ifUnchanged, texts: before } = draft.base;
  const after = useMemo(() => reviewedTextsOf(typed), [typed]);
  const save = useMutation({
    mutationFn: () => api.tenants.replace(document.id, typed, ifUnchanged),
    onError: onFailure,
    async onSuccess({ version }) {
      await draft.reset();
      onClose();
      toast(t.saved(version));
    },
  });
  const isSame = report.changes.every(({ action }) => action === 'unchanged');
  const droppedCount = storedSecretsIn(document) - storedSecretsIn(typed);

  return (
    <Dialog title={t.title} isWide isLocked={save.isPending} onClose={onClose}>
      <p>{isSame ? t.same : t.valid}</p>
      {report.warnings.map(({ path, message }, index) => (
        <Notice key={index} tone="warn">
          <code>{path.join('.')}</code> <span lang="en">{message}</span>
        </Notice>
      ))}
      {!isSame && (
        <>
          {droppedCount > 0 && <Notice tone="warn">{t.dropped(droppedCount)}</Notice>}
          {draft.clashes.length > 0 && <Notice tone="warn">{t.clash}</Notice>}
          {PARTS.map((part) => (
            <Difference key={part} label={names[part]} before={before[part]} after={after[part]} />
          ))}
        </>
      )}
      <Row justify="end">
        <Button disabled={save.isPending} onClick={onClose}>
          {t.back}
        </Button>
        <Button variant="primary" disabled={isSame} isBusy={save.isPending} onClick={() => save.mutate()}>
          {t.save}
        </Button>
      </Row>
    </Dialog>
  );
}
