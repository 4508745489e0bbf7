import { type Environment, ModuleFailure } from '../../sdk/module.ts';
import { timestampOf } from '../../values/clock.ts';
import { messageOf } from '../../values/errors.ts';
import { strptime } from '../../values/strptime.ts';
import { zoneOf } from '../../values/zone.ts';

/** Seconds since 1970 for `now` or a time in a `strptime` format; nothing for `preserve`. */
export function readTime(text: string, format: string, env: Environment): number | undefined {
  if (text === 'preserve') return undefined;
  if (text === 'now') return Date.now() / 1000;
  try {
    return timestampOf(strptime(text, format), zoneOf(env));
  } catch (error) {
    throw new ModuleFailure(
      `Error while obtaining timestamp for time ${text} using format ${format}: ${messageOf(error)}`,
    );
  }
}
