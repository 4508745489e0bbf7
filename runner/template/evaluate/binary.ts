import { equals } from '../../../modules/values/equality.ts';
import { str } from '../../../modules/values/text.ts';
import { isDict, type Value } from '../../../modules/values/value.ts';
import { escaped } from '../filters/jinja/markup.ts';
import { MarkedText, SafeText } from '../marked-text.ts';
import { keepSafe, safePercent } from '../methods/safe.ts';
import { add, divide, floorDivide, modulo, multiply, power, subtract } from '../operators/arithmetic.ts';
import { compare } from '../operators/compare.ts';
import { contains } from '../operators/sequence.ts';
import type { ArithmeticOperator, CompareOperator } from '../syntax/tree.ts';
import { defined } from '../undefined.ts';
import type { LazyValues } from './lazy.ts';
import { after, type Pending } from './pending.ts';
import { noteJoined } from './settled.ts';

/** An operator on resolved values, which renders as much of their members as it needs. */
export type Binary<Result = Value> = (left: Value, right: Value, values: LazyValues) => Pending<Result>;

const remainder = forced(modulo);

export const ARITHMETIC: Readonly<Record<ArithmeticOperator, Binary>> = {
  '+'(left, right, values) {
    if ((left instanceof SafeText || right instanceof SafeText) && isText(left) && isText(right))
      return new SafeText(str(add(escaped(left).resolve(), escaped(right).resolve())));
    const [a, b] = [values.open(left), values.open(right)];
    const sum = add(a, b);
    if (Array.isArray(sum) && Array.isArray(a) && Array.isArray(b)) noteJoined(sum, a, b, values);
    return sum;
  },
  '-': subtract,
  '*'(left, right, values) {
    const product = multiply(values.open(left), values.open(right));
    return left instanceof SafeText || right instanceof SafeText ? keepSafe(product) : product;
  },
  '/': divide,
  '//': floorDivide,
  '%': (left, right, values) =>
    left instanceof SafeText
      ? after(values.forceHeld(right), (operand) => safePercent(left, operand))
      : remainder(left, right, values),
  '**': power,
  '~': forced((left, right) => add(str(left), str(right))),
};

const COMPARISONS: Readonly<Record<Exclude<CompareOperator, 'not in'>, Binary<boolean>>> = {
  '==': (left, right, values) => isEqual(left, right, values),
  '!=': (left, right, values) => after(isEqual(left, right, values), (equal) => !equal),
  '<': forced((left, right) => compare(left, right, '<') < 0),
  '<=': forced((left, right) => compare(left, right, '<=') <= 0),
  '>': forced((left, right) => compare(left, right, '>') > 0),
  '>=': forced((left, right) => compare(left, right, '>=') >= 0),
  in(item, container, values) {
    const opened = values.open(container);
    const members = Array.isArray(opened) ? values.force(opened, true) : opened;
    return after(values.force(item, true), (sought) => after(members, (ready) => contains(ready, sought)));
  },
};

export function holds(operator: CompareOperator, left: Value, right: Value, values: LazyValues): Pending<boolean> {
  if (operator !== 'not in') return COMPARISONS[operator](left, right, values);
  return after(COMPARISONS.in(left, right, values), (found) => !found);
}

/** A list or dict beside a scalar, or beside one of another size, is unequal whatever its members are. */
function isEqual(left: Value, right: Value, values: LazyValues): Pending<boolean> {
  const [a, b] = [values.open(defined(left)), values.open(defined(right))];
  const size = (value: Value): number => (Array.isArray(value) ? value.length : isDict(value) ? value.size : -1);
  if (size(a) !== size(b)) return false;
  return size(a) < 0 ? equals(a, b) : forced(equals)(a, b, values);
}

function isText(value: Value): boolean {
  return typeof value === 'string' || value instanceof MarkedText;
}

function forced<Result>(apply: (left: Value, right: Value) => Result): Binary<Result> {
  return (left, right, values) => after(values.force(left), (a) => after(values.force(right), (b) => apply(a, b)));
}
