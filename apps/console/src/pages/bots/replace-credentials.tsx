import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import type { Api } from 'relevo/sdk';
import { readEditable } from '~/data/editable';
import { defineTexts, useTexts } from '~/i18n/texts';
import { useSession } from '~/session/session';
import { Button } from '~/ui/button';
import { Dialog } from '~/ui/dialog';
import { Form, Select } from '~/ui/form';
import { Row } from '~/ui/layout';
import { Failure, Notice } from '~/ui/states';
import { useToast } from '~/ui/toasts';
import type { ShownBot } from './bot';
import { type Credential, CredentialFields, type Credentials, filledIn, unlessShownAt } from './credentials';
import { type Check, Findings } from './findings';

const texts = defineTexts({
  en: {
    title: 'Replace credentials',
    about:
      'A field that you leave empty keeps its stored value. The platform is asked before anything is saved.',
    number: 'Number',
    refused: 'The check found a problem, so nothing was saved.',
    cancel: 'Cancel',
    save: 'Check and save',
    force: 'Save anyway',
    saved: 'Credentials replaced',
  },
  es: {
    title: 'Sustituir credenciales',
    about: 'Un campo vacío conserva su valor guardado. Antes de guardar se consulta a la plataforma.',
    number: 'Número',
    refused: 'La comprobación encontró un problema, así que no se guardó nada.',
    cancel: 'Cancelar',
    save: 'Comprobar y guardar',
    force: 'Guardar de todos modos',
    saved: 'Credenciales sustituidas',
  },
});

function replaceableIn({ channel, mode, numbers }: ShownBot): Credential[] {
  if (channel === 'telegram') return mode === 'polling' ? ['token'] : ['token', 'webhook_secret'];
  if (channel === 'discord') return ['token', 'public_key'];
  return [...(numbers?.length ? (['access_token'] as const) : []), 'app_secret', 'verify_token'];
}

/** Every other secret stays the marker that it was read as. */
function withCredentials(
  bot: ShownBot,
  { access_token, ...own }: Credentials,
  numberId: string,
): Api.BotsCreateBody {
  const numbers = bot.numbers?.map((number) =>
    access_token && number.phone_number_id === numberId ? { ...number, access_token } : number,
  );
  return { ...bot, ...own, numbers } as unknown as Api.BotsCreateBody;
}

export function ReplaceCredentials({ bot, onClose }: { bot: ShownBot; onClose: () => void }): ReactNode {
  const t = useTexts(texts);
  const { api } = useSession();
  const toast = useToast();
  const numberIds = bot.numbers?.map(({ phone_number_id }) => phone_number_id) ?? [];
  const [numberId, setNumberId] = useState(numberIds[0] ?? '');
  const [values, setValues] = useState<Credentials>({});
  const [failedCheck, setFailedCheck] = useState<Check>();
  const names = replaceableIn(bot);
  const [isSaving, setIsSaving] = useState(false);
  const isCancelled = useRef(false);
  function cancel(): void {
    isCancelled.current = true;
    onClose();
  }

  const save = useMutation({
    async mutationFn({ isForced }: { isForced: boolean }) {
      const { document, ifUnchanged } = await readEditable<ShownBot>(api, 'bots', bot.id);
      const next = withCredentials(document, filledIn(values), numberId);
      const check = isForced
        ? undefined
        : await api.bots.checkCredentials(next, { query: { replace: 'true' } });
      if (check?.status === 'problem') return setFailedCheck(check);
      if (isCancelled.current) return;
      setIsSaving(true);
      await api.bots.replace(bot.id, next, ifUnchanged).finally(() => setIsSaving(false));
      toast(t.saved);
      onClose();
    },
  });

  return (
    <Dialog title={t.title} isLocked={isSaving} onClose={cancel}>
      <Form onSubmit={() => save.mutate({ isForced: false })}>
        <p>{t.about}</p>
        {numberIds.length > 1 && (
          <Select
            label={t.number}
            value={numberId}
            options={numberIds.map((id) => [id, id])}
            onChange={(id) => {
              setNumberId(id);
              setFailedCheck(undefined);
            }}
          />
        )}
        <CredentialFields
          names={names}
          values={values}
          error={save.error}
          onChange={(next) => {
            setValues(next);
            setFailedCheck(undefined);
          }}
        />
        <Failure error={unlessShownAt(names, save.error)} />
        {failedCheck && (
          <>
            <Notice tone="bad">{t.refused}</Notice>
            <Findings check={failedCheck} />
          </>
        )}
        <Row justify="end">
          <Button disabled={isSaving} onClick={cancel}>
            {t.cancel}
          </Button>
          {failedCheck && (
            <Button disabled={save.isPending} onClick={() => save.mutate({ isForced: true })}>
              {t.force}
            </Button>
          )}
          <Button
            type="submit"
            variant="primary"
            disabled={Object.keys(filledIn(values)).length === 0}
            isBusy={save.isPending}
          >
            {t.save}
          </Button>
        </Row>
      </Form>
    </Dialog>
  );
}
