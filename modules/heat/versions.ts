import { InputError } from '../values/errors.ts';
import { str } from '../values/text.ts';
import type { Value } from '../values/value.ts';

/** Each `heat_template_version`, by the OpenStack release that brought it. Dates compare as text. */
export const RELEASE = {
  icehouse: '2013-05-23',
  juno: '2014-10-16',
  kilo: '2015-04-30',
  liberty: '2015-10-15',
  mitaka: '2016-04-08',
  newton: '2016-10-14',
  ocata: '2017-02-24',
  pike: '2017-09-01',
  queens: '2018-03-02',
  rocky: '2018-08-31',
  wallaby: '2021-04-16',
} as const;

export type Version = (typeof RELEASE)[keyof typeof RELEASE];

/** From Newton on, the release's name stands for its date. */
export function readVersion(value: Value | undefined): Version {
  const text = str(value ?? '');
  const found = Object.entries(RELEASE).find(
    ([name, date]) => date === text || (name === text && date >= RELEASE.newton),
  );
  if (found) return found[1];
  const problem = value === undefined ? 'is missing' : `'${text}' is unknown`;
  throw new InputError(`heat_template_version ${problem}: expected one of ${Object.values(RELEASE).join(', ')}`);
}
