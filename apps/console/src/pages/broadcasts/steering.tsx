import { useMutation } from '@tanstack/react-query';
import { Ban, Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { defineTexts, useTexts } from '~/i18n/texts';
import { useSession } from '~/session/session';
import { Button } from '~/ui/button';
import { ActionDialog } from '~/ui/dialog';
import { Failure } from '~/ui/states';
import type { Broadcast } from './summary';

const texts = defineTexts({
  en: {
    pause: 'Pause',
    resume: 'Resume',
    cancel: 'Cancel the broadcast',
    ask: 'Cancel this broadcast?',
    confirm: 'Stop it for good',
    warning: 'Whoever has not had it yet never will, and it cannot be resumed. What was sent stays sent.',
  },
  es: {
    pause: 'Pausar',
    resume: 'Reanudar',
    cancel: 'Cancelar la difusión',
    ask: '¿Cancelar esta difusión?',
    confirm: 'Detenerla para siempre',
    warning: 'Quien aún no la tenga ya no la recibirá, y no se podrá reanudar. Lo enviado no se retira.',
  },
});

export function Steering({ broadcast: { id, status } }: { broadcast: Broadcast }): ReactNode {
  const t = useTexts(texts);
  const { api, can } = useSession();
  const [isAsking, setIsAsking] = useState(false);
  const verb = status === 'paused' ? 'resume' : 'pause';
  const steer = useMutation({ mutationFn: () => api.broadcasts[verb](id) });
  if (!can('send') || status === 'completed' || status === 'cancelled') return null;

  return (
    <>
      <Failure error={steer.error} />
      <Button
        variant={verb === 'resume' ? 'primary' : 'plain'}
        icon={verb === 'resume' ? Play : Pause}
        isBusy={steer.isPending}
        // By the second click of two, Pause may have become Resume.
        onClick={({ detail }) => detail <= 1 && steer.mutate()}
      >
        {t[verb]}
      </Button>
      <Button variant="quiet" icon={Ban} onClick={() => setIsAsking(true)}>
        {t.cancel}
      </Button>
      {isAsking && (
        <ActionDialog
          title={t.ask}
          action={t.confirm}
          isDestructive
          onConfirm={() => api.broadcasts.cancel(id)}
          onClose={() => setIsAsking(false)}
        >
          <p>{t.warning}</p>
        </ActionDialog>
      )}
    </>
  );
}
