import type { ReactNode } from 'react';
import { botPath, useFilters, useHref } from '~/data/address';
import { defineTexts, useTexts } from '~/i18n/texts';
import { useSession } from '~/session/session';
import { LinkButton } from '~/ui/button';
import { Facts, Row } from '~/ui/layout';
import { Notice } from '~/ui/states';
import { Copyable } from '~/ui/values';
import { webhookUrlOf } from '../bot';
import styles from '../bots.module.css';
import type { Plan } from './plan';

const META_FIELDS =
  'messages, user_preferences, account_update, phone_number_quality_update, business_capability_update, message_template_status_update, message_template_quality_update, template_category_update';

const texts = defineTexts({
  en: {
    added: (id: string) => `${id} was added.`,
    url: 'Webhook URL',
    secret: { telegram: 'Webhook secret', whatsapp: 'Verify token' },
    once: 'Copy it now: it is not shown again.',
    guessed:
      "RELEVO_PUBLIC_URL is not set, so this is the console's own address. The platform needs a public HTTPS one that leads to the same path.",
    polling: 'Relevo is already polling Telegram, so there is no webhook to set.',
    registered: 'Relevo registers this webhook with Telegram by itself.',
    setWebhook: "Call Telegram's setWebhook with this URL, and the secret as secret_token.",
    gateway: 'Relevo connects to the Gateway by itself, so the webhook URL is optional.',
    endpoint: 'In the Developer Portal, give this URL as the Interactions Endpoint URL.',
    invite: 'Invite the bot to a server. While it is in none, the check below gives the link.',
    callback: "In the app's WhatsApp configuration, give this URL as the callback, with the verify token.",
    subscribe: `Subscribe there to ${META_FIELDS}.`,
    write: 'Run the check below, and then write to the bot.',
    routes: 'Edit its routes',
    open: 'Go to the bot',
  },
  es: {
    added: (id) => `Se ha añadido ${id}.`,
    url: 'URL del webhook',
    secret: { telegram: 'Secreto del webhook', whatsapp: 'Token de verificación' },
    once: 'Cópialo ahora: no se volverá a mostrar.',
    guessed:
      'RELEVO_PUBLIC_URL no está definida, así que esta es la dirección de la propia consola. La plataforma necesita una HTTPS pública que lleve a la misma ruta.',
    polling: 'Relevo ya está sondeando Telegram, así que no hay ningún webhook que configurar.',
    registered: 'Relevo registra este webhook en Telegram por su cuenta.',
    setWebhook: 'Llama a setWebhook de Telegram con esta URL y con el secreto como secret_token.',
    gateway: 'Relevo se conecta al Gateway por su cuenta, así que la URL del webhook es opcional.',
    endpoint: 'En el Developer Portal, pon esta URL como Interactions Endpoint URL.',
    invite:
      'Invita al bot a un servidor. Mientras no esté en ninguno, la comprobación de abajo da el enlace.',
    callback:
      'En la configuración de WhatsApp de la app, pon esta URL como devolución de llamada, con el token de verificación.',
    subscribe: `Suscríbete ahí a ${META_FIELDS}.`,
    write: 'Haz la comprobación de abajo y después escríbele al bot.',
    routes: 'Editar sus rutas',
    open: 'Ir al bot',
  },
});

type Task =
  'polling' | 'registered' | 'setWebhook' | 'gateway' | 'endpoint' | 'invite' | 'callback' | 'subscribe';

function tasksOf({ channel, mode, gateway }: Plan, hasPublicUrl: boolean): Task[] {
  if (channel === 'whatsapp') return ['callback', 'subscribe'];
  if (channel === 'discord') return [gateway ? 'gateway' : 'endpoint', 'invite'];
  if (mode === 'polling') return ['polling'];
  return [hasPublicUrl ? 'registered' : 'setWebhook'];
}

export function NextSteps({ plan }: { plan: Plan }): ReactNode {
  const t = useTexts(texts);
  const { public_url } = useSession();
  const href = useHref();
  // Under another tenant, the bot's page would find none of its troubles or conversations.
  const view = { tenant: useFilters('tenant')[0].tenant && plan.tenant };
  const { channel } = plan;
  const id = plan.id.trim();
  const tasks = tasksOf(plan, public_url !== null);
  const hasUrl = !tasks.includes('polling');
  const needsSecret = tasks.includes('setWebhook') || tasks.includes('callback');
  const secret = (
    <>
      <Copyable value={plan.secret} />
      <p>
        <small>{t.once}</small>
      </p>
    </>
  );
  return (
    <>
      <Notice tone="good">{t.added(id)}</Notice>
      {hasUrl && (
        <Facts
          items={[
            [t.url, <Copyable key="url" value={webhookUrlOf({ channel, id }, public_url)} />],
            [t.secret[channel === 'whatsapp' ? channel : 'telegram'], needsSecret && secret],
          ]}
        />
      )}
      {hasUrl && public_url === null && <Notice tone="warn">{t.guessed}</Notice>}
      <ol className={styles.tasks}>
        {[...tasks, 'write' as const].map((task) => (
          <li key={task}>{t[task]}</li>
        ))}
      </ol>
      <Row justify="end">
        <LinkButton to={href(['tenants', plan.tenant, 'routes'], view)}>{t.routes}</LinkButton>
        <LinkButton variant="primary" to={href(botPath(id), view)}>
          {t.open}
        </LinkButton>
      </Row>
    </>
  );
}
