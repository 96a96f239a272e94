import type { Finding } from '#contracts';
import { findingOfDenial, ok, problem, warning } from '../../shared/findings.js';
import type { Said } from '../../shared/inquiry.js';
import type { NumberStanding } from './accounts.js';

const PERMISSIONS = 'whatsapp_business_messaging and whatsapp_business_management';
const ACCOUNT_FIX = `Check business_account_id, and give the token's system user the account with ${PERMISSIONS}`;
const LOWEST_TIERS = ['TIER_50', 'TIER_250'];

function qualityFinding(subject: string, quality: string | null): Finding {
  const detail = `quality is ${quality ?? 'not rated'}`;
  const fix = 'Users are blocking or reporting it: write only to those who asked, and less often';
  if (quality === 'RED') return problem(subject, detail, fix);
  return quality === 'YELLOW' ? warning(subject, detail, fix) : ok(subject, detail);
}

export function diagnoseNumber(phoneNumberId: string, said: Said<NumberStanding>): Finding[] {
  const subject = `number ${phoneNumberId}`;
  if (!said.ok) {
    const fix =
      said.kind === 'unauthorized'
        ? "Generate a system user's token that does not expire, and apply it as access_token"
        : `Check that phone_number_id is the id and not the number, and that the token has ${PERMISSIONS}`;
    return [findingOfDenial(subject, said, fix)];
  }
  const { quality, messaging_tier, throughput_level } = said.value;
  const limits = `tier is ${messaging_tier ?? 'not given'}, throughput ${throughput_level ?? 'not given'}`;
  return [
    ok(subject, 'its token is accepted'),
    qualityFinding(subject, quality),
    LOWEST_TIERS.includes(messaging_tier ?? '')
      ? warning(
          subject,
          limits,
          'To start conversations with more users a day, verify the business with Meta',
        )
      : ok(subject, limits),
  ];
}

export function diagnoseLoneNumber(phoneNumberId: string): Finding {
  return warning(
    `number ${phoneNumberId}`,
    'has no business_account_id, so its templates and its subscription are not checked',
    'Add the id of its WhatsApp Business Account',
  );
}

/** `listed` are the numbers that the configuration puts in the account; `held`, those that Meta does. */
export function diagnoseMembership(accountId: string, listed: string[], held: Said<string[]>): Finding {
  const subject = `account ${accountId}`;
  if (!held.ok) return findingOfDenial(subject, held, ACCOUNT_FIX);
  const strangers = listed.filter((id) => !held.value.includes(id));
  return strangers.length > 0
    ? problem(subject, `does not hold number ${strangers.join(', ')}`, 'Correct its business_account_id')
    : ok(subject, 'holds its numbers');
}

export function diagnoseSubscription(accountId: string, apps: Said<string[]>): Finding {
  const subject = `account ${accountId}`;
  if (!apps.ok) return findingOfDenial(subject, apps, ACCOUNT_FIX);
  return apps.value.length > 0
    ? ok(subject, `sends its webhooks to ${apps.value.join(', ')}`)
    : problem(
        subject,
        'no app is subscribed to it, so no webhook is sent',
        `POST /${accountId}/subscribed_apps to the Graph API, with the number's token`,
      );
}
