import { expect } from 'vitest';
import { useInstallation } from '../support/fixture.js';
import { ONE_PROCESS } from '../support/installation.js';
import { until } from '../support/until.js';

/** No private address is allowed, so only the operator's handlers can reach the tests' own. */
export const context = useInstallation(ONE_PROCESS, () => ({ RELEVO_EGRESS_ALLOW: '' }));

export const KEPT = { keep: true };
export const user = 15550001;

export type Api = typeof context.relevo.api;

/** Makes an edit as the operator, and returns once it is in force. */
export async function edit(method: string, path: string, body?: unknown) {
  const { relevo } = context;
  const answer = await relevo.api(method, path, body);
  expect(answer.status, `${answer.body?.detail}`).toBeLessThan(300);
  await settled();
  return answer.body;
}

export async function settled() {
  await context.relevo.apply({});
}

/** Waits until a list has `count` items, and returns them. */
export function listed(api: Api, path: string, count = 1) {
  return until(`${path} has ${count} items`, async () => {
    const { body } = await api('GET', path);
    return body.data?.length >= count && body.data;
  });
}

export async function itemsAt(api: Api, path: string) {
  const { status, body } = await api('GET', path);
  expect(status, `${body.detail}`).toBe(200);
  return body.data;
}
