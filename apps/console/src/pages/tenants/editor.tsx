import { useMutation } from '@tanstack/react-query';
import { GitCompareArrows } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { type Api, ApiError } from 'relevo/sdk';
import { useHref } from '~/data/address';
import { defineTexts, useTexts } from '~/i18n/texts';
import { useSession } from '~/session/session';
import { Button } from '~/ui/button';
import { ActionDialog } from '~/ui/dialog';
import { Row, Split } from '~/ui/layout';
import { Failure, Notice } from '~/ui/states';
import { CodeEditor } from './code-editor';
import type { Draft } from './draft';
import { Guide } from './guide';
import { partNames } from './part-names';
import type { Fields, Part } from './parts';
import { type Place, readTexts } from './read-texts';
import { type Problem, Problems, problemsIn } from './problems';
import { Review } from './review';

const texts = defineTexts({
  en: {
    label: (part: string) => `${part} in YAML`,
    hint: '{ keep: true } stands for a stored secret: leave it, or type a new one. Comments are not kept.',
    readOnly: 'Editing needs a key with the scope "manage".',
    unsaved: (parts: string) => `Not saved: ${parts}`,
    discard: 'Discard',
    discardTitle: 'Discard your changes?',
    review: 'Review changes',
    conflict: 'Someone else changed this tenant while you were editing. Nothing of yours was saved.',
    catchUp: 'Add their changes to mine',
    clash: (parts: string) =>
      `You both changed the same lines in ${parts}, so your text was kept there. The review shows what of theirs it would undo.`,
  },
  es: {
    label: (part) => `${part} en YAML`,
    hint: '{ keep: true } representa un secreto guardado: déjalo o escribe uno nuevo. Los comentarios no se conservan.',
    readOnly: 'Para editar hace falta una clave con el permiso "manage".',
    unsaved: (parts) => `Sin guardar: ${parts}`,
    discard: 'Descartar',
    discardTitle: '¿Descartar tus cambios?',
    review: 'Revisar cambios',
    conflict: 'Otra persona cambió este cliente mientras lo editabas. No se ha guardado nada de lo tuyo.',
    catchUp: 'Sumar sus cambios a los míos',
    clash: (parts) =>
      `Otra persona cambió las mismas líneas en ${parts}, así que ahí se conserva tu texto. La revisión muestra qué se desharía de lo suyo.`,
  },
});

/** How the latest review went. */
interface Verdict {
  problems?: Problem[];
  error?: Error;
  passed?: { typed: Fields; report: Api.ApplyReport };
}

export function Editor({ draft, part }: { draft: Draft; part: Part }): ReactNode {
  const t = useTexts(texts);
  const names = useTexts(partNames);
  const { api, can } = useSession();
  const navigate = useNavigate();
  const href = useHref();
  const [{ problems = [], error, passed }, setVerdict] = useState<Verdict>({});
  const [jump, setJump] = useState<Place>();
  const [isDiscarding, setIsDiscarding] = useState(false);
  const { document, ifUnchanged } = draft.base;

  function jumpTo(place: Place): void {
    if (place.part !== part) void navigate(href(['tenants', document.id, place.part]));
    setJump({ ...place });
  }
  function showProblems(found: Problem[], cause?: Error): void {
    setVerdict(found[0] ? { problems: found } : { error: cause });
    if (found[0]) jumpTo(found[0]);
  }
  const showFailure = (cause: Error): void => showProblems(problemsIn(cause, draft.texts), cause);

  const review = useMutation({
    async mutationFn() {
      const { typed, slips } = readTexts(draft.texts);
      if (slips.length > 0) return showProblems(slips);
      const report = await api.tenants.replace(document.id, typed, {
        ...ifUnchanged,
        query: { dry_run: 'true' },
      });
      setVerdict({ passed: { typed, report } });
    },
    onError: showFailure,
  });
  const catchUp = useMutation({
    mutationFn: draft.catchUp,
    onSuccess: () => setVerdict({}),
    onError: showFailure,
  });
  const listOf = (parts: Part[]): string => parts.map((each) => names[each]).join(', ');
  const isUnchanged = draft.changed.length === 0;

  return (
    <Split aside={<Guide part={part} profile={document.extends} />}>
      {error instanceof ApiError && error.status === 412 ? (
        <Notice
          tone="bad"
          action={
            <Button isBusy={catchUp.isPending} onClick={() => catchUp.mutate()}>
              {t.catchUp}
            </Button>
          }
        >
          {t.conflict}
        </Notice>
      ) : (
        <Failure error={error} />
      )}
      {draft.clashes.length > 0 && <Notice tone="warn">{t.clash(listOf(draft.clashes))}</Notice>}
      <Problems problems={isUnchanged ? [] : problems} onJump={jumpTo} />
      <CodeEditor
        key={part}
        label={t.label(names[part])}
        hint={can('manage') ? t.hint : t.readOnly}
        value={draft.texts[part]}
        // What is reviewed must be what is in the box.
        readOnly={!can('manage') || review.isPending || catchUp.isPending}
        faultyLines={isUnchanged ? [] : problems.filter((each) => each.part === part).map(({ line }) => line)}
        jump={jump?.part === part ? jump : undefined}
        onChange={(text) => {
          setJump(undefined);
          draft.type(part, text);
        }}
      />
      {can('manage') && (
        <Row justify="end">
          <small role="status">{!isUnchanged && t.unsaved(listOf(draft.changed))}</small>
          <Row>
            <Button disabled={isUnchanged} onClick={() => setIsDiscarding(true)}>
              {t.discard}
            </Button>
            <Button
              variant="primary"
              icon={GitCompareArrows}
              disabled={isUnchanged}
              isBusy={review.isPending}
              onClick={() => review.mutate()}
            >
              {t.review}
            </Button>
          </Row>
        </Row>
      )}
      {passed && <Review draft={draft} {...passed} onFailure={showFailure} onClose={() => setVerdict({})} />}
      {isDiscarding && (
        <ActionDialog
          title={t.discardTitle}
          action={t.discard}
          isDestructive
          onConfirm={() => draft.reset().then(() => setVerdict({}))}
          onClose={() => setIsDiscarding(false)}
        >
          <p>{t.unsaved(listOf(draft.changed))}</p>
        </ActionDialog>
      )}
    </Split>
  );
}
