import type * as otel from '@opentelemetry/api';
import * as prom from 'prom-client';
import { Series } from './series.js';
import { bounded, chooseLabelledTenants, type Labels } from './tenant-labels.js';

const SECONDS_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 600];
const UPPER_BOUNDS = [...SECONDS_BUCKETS, Infinity];

export const metricsRegistry = new prom.Registry();

const metrics: Metric[] = [];

interface Sample {
  metricName?: string;
  labels: Record<string, string | number>;
  value: number;
}

/**
 * Prometheus can always scrape a metric. Once it has a meter, it is pushed over OTLP as well. prom-client only writes
 * it out: its own counters sort and join the labels at every use, a dozen times a message.
 */
abstract class Metric {
  constructor(
    protected readonly name: string,
    protected readonly help: string,
    type: 'counter' | 'histogram' | 'gauge',
  ) {
    const get = (): object => ({ name, help, type, values: this.samples() });
    metricsRegistry.registerMetric({ name, get } as unknown as prom.Metric);
    metrics.push(this);
  }

  abstract pushThrough(meter: otel.Meter): void;

  protected abstract samples(): Sample[];
}

/** One that adds up over the life of the process. */
abstract class Cumulative<Label extends string, Value> extends Metric {
  constructor(
    name: string,
    help: string,
    type: 'counter' | 'histogram',
    readonly series: Series<Label, Value>,
  ) {
    super(name, help, type);
  }
}

export class Counter<Label extends string> extends Cumulative<Label, { count: number }> {
  private pushed: otel.Counter | undefined;

  constructor(name: string, help: string, labelNames: Label[]) {
    super(name, help, 'counter', new Series(labelNames, () => ({ count: 0 })));
  }

  inc(labels: Labels<Label>, amount = 1): void {
    const series = bounded(labels);
    this.series.at(series).count += amount;
    this.pushed?.add(amount, series);
  }

  pushThrough(meter: otel.Meter): void {
    this.pushed = meter.createCounter(this.name, { description: this.help });
  }

  protected samples(): Sample[] {
    return this.series.all().map(([labels, { count }]) => ({ labels, value: count }));
  }
}

/** A histogram of seconds. */
export class Durations<Label extends string> extends Cumulative<Label, { sum: number; counts: number[] }> {
  private pushed: otel.Histogram | undefined;

  constructor(name: string, help: string, labelNames: Label[]) {
    super(
      name,
      help,
      'histogram',
      new Series(labelNames, () => ({ sum: 0, counts: UPPER_BOUNDS.map(() => 0) })),
    );
  }

  /** Times taken from two machines' clocks can be negative, and count as none. */
  observeMs(labels: Labels<Label>, ms: number): void {
    const [series, seconds] = [bounded(labels), ms > 0 ? ms / 1000 : 0];
    const histogram = this.series.at(series);
    const bucket = UPPER_BOUNDS.findIndex((bound) => seconds <= bound);
    histogram.counts[bucket] = (histogram.counts[bucket] ?? 0) + 1;
    histogram.sum += seconds;
    this.pushed?.record(seconds, series);
  }

  pushThrough(meter: otel.Meter): void {
    this.pushed = meter.createHistogram(this.name, {
      description: this.help,
      unit: 's',
      advice: { explicitBucketBoundaries: SECONDS_BUCKETS },
    });
  }

  protected samples(): Sample[] {
    return this.series.all().flatMap(([labels, { sum, counts }]) => {
      let total = 0;
      const buckets = counts.map((count, index) => ({
        metricName: `${this.name}_bucket`,
        labels: { le: SECONDS_BUCKETS[index] ?? '+Inf', ...labels },
        value: (total += count),
      }));
      return [
        ...buckets,
        { metricName: `${this.name}_sum`, labels, value: sum },
        { metricName: `${this.name}_count`, labels, value: total },
      ];
    });
  }
}

export type Reading<Label extends string> = [labels: Labels<Label>, value: number];

/** Shows each source's latest readings. Those that fall into one series are merged, by default as a sum. */
export class Gauge<Label extends string> extends Metric {
  private readonly bySource = new Map<object, { readings: Reading<Label>[]; untilMs: number }>();

  constructor(
    name: string,
    help: string,
    private readonly labelNames: Label[],
    private readonly merge = (a: number, b: number): number => a + b,
  ) {
    super(name, help, 'gauge');
  }

  /** Readings that are not renewed within `validMs` vanish, so that a failing source shows no stale figure. */
  report(source: object, readings: Reading<Label>[], validMs = Infinity): void {
    if (readings.length === 0) this.bySource.delete(source);
    else this.bySource.set(source, { readings, untilMs: performance.now() + validMs });
  }

  pushThrough(meter: otel.Meter): void {
    meter
      .createObservableGauge(this.name, { description: this.help })
      .addCallback((result) => this.samples().forEach(({ labels, value }) => result.observe(value, labels)));
  }

  protected samples(): Sample[] {
    const series = new Series(this.labelNames, (): number[] => []);
    for (const { readings, untilMs } of this.bySource.values()) {
      if (performance.now() > untilMs) continue;
      for (const [labels, value] of readings) series.at(bounded(labels)).push(value);
    }
    return series
      .all()
      .map(([labels, values]) => ({ labels, value: values.reduce((a, b) => this.merge(a, b)) }));
  }
}

export function collectProcessMetrics(): void {
  // The default samples the event loop every 10 ms, which is most of an idle process's CPU.
  prom.collectDefaultMetrics({ register: metricsRegistry, eventLoopMonitoringPrecision: 200 });
}

export function pushMetricsThrough(meter: otel.Meter): void {
  for (const metric of metrics) metric.pushThrough(meter);
}

/** Gives these tenants series of their own, and removes the series of any that have lost their place. */
export function labelTenants(tenantIds: readonly string[]): void {
  const dropped = chooseLabelledTenants(tenantIds);
  if (dropped.size === 0) return;
  for (const metric of metrics)
    if (metric instanceof Cumulative) metric.series.drop(({ tenant_id = '' }) => dropped.has(tenant_id));
}
