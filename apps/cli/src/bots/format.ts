import type { BotCheck } from '#contracts';
import { countOf, formatTable, printable } from '../terminal.js';

export function formatCheck({ bot_id, channel, findings }: BotCheck): string {
  const rows = findings.flatMap(({ status, subject, detail, fix }) => [
    ['', status, subject, detail],
    ...(fix === undefined ? [] : [['', '', '', `Fix: ${fix}`]]),
  ]);
  return `${printable(`${bot_id} (${channel})`)}\n${formatTable(rows)}`;
}

export function formatSummary(checks: readonly BotCheck[]): string {
  const findings = checks.flatMap((check) => check.findings);
  const count = (status: string): string =>
    countOf(findings.filter((finding) => finding.status === status).length, status);
  return `Checked ${countOf(checks.length, 'bot')}: ${count('problem')}, ${count('warning')}.`;
}
