import type { Reporter, TestCase } from 'vitest/node';

/** Names each failure as it happens. The dots name none until the run ends, which an interrupted one never does. */
export default class FailureReporter implements Reporter {
  onTestCaseResult(test: TestCase) {
    const { state, errors } = test.result();
    if (state === 'failed')
      console.error(`\nFAILED ${test.module.relativeModuleId} > ${test.fullName}: ${errors[0]?.message}`);
  }
}
