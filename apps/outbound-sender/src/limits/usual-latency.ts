const SAMPLES_MAX = 128;
const SAMPLES_PER_UPDATE = 16;

/** How long a platform takes to answer when nothing is in the way: the quickest of its latest answers. */
export class UsualLatency {
  /** Zero until there is enough to go by. */
  ms = 0;
  private readonly samplesMs: number[] = [];
  private count = 0;

  add(latencyMs: number): void {
    this.samplesMs[this.count++ % SAMPLES_MAX] = latencyMs;
    this.ms =
      this.count % SAMPLES_PER_UPDATE === 0 ? Math.min(...this.samplesMs) : Math.min(this.ms, latencyMs);
  }
}
