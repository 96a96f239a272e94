import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { defineTexts, useTexts } from '~/i18n/texts';
import { Button } from './button';
import styles from './dialog.module.css';
import { Form } from './form';
import { Row, Stack } from './layout';
import { Failure } from './states';

const texts = defineTexts({
  en: { close: 'Close', cancel: 'Cancel' },
  es: { close: 'Cerrar', cancel: 'Cancelar' },
});

interface DialogProps {
  title: string;
  isWide?: boolean;
  /** A request that has left cannot be called back, and its outcome has to be seen. */
  isLocked?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. The browser traps the focus, and gives it back afterwards. */
export function Dialog({ title, isWide, isLocked, onClose, children }: DialogProps): ReactNode {
  const t = useTexts(texts);
  const titleId = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      className={styles.dialog}
      data-wide={isWide}
      onCancel={(event) => isLocked && event.preventDefault()}
      onClose={({ target, currentTarget }) => {
        if (target !== currentTarget || currentTarget.open) return;
        // A browser obeys a second Escape whatever the page says.
        if (isLocked) currentTarget.showModal();
        else onClose();
      }}
    >
      <h2 id={titleId}>{title}</h2>
      <Stack>{children}</Stack>
      <div className={styles.close}>
        <Button variant="quiet" icon={X} aria-label={t.close} disabled={isLocked} onClick={onClose} />
      </div>
    </dialog>
  );
}

interface ActionDialogProps extends DialogProps {
  /** The verb on its button. */
  action: string;
  isDestructive?: boolean;
  onConfirm: () => Promise<unknown>;
}

/** Asks before it acts, with any fields that the act needs. It closes on success, and shows a failure. */
export function ActionDialog({
  action,
  isDestructive,
  onConfirm,
  children,
  ...dialog
}: ActionDialogProps): ReactNode {
  const t = useTexts(texts);
  const act = useMutation({ mutationFn: () => onConfirm(), onSuccess: () => dialog.onClose() });
  return (
    <Dialog {...dialog} isLocked={act.isPending}>
      <Form onSubmit={() => act.mutate()}>
        {children}
        <Failure error={act.error} />
        <Row justify="end">
          <Button disabled={act.isPending} onClick={dialog.onClose}>
            {t.cancel}
          </Button>
          <Button type="submit" variant={isDestructive ? 'danger' : 'primary'} isBusy={act.isPending}>
            {action}
          </Button>
        </Row>
      </Form>
    </Dialog>
  );
}
