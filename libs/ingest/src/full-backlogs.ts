import { Injectable } from '@nestjs/common';
import { Broker } from '#broker';
import { backlogNoticeSchema } from '#contracts';

/** The tenants that router or sender has lately said can take no more. */
@Injectable()
export class FullBacklogs {
  private readonly byStage = new Map<string, { tenantIds: Set<string>; untilMs: number }>();

  constructor(broker: Broker) {
    broker.listen('relevo.backlog', (announcement) => {
      const { data: notice } = backlogNoticeSchema.safeParse(announcement);
      if (notice)
        this.byStage.set(notice.stage, {
          tenantIds: new Set(notice.full),
          untilMs: performance.now() + notice.valid_ms,
        });
    });
  }

  has(tenantId: string): boolean {
    for (const { tenantIds, untilMs } of this.byStage.values()) {
      if (tenantIds.has(tenantId) && performance.now() < untilMs) return true;
    }
    return false;
  }
}
