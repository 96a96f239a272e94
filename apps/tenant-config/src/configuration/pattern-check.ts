import { type Configuration, faultInPattern, patternsIn, type Problem, PROBLEMS_MAX } from '#contracts';
import { type Caller, Refusal, requestTime } from '#service';

/** Compiles the new patterns of one edit: each once, however often the edit starts again, and on its caller's time. */
export class PatternCheck {
  private readonly faults = new Map<string, string | undefined>();

  constructor(
    private readonly caller: Caller,
    private readonly locate: (problem: Problem) => Problem = (problem) => problem,
  ) {}

  async require(given: Configuration, stored: Configuration): Promise<void> {
    const patterns = patternsIn(given);
    if (patterns.length === 0) return;
    for (const { pattern } of patternsIn(stored)) this.faults.set(pattern, undefined);
    const problems: Problem[] = [];
    for (const { path, pattern } of patterns) {
      const message = await this.faultIn(pattern);
      if (message !== undefined) problems.push(this.locate({ path, message }));
      if (problems.length === PROBLEMS_MAX) break;
    }
    if (problems.length > 0) throw Refusal.invalid(problems);
  }

  private async faultIn(pattern: string): Promise<string | undefined> {
    if (!this.faults.has(pattern))
      this.faults.set(pattern, await requestTime.spend(this.caller.tenantId, () => faultInPattern(pattern)));
    return this.faults.get(pattern);
  }
}
