import { DAY_MS, HOUR_MS, MINUTE_MS } from './durations';
import { type Language, useLanguage } from './texts';

const UNITS = [
  ['day', DAY_MS],
  ['hour', HOUR_MS],
  ['minute', MINUTE_MS],
  ['second', 1000],
] as const;

interface Format {
  number: (value: number, fractionDigitsMax?: number) => string;
  duration: (ms: number) => string;
  /** Date and time, in the browser's zone. */
  moment: (time: string | number) => string;
  clock: (time: string | number) => string;
  /** Such as "3 min. ago" or "in 2 hr.". */
  relative: (time: string | number, nowMs: number) => string;
}

function formatIn(language: Language): Format {
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  const moment = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'medium' });
  const clock = new Intl.DateTimeFormat(locale, { timeStyle: 'short' });
  const relative = new Intl.RelativeTimeFormat(locale, { style: 'short', numeric: 'auto' });
  // 47 hours ago is one day, and need not be yesterday.
  const inDays = new Intl.RelativeTimeFormat(locale, { style: 'short' });
  return {
    number: (value, maximumFractionDigits = 0) => value.toLocaleString(locale, { maximumFractionDigits }),
    duration(ms) {
      const [unit, size] = UNITS.find(([, unitMs]) => ms >= unitMs) ?? ['millisecond', 1];
      const maximumFractionDigits = size > 1 && ms / size < 10 ? 1 : 0;
      return (ms / size).toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits });
    },
    moment: (time) => moment.format(new Date(time)),
    clock: (time) => clock.format(new Date(time)),
    relative(time, nowMs) {
      const aheadMs = new Date(time).getTime() - nowMs;
      const [unit, size] = UNITS.find(([, unitMs]) => Math.abs(aheadMs) >= unitMs) ?? ['second', 1000];
      return (unit === 'day' ? inDays : relative).format(Math.trunc(aheadMs / size), unit);
    },
  };
}

const FORMATS = { en: formatIn('en'), es: formatIn('es') };

export function useFormat(): Format {
  return FORMATS[useLanguage()];
}
