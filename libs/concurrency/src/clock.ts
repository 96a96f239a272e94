let formattedAtMs = 0;
let formatted = '';

/** The time in RFC 3339. A batch asks many times in one millisecond, and formatting is slow. */
export function isoNow(): string {
  const nowMs = Date.now();
  if (nowMs !== formattedAtMs) {
    formattedAtMs = nowMs;
    formatted = new Date(nowMs).toISOString();
  }
  return formatted;
}
