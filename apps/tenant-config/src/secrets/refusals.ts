import { ProviderError, SecretError } from '#secrets';
import { Refusal } from '#service';
import { createLog } from '#telemetry';

const log = createLog('secrets');

/** Tells the caller what is wrong with a key or its provider. */
export function refuse(error: unknown): never {
  if (error instanceof ProviderError) {
    log.warn('the key provider failed', { error: error.message, detail: error.detail });
    throw new Refusal('bad_gateway', error.message);
  }
  throw error instanceof SecretError ? new Refusal('conflict', error.message) : error;
}
