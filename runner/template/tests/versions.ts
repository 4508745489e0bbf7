import { InputError, messageOf } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { type Int, isTruthy, narrowInt, type Value } from '../../../modules/values/value.ts';
import { choose, textOf } from '../filters/arguments.ts';
import { compare, sorted } from '../operators/compare.ts';
import { iterate } from '../operators/sequence.ts';
import type { Filter, Test } from '../plugins.ts';
import { REQUIRED, withSignature } from '../signature.ts';

/** Gives a list that sorts as the version does, or nothing if the text is no version. */
type Scheme = (text: string) => Value[] | undefined;

const SCHEMES: Readonly<Record<string, Scheme>> = { loose, strict, semver, semantic: semver, pep440 };

/** The signs of a comparison under which each operator holds. */
const OPERATORS: Readonly<Record<string, readonly number[]>> = {
  '==': [0],
  '=': [0],
  eq: [0],
  '<': [-1],
  lt: [-1],
  '<=': [-1, 0],
  le: [-1, 0],
  '>': [1],
  gt: [1],
  '>=': [0, 1],
  ge: [0, 1],
  '!=': [-1, 1],
  '<>': [-1, 1],
  ne: [-1, 1],
};

export const version: Test = withSignature(
  { version: REQUIRED, operator: 'eq', strict: null, version_type: null },
  (input, options) => {
    if (options.strict !== null && options.version_type !== null) {
      throw new InputError('give strict or version_type, not both');
    }
    if (!isTruthy(input)) throw new InputError('the version to test cannot be empty');
    if (!isTruthy(options.version)) throw new InputError('the other version cannot be empty');
    const type = options.version_type || (isTruthy(options.strict) ? 'strict' : 'loose');
    const scheme = choose(SCHEMES, type, 'version type');
    const signs = choose(OPERATORS, options.operator, 'operator type');
    const keyOf = (value: Value): Value => {
      const key = scheme(str(value));
      if (key) return key;
      throw new InputError(`invalid ${str(type)} version '${str(value)}'`);
    };
    try {
      return signs.includes(Math.sign(compare(keyOf(input), keyOf(options.version))));
    } catch (error) {
      throw new InputError(`Version comparison failed: ${messageOf(error)}`);
    }
  },
);

export const versionSort: Filter = withSignature({ reverse: false }, (input, { reverse }) =>
  sorted(iterate(input), (item) => loose(textOf(item, 'each version')), isTruthy(reverse)),
);

function loose(text: string): Value[] {
  return (text.match(/\d+|[a-z]+|[^\da-z.]+/g) ?? []).map((part) => (isDigits(part) ? whole(part) : part));
}

function strict(text: string): Value[] | undefined {
  const [found, major, minor, patch, stage = 'final', serial] =
    /^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$/.exec(text) ?? [];
  return found === undefined ? undefined : [whole(major), whole(minor), whole(patch), stage, whole(serial)];
}

function semver(text: string): Value[] | undefined {
  const [, release, preview] =
    /^(\d+\.\d+\.\d+)(?:-([\da-z-]+(?:\.[\da-z-]+)*))?(?:\+[\da-z-]+(?:\.[\da-z-]+)*)?$/i.exec(text) ?? [];
  if (release === undefined) return undefined;
  const [numbers, labels] = [release.split('.'), preview?.split('.') ?? []];
  if ([...numbers, ...labels].some((part) => /^0\d+$/.test(part))) return undefined;
  return [
    numbers.map(whole),
    labels.length === 0,
    labels.map((label) => (isDigits(label) ? [0, whole(label)] : [1, label])),
  ];
}

const PEP440 = new RegExp(
  [
    String.raw`^v?(?:(?<epoch>\d+)!)?(?<release>\d+(?:\.\d+)*)`,
    String.raw`(?:[-_.]?(?<stage>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<serial>\d*))?`,
    String.raw`(?:-(?<barePost>\d+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>\d*))?`,
    String.raw`(?:[-_.]?dev[-_.]?(?<dev>\d*))?`,
    String.raw`(?:\+(?<local>[a-z\d]+(?:[-_.][a-z\d]+)*))?$`,
  ].join(''),
);

function pep440(text: string): Value[] | undefined {
  const {
    epoch,
    release,
    stage,
    serial,
    barePost,
    post = barePost,
    dev,
    local,
  } = PEP440.exec(text.trim().toLowerCase())?.groups ?? {};
  if (release === undefined) return undefined;
  const numbers = release.split('.').map(whole);
  // A development release of the final version comes before its alphas; 'c', 'pre' and 'rc' are one stage.
  const unstaged = dev !== undefined && post === undefined ? '' : 'final';
  return [
    whole(epoch),
    numbers.slice(0, numbers.findLastIndex((number) => number !== 0) + 1),
    stage?.charAt(0).replace(/[pr]/, 'c') ?? unstaged,
    whole(serial),
    post === undefined ? -1 : whole(post),
    dev === undefined,
    whole(dev),
    local?.split(/[-_.]/).map((part) => (isDigits(part) ? [1, whole(part)] : [0, part])) ?? [],
  ];
}

function isDigits(text: string): boolean {
  return /^\d+$/.test(text);
}

function whole(digits = ''): Int {
  return narrowInt(BigInt(digits));
}
