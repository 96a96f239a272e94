import type { EncryptionStatus } from '#contracts';
import { formatTable, printable } from '../terminal.js';

function verdictOn({
  key,
  setting,
  can_be_dropped,
  needed_until,
}: EncryptionStatus['old_keys'][number]): string {
  const subject = `${setting} (${key})`;
  if (can_be_dropped)
    return `${subject} can be dropped. Keep the key for as long as the backups made under it.`;
  if (needed_until)
    return `${subject} can be dropped after ${needed_until}, when its last media link expires.`;
  return `${subject} is still needed.`;
}

export function formatStatus({ current, complete, in_use, old_keys }: EncryptionStatus): string {
  const rows = in_use.map(({ key, setting, data_keys, v1_secrets }) => [
    key,
    setting ?? 'not given',
    String(data_keys),
    String(v1_secrets),
  ]);
  const verdicts = [
    complete
      ? `Everything is under the current key, ${current}.`
      : `Run "relevo secrets rotate" to move everything under ${current}.`,
    ...old_keys.map(verdictOn),
  ];
  const table =
    rows.length > 0
      ? formatTable([['KEY', 'SETTING', 'DATA KEYS', 'V1 SECRETS'], ...rows])
      : 'No secret is stored.';
  return [table, '', ...verdicts.map(printable)].join('\n');
}
