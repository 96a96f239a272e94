import { z } from 'zod';

/** Announced on `relevo.backlog`: the tenants whose lanes in one service hold as many jobs as they may. */
export const backlogNoticeSchema = z.object({
  version: z.literal(1),
  stage: z.string(),
  full: z.array(z.string()),
  /** It lapses unless repeated, so a service that has died refuses no one. */
  valid_ms: z.number(),
});
export type BacklogNotice = z.infer<typeof backlogNoticeSchema>;
