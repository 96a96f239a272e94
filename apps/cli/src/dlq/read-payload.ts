import { parseJson, PAYLOAD_DEPTH_MAX } from '#contracts';
import { readInput } from '../input/read-input.js';

export async function readPayload(file: string): Promise<unknown> {
  const { name, text, guess } = await readInput(file);
  if (guess) throw new Error(`${name}: is not UTF-8; save it as UTF-8`);
  const payload = parseJson(text, PAYLOAD_DEPTH_MAX);
  if (payload.ok) return payload.value;
  throw new Error(`${name}: must be valid JSON, nested at most ${PAYLOAD_DEPTH_MAX} levels deep`);
}
