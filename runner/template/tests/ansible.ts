import { readBoolean } from '../../../modules/values/boolean.ts';
import { Float, isTruthy, type Value } from '../../../modules/values/value.ts';
import { passingUndefined } from '../filters/arguments.ts';
import { ValueSet } from '../filters/sets.ts';
import { contains, hashable, iterate } from '../operators/sequence.ts';
import type { Test } from '../plugins.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import { fileTests } from './files.ts';
import { textTests } from './matching.ts';
import { resultTests } from './results.ts';
import { version } from './versions.ts';

const subset: Test = withSignature({ b: REQUIRED }, (input, { b }) => isSubset(input, b));
const superset: Test = withSignature({ b: REQUIRED }, (input, { b }) => isSubset(b, input));
const nan: Test = withSignature({}, (input) => input instanceof Float && Number.isNaN(input.value));

const valueTests: Readonly<Record<string, Test>> = {
  subset,
  issubset: subset,
  superset,
  issuperset: superset,
  nan,
  isnan: nan,
  contains: withSignature({ value: REQUIRED }, (input, { value }) => contains(input, value)),
  any: withSignature({}, (input) => iterate(input).some(isTruthy)),
  all: withSignature({}, (input) => iterate(input).every(isTruthy)),
  truthy: withSignature({ convert_bool: false }, (input, { convert_bool }) => truthy(input, convert_bool)),
  falsy: withSignature({ convert_bool: false }, (input, { convert_bool }) => !truthy(input, convert_bool)),
};

export const tests: Readonly<Record<string, Test>> = {
  ...passingUndefined({ ...resultTests, ...valueTests }),
  ...fileTests,
  ...textTests,
  version,
  version_compare: version,
};

function isSubset(part: Value, whole: Value): boolean {
  const members = new ValueSet(iterate(whole).map(hashable));
  return iterate(part)
    .map(hashable)
    .every((item) => members.has(item));
}

function truthy(value: Value, readWords: Value): boolean {
  return (isTruthy(readWords) ? readBoolean(value) : undefined) ?? isTruthy(value);
}
