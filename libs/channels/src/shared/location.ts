import type { EventContent } from '#contracts';
import { readFields, readName, readNumber } from './fields.js';

export function readLocation(point: unknown, name: unknown, address: unknown): EventContent['location'] {
  const latitude = readNumber(readFields(point).latitude);
  const longitude = readNumber(readFields(point).longitude);
  if (latitude === undefined || longitude === undefined) return undefined;
  return { latitude, longitude, name: readName(name), address: readName(address) };
}
