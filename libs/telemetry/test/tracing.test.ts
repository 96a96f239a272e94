import { expect, it, onTestFinished, vi } from 'vitest';
import { SpanKind, startSpan } from '#telemetry';

const begin = () =>
  startSpan({ service: 'untraced', tenantId: null }, { name: 'receive', kind: SpanKind.SERVER });

it('gives an unrecorded trace a valid id that begins with its second and is otherwise its own', () => {
  vi.useFakeTimers({ now: 0x6b3f_0000 * 1000, toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const spans = Array.from({ length: 1000 }, begin);
  for (const { traceparent } of spans) expect(traceparent).toMatch(/^00-6b3f0000[\da-f]{24}-[\da-f]{16}-00$/);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1000);
});
