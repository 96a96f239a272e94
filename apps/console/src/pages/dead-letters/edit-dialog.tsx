import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { defineTexts, useTexts } from '~/i18n/texts';
import { useSession } from '~/session/session';
import { Button } from '~/ui/button';
import { Dialog } from '~/ui/dialog';
import { Form, TextArea } from '~/ui/form';
import { Row } from '~/ui/layout';
import { Failure } from '~/ui/states';
import { type Letter, textAt } from './payload';
import { sharedTexts } from './texts';

/** Only for the hint: the API decides. */
const KEY_MAY_EDIT = 'text, command, button, form, content, call.params, metadata';

const texts = defineTexts({
  en: {
    heading: 'Edit and retry',
    forKey: `A key may change only ${KEY_MAY_EDIT}.`,
    forOperator: 'Anything may change but its ids, its channel and an event’s chat.',
    deadline: 'Remove deadline_at to have it handled late.',
    interaction: 'Remove to.interaction to send it to the channel instead.',
    notJson: 'This is not valid JSON:',
    cancel: 'Cancel',
  },
  es: {
    heading: 'Editar y reintentar',
    forKey: `Una clave solo puede cambiar ${KEY_MAY_EDIT}.`,
    forOperator: 'Se puede cambiar todo salvo sus ids, su canal y el chat de un evento.',
    deadline: 'Quita deadline_at para procesarlo fuera de plazo.',
    interaction: 'Quita to.interaction para enviarlo al canal.',
    notJson: 'No es JSON válido:',
    cancel: 'Cancelar',
  },
});

function syntaxFaultOf(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return (error as SyntaxError).message;
  }
}

interface Props {
  letter: Letter;
  onRetried: () => void;
  onClose: () => void;
}

export function EditDialog({ letter: { id, payload }, onRetried, onClose }: Props): ReactNode {
  const t = { ...useTexts(sharedTexts), ...useTexts(texts) };
  const { api, isOperator } = useSession();
  const [text, setText] = useState(() => JSON.stringify(payload ?? null, undefined, 2));
  const retry = useMutation({
    mutationFn: () => api.deadLetters.retry(id, { payload: JSON.parse(text) as unknown }),
    onSuccess: onRetried,
  });
  const fault = syntaxFaultOf(text);
  const hints = [
    isOperator ? t.forOperator : t.forKey,
    textAt(payload, 'deadline_at') && t.deadline,
    textAt(payload, 'to', 'interaction', 'id') && t.interaction,
  ];
  return (
    <Dialog title={t.heading} isWide isLocked={retry.isPending} onClose={onClose}>
      <Form onSubmit={() => retry.mutate()}>
        <p>{hints.filter(Boolean).join(' ')}</p>
        <TextArea
          isCode
          rows={18}
          label={t.payload}
          value={text}
          onChange={setText}
          error={fault && `${t.notJson} ${fault}`}
        />
        <Failure error={retry.error} />
        <Row justify="end">
          <Button disabled={retry.isPending} onClick={onClose}>
            {t.cancel}
          </Button>
          <Button type="submit" variant="primary" disabled={fault !== undefined} isBusy={retry.isPending}>
            {t.retry}
          </Button>
        </Row>
      </Form>
    </Dialog>
  );
}
