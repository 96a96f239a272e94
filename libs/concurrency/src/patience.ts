import { performance } from 'node:perf_hooks';

const SAMPLE_MS = 200;

/** The shares of its time that the thread works, between which it comes to count as busy, and then as saturated. */
const BUSY = { from: 0.3, to: 0.5 };
const SATURATED = { from: 0.8, to: 0.9 };

let sample = performance.eventLoopUtilization();
let sampledAtMs = performance.now();
let busyness = 0;
/** Smoothed first, so that one stall does not pass for saturation. */
let usualUtilization = 0;

function degreeOf(utilization: number, { from, to }: typeof BUSY): number {
  return Math.min(Math.max((utilization - from) / (to - from), 0), 1) || 0;
}

/**
 * How long work should wait for company. A batch of one costs nearly as much as a batch of ten, so left alone, small
 * batches take all the CPU there is. It waits not at all while the thread has time to spare, and `busyMs` when it is
 * busy. A saturated thread takes longer to produce the company, and has other work meanwhile, so it allows `saturatedMs`.
 */
export function patienceMs(busyMs: number, saturatedMs = busyMs): number {
  const nowMs = performance.now();
  if (nowMs - sampledAtMs >= SAMPLE_MS) {
    const latest = performance.eventLoopUtilization();
    const { utilization } = performance.eventLoopUtilization(latest, sample);
    // Halfway for each sample's time, or waiting would relieve the thread, end itself and begin again.
    const weight = 1 - 0.5 ** ((nowMs - sampledAtMs) / SAMPLE_MS);
    busyness += (degreeOf(utilization, BUSY) - busyness) * weight;
    usualUtilization += ((utilization || 0) - usualUtilization) * weight;
    [sample, sampledAtMs] = [latest, nowMs];
  }
  return Math.round(busyMs * busyness + (saturatedMs - busyMs) * degreeOf(usualUtilization, SATURATED));
}
