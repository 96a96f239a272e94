import { median, percentile } from './measure.js';

export function whole(value: number) {
  return Math.round(value).toLocaleString('en');
}

export function milliseconds(value: number) {
  return `${value.toFixed(1)} ms`;
}

export function spread(valuesMs: number[]) {
  return `median ${milliseconds(median(valuesMs))}, p99 ${milliseconds(percentile(valuesMs, 0.99))}`;
}

export function percent(fraction: number) {
  return `${(fraction * 100).toFixed(1)}%`;
}

export function report(what: string, figure: string) {
  console.log(`  ${what.padEnd(52)} ${figure}`);
}

export function reportCpu(cpuMicros: Record<string, number>) {
  const each = Object.entries(cpuMicros).map(([name, micros]) => `${name} ${whole(micros)}`);
  report('  CPU a message, µs', each.join(', '));
}

/** Prints the median of some floods, each of them, and where the CPU went. Returns the median. */
export function reportFloods(
  what: string,
  floods: { perSecond: number; cpuMicros: Record<string, number> }[],
) {
  const perSecond = median(floods.map((flood) => flood.perSecond));
  const each = floods.length > 1 ? `  (${floods.map((flood) => whole(flood.perSecond)).join('; ')})` : '';
  report(what, `${whole(perSecond)}/s${each}`);
  const components = Object.keys(floods[0].cpuMicros);
  reportCpu(
    Object.fromEntries(
      components.map((name) => [name, median(floods.map(({ cpuMicros }) => cpuMicros[name]))]),
    ),
  );
  return perSecond;
}
