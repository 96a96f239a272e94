import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

const SECONDS_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600];

export const metricsRegistry = new Registry();

export function collectProcessMetrics(): void {
  // The default samples the event loop every 10 ms, which is most of an idle process's CPU.
  collectDefaultMetrics({ register: metricsRegistry, eventLoopMonitoringPrecision: 200 });
}

export function counter<Label extends string>(
  name: string,
  help: string,
  labelNames: Label[],
): Counter<Label> {
  return new Counter({ name, help, labelNames, registers: [metricsRegistry] });
}

export function gauge<Label extends string>(name: string, help: string, labelNames: Label[]): Gauge<Label> {
  return new Gauge({ name, help, labelNames, registers: [metricsRegistry] });
}

export function secondsHistogram<Label extends string>(
  name: string,
  help: string,
  labelNames: Label[],
): Histogram<Label> {
  return new Histogram({ name, help, labelNames, buckets: SECONDS_BUCKETS, registers: [metricsRegistry] });
}
