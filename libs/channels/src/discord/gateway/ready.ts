import { readFields, readId } from '../../shared/fields.js';
import { gatewayUrlSchema } from './gateway-info.js';

export function readReady(data: unknown): { id: string; resumeUrl: string; userId: string } | undefined {
  const ready = readFields(data);
  const id = readId(ready.session_id);
  const userId = readId(readFields(ready.user).id);
  const { data: resumeUrl } = gatewayUrlSchema.safeParse(ready.resume_gateway_url);
  return id && userId && resumeUrl ? { id, resumeUrl, userId } : undefined;
}
