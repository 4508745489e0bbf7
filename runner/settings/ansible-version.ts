import { InputError } from '../../modules/values/errors.ts';
import { type Dict, dictOf } from '../../modules/values/value.ts';

/** The releases whose templating playshift has, each with the revision that `ansible_version` reports. */
const REVISIONS = { '2.20': 3, '2.18': 0 } as const;

export type AnsibleVersion = keyof typeof REVISIONS;

/** `origin` names the flag or variable that gave the text. */
export function readAnsibleVersion(text: string | undefined, origin: string): AnsibleVersion | undefined {
  if (text === undefined || text === '') return undefined;
  const release = text.replace(/(?<=^\d+\.\d+)\.\d+$/, '');
  if (release === '2.20' || release === '2.18') return release;
  throw new InputError(`${origin} must be 2.20, or 2.18 for roles written for that release or before; got '${text}'`);
}

/** The variable `ansible_version`. */
export function describeRelease(version: AnsibleVersion): Dict {
  const revision = REVISIONS[version];
  const full = `${version}.${revision}`;
  return dictOf({ full, major: 2, minor: Number(version.slice('2.'.length)), revision, string: full });
}
