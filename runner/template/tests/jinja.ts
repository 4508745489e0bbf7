import { equals, numericValue } from '../../../modules/values/equality.ts';
import { str } from '../../../modules/values/text.ts';
import { Float, isDict, isInt, type Value } from '../../../modules/values/value.ts';
import { DeferredDict } from '../authored.ts';
import { holds } from '../evaluate/binary.ts';
import { keepingMarks, lazily, takingUndefined } from '../filters/arguments.ts';
import { SafeText } from '../marked-text.ts';
import { isLower, isUpper } from '../methods/string-operations.ts';
import { Callable } from '../objects/object.ts';
import { modulo } from '../operators/arithmetic.ts';
import { isIterable } from '../operators/sequence.ts';
import type { Test } from '../plugins.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import type { CompareOperator } from '../syntax/tree.ts';
import { BLANK, Undefined } from '../undefined.ts';

const COMPARISONS: Readonly<Record<string, CompareOperator>> = {
  eq: '==',
  equalto: '==',
  ne: '!=',
  lt: '<',
  lessthan: '<',
  le: '<=',
  gt: '>',
  greaterthan: '>',
  ge: '>=',
};

/** Jinja's own tests. */
export const tests: Readonly<Record<string, Test>> = {
  defined: takingUndefined(kind((value) => !isUndefined(value))),
  undefined: takingUndefined(kind(isUndefined)),
  none: kind((value) => value === null),
  boolean: kind((value) => typeof value === 'boolean'),
  true: kind((value) => value === true),
  false: kind((value) => value === false),
  integer: kind(isInt),
  float: kind((value) => value instanceof Float),
  number: kind((value) => numericValue(value) !== undefined),
  string: kind((value) => typeof value === 'string'),
  mapping: kind((value) => isDict(value) || value instanceof DeferredDict),
  iterable: kind(isCollection),
  sequence: kind(isCollection),
  callable: kind((value) => value instanceof Callable),
  escaped: keepingMarks(withSignature({}, (input) => input instanceof SafeText)),
  lower: withSignature({}, (input) => isLower(str(input))),
  upper: withSignature({}, (input) => isUpper(str(input))),
  odd: withSignature({}, (input) => equals(modulo(input, 2), 1)),
  even: withSignature({}, (input) => equals(modulo(input, 2), 0)),
  divisibleby: withSignature({ num: REQUIRED }, (input, { num }) => equals(modulo(input, num), 0)),
  sameas: lazily(
    withSignature({ other: REQUIRED }, (input, { other }, { values }) => values.open(input) === values.open(other)),
  ),
  in: lazily(withSignature({ seq: REQUIRED }, (input, { seq }, { values }) => holds('in', input, seq, values))),
  filter: pluginExists('filter'),
  test: pluginExists('test'),
  ...Object.fromEntries(
    Object.entries(COMPARISONS).flatMap(([name, operator]) =>
      [name, operator].map((key) => [key, comparing(operator)]),
    ),
  ),
};

function kind(test: (value: Value) => boolean): Test {
  return lazily(withSignature({}, test));
}

function comparing(operator: CompareOperator): Test {
  return lazily(
    withSignature({ other: REQUIRED }, (input, { other }, { values }) => holds(operator, input, other, values)),
  );
}

function pluginExists(pluginKind: 'filter' | 'test'): Test {
  return withSignature({}, (input, _, context) => context.hasPlugin(pluginKind, str(input)));
}

function isUndefined(value: Value): boolean {
  return value instanceof Undefined || value === BLANK;
}

function isCollection(value: Value): boolean {
  return isIterable(value) || value instanceof DeferredDict;
}
