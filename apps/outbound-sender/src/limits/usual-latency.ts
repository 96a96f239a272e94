const SAMPLES_MAX = 128;
const SAMPLES_PER_UPDATE = 16;
const QUANTILE = 0.1;

/** How long a platform takes to answer when nothing is in the way: a low quantile of its latest answers. */
export class UsualLatency {
  /** Zero until there is enough to go by. */
  ms = 0;
  private readonly samplesMs: number[] = [];
  private count = 0;

  add(latencyMs: number): void {
    this.samplesMs[this.count++ % SAMPLES_MAX] = latencyMs;
    if (this.count % SAMPLES_PER_UPDATE !== 0) return;
    this.ms = this.samplesMs.toSorted((a, b) => a - b)[Math.floor(this.samplesMs.length * QUANTILE)] ?? 0;
  }
}
