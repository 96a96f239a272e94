import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

/** The business accounts in which the reader has a number, each as `<bot>/<account>`. */
export const ACCOUNTS_SETTING = 'relevo.business_accounts';

export const templateOwnersMigration = sqlMigration(
  'TemplateOwners1798243200002',
  `
-- "tenant_id" is a template's author. One that has none is "common" to its account, and is the steward's.
ALTER TABLE ${SCHEMA}.templates ADD common boolean NOT NULL DEFAULT true;
UPDATE ${SCHEMA}.templates AS template SET tenant_id = author.tenant_id, common = false
FROM ${SCHEMA}.template_authors AS author
WHERE (author.business_account_id, author.name) = (template.business_account_id, template.name);

CREATE POLICY common_rows ON ${SCHEMA}.templates FOR SELECT USING (
  common AND bot_id || '/' || business_account_id = ANY (string_to_array(current_setting('${ACCOUNTS_SETTING}', true), ' '))
);
`,
);
