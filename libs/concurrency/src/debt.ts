/** Paces work whose cost is known only once it is done. Each cost is a time owed, which the clock pays off. */
export class Debt {
  private paidUpAtMs = 0;

  /** Work may go on while no more than `creditMs` is owed. */
  constructor(private readonly creditMs: number) {}

  get restsUntilMs(): number {
    return this.paidUpAtMs - this.creditMs;
  }

  add(costMs: number, atMs = performance.now()): void {
    this.paidUpAtMs = Math.max(this.paidUpAtMs, atMs) + costMs;
  }
}
