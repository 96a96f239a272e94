import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { ApiError } from 'relevo/sdk';
import { useFilters, useHref } from '~/data/address';
import { randomText } from '~/data/random';
import { defineTexts, useTexts } from '~/i18n/texts';
import { useSession, useTenantId } from '~/session/session';
import { Button } from '~/ui/button';
import { Form } from '~/ui/form';
import { Card, Row, Stack } from '~/ui/layout';
import { LeaveGuard } from '~/ui/leave-guard';
import { Page } from '~/ui/page';
import { Failure, Notice } from '~/ui/states';
import styles from '../bots.module.css';
import { CheckCard } from '../check-card';
import { complaintAbout, filledIn, unlessShownAt } from '../credentials';
import { Findings } from '../findings';
import { CredentialsStep } from './credentials-step';
import { NextSteps } from './next-steps';
import { ASKED_FOR, botOf, type Plan } from './plan';
import { PlatformStep } from './platform-step';

const STEPS = ['platform', 'credentials', 'check', 'done'] as const;
type Step = (typeof STEPS)[number];

const FIRST_STEP_FIELDS = ['id', 'tenant'];

const texts = defineTexts({
  en: {
    title: 'Add a bot',
    bots: 'Bots',
    progress: 'Steps',
    steps: { platform: 'Platform', credentials: 'Credentials', check: 'Result', done: 'Next steps' },
    accepted: 'The platform accepts these credentials. Nothing is saved yet.',
    refused: 'The check found a problem. Nothing is saved yet.',
    appSecret: "The app secret is not tested here. If it is wrong, Meta's webhooks are refused.",
    back: 'Back',
    next: 'Next',
    check: 'Check credentials',
    add: 'Add the bot',
    force: 'Add it anyway',
  },
  es: {
    title: 'Añadir un bot',
    bots: 'Bots',
    progress: 'Pasos',
    steps: {
      platform: 'Plataforma',
      credentials: 'Credenciales',
      check: 'Resultado',
      done: 'Qué sigue',
    },
    accepted: 'La plataforma acepta estas credenciales. Todavía no se ha guardado nada.',
    refused: 'La comprobación encontró un problema. Todavía no se ha guardado nada.',
    appSecret:
      'La clave secreta de la app no se comprueba aquí. Si es incorrecta, se rechazan los webhooks de Meta.',
    back: 'Atrás',
    next: 'Siguiente',
    check: 'Comprobar credenciales',
    add: 'Añadir el bot',
    force: 'Añadirlo de todos modos',
  },
});

function isAboutFirstStep(error: Error): boolean {
  const isIdInUse = error instanceof ApiError && error.status === 409;
  return isIdInUse || FIRST_STEP_FIELDS.some((name) => complaintAbout(name, error));
}

function Progress({ step }: { step: Step }): ReactNode {
  const t = useTexts(texts);
  const current = useRef<HTMLLIElement>(null);
  const shown = useRef(step);
  // The button that had the focus is gone, or means something else now.
  useEffect(() => {
    if (shown.current !== step) current.current?.focus();
    shown.current = step;
  }, [step]);
  return (
    <ol aria-label={t.progress} className={styles.steps}>
      {STEPS.map((each) => (
        <li key={each} {...(each === step && { ref: current, tabIndex: -1, 'aria-current': 'step' })}>
          {t.steps[each]}
        </li>
      ))}
    </ol>
  );
}

export function AddBot(): ReactNode {
  const t = useTexts(texts);
  const { api, public_url, isOperator } = useSession();
  const href = useHref();
  const [wished] = useFilters('for');
  const tenantInView = useTenantId();
  const tenant = (isOperator ? wished.for : undefined) ?? tenantInView ?? '';
  const [step, setStep] = useState<Step>('platform');
  const [plan, setPlan] = useState<Plan>(() => ({
    channel: 'telegram',
    id: '',
    tenant,
    credentials: {},
    mode: public_url ? 'webhook' : 'polling',
    gateway: true,
    secret: randomText(),
  }));
  const check = useMutation({
    mutationFn: () => api.bots.checkCredentials(botOf(plan)),
    onSuccess: () => setStep('check'),
    onError: (error) => isAboutFirstStep(error) && setStep('platform'),
  });
  const add = useMutation({
    mutationFn: () => api.bots.create(botOf(plan)),
    onSuccess: () => setStep('done'),
  });

  function change(changed: Partial<Plan>): void {
    // What is added must be what was checked.
    if (check.isPending) return;
    setPlan({ ...plan, ...changed });
    check.reset();
    add.reset();
  }
  const fields = { plan, error: check.error, onChange: change };
  const hasProblem = check.data?.status === 'problem';
  const isUnsaved = step !== 'done' && Object.keys(filledIn(plan.credentials)).length > 0;

  return (
    <Page title={t.title} back={{ to: href(['bots']), label: t.bots }}>
      <div className={styles.wizard}>
        <Stack>
          <Progress step={step} />
          <Card>
            {step === 'platform' && (
              <Form onSubmit={() => setStep('credentials')}>
                <PlatformStep {...fields} />
                <Failure
                  error={unlessShownAt([...FIRST_STEP_FIELDS, ...ASKED_FOR[plan.channel]], check.error)}
                />
                <Row justify="end">
                  <Button type="submit" variant="primary">
                    {t.next}
                  </Button>
                </Row>
              </Form>
            )}
            {step === 'credentials' && (
              <Form onSubmit={() => check.mutate()}>
                <CredentialsStep {...fields} />
                <Failure error={unlessShownAt(ASKED_FOR[plan.channel], check.error)} />
                <Row justify="between">
                  <Button disabled={check.isPending} onClick={() => setStep('platform')}>
                    {t.back}
                  </Button>
                  <Button type="submit" variant="primary" isBusy={check.isPending}>
                    {t.check}
                  </Button>
                </Row>
              </Form>
            )}
            {step === 'check' && check.data && (
              <>
                <Notice tone={hasProblem ? 'bad' : 'good'}>{hasProblem ? t.refused : t.accepted}</Notice>
                <Findings check={check.data} />
                {plan.channel === 'whatsapp' && <small>{t.appSecret}</small>}
                <Failure error={add.error} />
                <Row justify="between">
                  <Button
                    variant={hasProblem ? 'primary' : 'plain'}
                    disabled={add.isPending}
                    onClick={() => setStep('credentials')}
                  >
                    {t.back}
                  </Button>
                  <Button
                    variant={hasProblem ? 'plain' : 'primary'}
                    isBusy={add.isPending}
                    onClick={() => add.mutate()}
                  >
                    {hasProblem ? t.force : t.add}
                  </Button>
                </Row>
              </>
            )}
            {step === 'done' && <NextSteps plan={plan} />}
          </Card>
          {step === 'done' && <CheckCard botId={plan.id.trim()} />}
        </Stack>
      </div>
      {isUnsaved && <LeaveGuard within={['/bots/new']} />}
    </Page>
  );
}
