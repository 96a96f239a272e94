/** Counts one replica's running downloads. */
export class DownloadSlots {
  private total = 0;
  private readonly byTenant = new Map<string, number>();

  constructor(
    private readonly totalMax: number,
    private readonly perTenantMax: number,
  ) {}

  /** False when there is none to take. */
  take(tenantId: string): boolean {
    const held = this.byTenant.get(tenantId) ?? 0;
    // A tenant holds fewer than are free, so that a few busy ones cannot shut out the rest.
    if (held >= Math.min(this.perTenantMax, this.totalMax - this.total)) return false;
    this.byTenant.set(tenantId, held + 1);
    this.total += 1;
    return true;
  }

  release(tenantId: string): void {
    const held = this.byTenant.get(tenantId) ?? 0;
    if (held > 1) this.byTenant.set(tenantId, held - 1);
    else this.byTenant.delete(tenantId);
    this.total -= 1;
  }
}
