export interface ZoneTime {
  /** Minutes east of UTC. */
  readonly offset: number;
  /** The abbreviation, such as CEST. */
  readonly name: string;
}

/** What holds in a time zone at so many milliseconds since 1970. */
export type Zone = (milliseconds: number) => ZoneTime;

const [MINUTE, DAY] = [60_000, 86_400_000];
const RULE = /^([a-z]{3,}|<[-+\w]+>)([-+]?\d[\d:]*)(?:([a-z]{3,}|<[-+\w]+>)([-+]?\d[\d:]*)?(?:,([^,]+),([^,]+))?)?$/i;

/** A zone in POSIX's notation, such as `JST-9` or `CET-1CEST,M3.5.0,M10.5.0/3`. */
export function ruledZone(rule: string): Zone | undefined {
  const [, name, west = '', summerName, summerWest, start = 'M3.2.0', end = 'M11.1.0'] = RULE.exec(rule) ?? [];
  if (name === undefined) return undefined;
  const usual = { offset: 0 - minutesOf(west), name: name.replace(/[<>]/g, '') };
  if (summerName === undefined) return () => usual;
  const offset = summerWest === undefined ? usual.offset + 60 : 0 - minutesOf(summerWest);
  const summer = { offset, name: summerName.replace(/[<>]/g, '') };
  return (milliseconds) => {
    const year = new Date(milliseconds).getUTCFullYear();
    const [from, until] = [changeIn(year, start, usual), changeIn(year, end, summer)];
    const [hasStarted, hasEnded] = [milliseconds >= from, milliseconds >= until];
    return (from < until ? hasStarted && !hasEnded : hasStarted || !hasEnded) ? summer : usual;
  };
}

/** When the clocks change: on `Mmonth.week.weekday`, on day `Jn` of a common year, or `n` days into the year. */
function changeIn(year: number, change: string, before: ZoneTime): number {
  const [date = '', time = '2'] = change.split('/');
  const [number = 0, week = 1, weekday = 0] = date.replace(/^[MJ]/, '').split('.').map(Number);
  let day = Date.UTC(year, 0, number + 1);
  if (date.startsWith('J')) day = number < 60 ? Date.UTC(year, 0, number) : Date.UTC(year, 2, number - 59);
  if (date.startsWith('M')) {
    // Week 5 is the month's last.
    const earliest = week === 5 ? Date.UTC(year, number, -6) : Date.UTC(year, number - 1, week * 7 - 6);
    day = earliest + ((weekday - new Date(earliest).getUTCDay() + 7) % 7) * DAY;
  }
  return day + (minutesOf(time) - before.offset) * MINUTE;
}

function minutesOf(time: string): number {
  const [hours = 0, minutes = 0] = time.replace(/^[-+]/, '').split(':').map(Number);
  return (time.startsWith('-') ? -1 : 1) * (hours * 60 + minutes);
}
