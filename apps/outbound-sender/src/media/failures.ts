/** Why a link gave no file, and what its holder is told. */
export const MEDIA_FAILURES = {
  unknown_link: { status: 404, detail: 'no file has that link' },
  expired: { status: 410, detail: 'the link has expired' },
  gone: { status: 404, detail: 'the platform no longer has the file' },
  too_large: { status: 413, detail: 'the file is larger than the platform or Relevo hands over' },
  busy: { status: 429, detail: 'too many downloads are running; try again' },
  throttled: { status: 429, detail: 'the platform is limiting requests; try again' },
  refused: { status: 502, detail: "the platform refused the bot's credentials or permissions" },
  forbidden_address: { status: 502, detail: 'the file is at an address that Relevo may not fetch from' },
  platform_failed: { status: 502, detail: 'the platform did not hand the file over; try again' },
} as const;

export type MediaFailure = keyof typeof MEDIA_FAILURES;

/** For an answer that brought neither a file nor word of one. */
export function failureOfStatus(status: number): MediaFailure {
  if (status === 401 || status === 403) return 'refused';
  return status === 429 ? 'throttled' : 'platform_failed';
}
