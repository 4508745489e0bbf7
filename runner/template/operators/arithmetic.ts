import { Bytes } from '../../../modules/values/bytes.ts';
import { numericValue } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { TimeDelta } from '../../../modules/values/timedelta.ts';
import {
  Float,
  type Int,
  isInt,
  narrowInt,
  Tuple,
  tuple,
  typeName,
  type Value,
} from '../../../modules/values/value.ts';
import { formatPercent } from '../format/percent.ts';
import { checkIntegerBits, checkItemCount, checkTextLength } from '../limits.ts';
import { defined } from '../undefined.ts';
import { calculateTime } from './time.ts';

export function add(left: Value, right: Value): Value {
  if (typeof left === 'string' && typeof right === 'string') {
    checkTextLength(left.length + right.length);
    return left + right;
  }
  if (Array.isArray(left) && Array.isArray(right) && left instanceof Tuple === right instanceof Tuple) {
    checkItemCount(left.length + right.length);
    return left instanceof Tuple ? tuple([...left, ...right]) : left.concat(right);
  }
  if (left instanceof Bytes && right instanceof Bytes) return new Bytes(Buffer.concat([left.buffer, right.buffer]));
  if (typeof left === 'string' || Array.isArray(left)) {
    const [own, other] = [typeName(left), typeName(defined(right))];
    throw new InputError(`can only concatenate ${own} (not "${other}") to ${own}`);
  }
  return calculate('+', left, right);
}

export function subtract(left: Value, right: Value): Value {
  return calculate('-', left, right);
}

export function multiply(left: Value, right: Value): Value {
  return repeat(left, right) ?? repeat(right, left) ?? calculate('*', left, right);
}

export function divide(left: Value, right: Value): Value {
  return calculate('/', left, right);
}

export function floorDivide(left: Value, right: Value): Value {
  return calculate('//', left, right);
}

export function modulo(left: Value, right: Value): Value {
  return typeof left === 'string' ? formatPercent(left, right) : calculate('%', left, right);
}

export function power(left: Value, right: Value): Value {
  return calculate('**', left, right);
}

export function negate(value: Value): Value {
  if (value instanceof TimeDelta) return new TimeDelta(-value.total);
  return value instanceof Float ? new Float(-value.value) : calculate('-', 0, unaryOperand('-', value));
}

export function positive(value: Value): Value {
  return value instanceof Float ? value : unaryOperand('+', value);
}

export function bitLength(value: bigint): number {
  const hex = (value < 0n ? -value : value).toString(16);
  return hex.length * 4 + 28 - Math.clz32(Number.parseInt(hex.charAt(0), 16));
}

interface Operation {
  /** On floats, and on integers small enough for the result to be exact. */
  float(left: number, right: number): number;
  /** Absent where the result is always a float. */
  big?(left: bigint, right: bigint): bigint;
}

const OPERATIONS = {
  '+': { float: (a, b) => a + b, big: (a, b) => a + b },
  '-': { float: (a, b) => a - b, big: (a, b) => a - b },
  '*': {
    float: (a, b) => a * b,
    big(a, b) {
      checkIntegerBits(bitLength(a) + bitLength(b));
      return a * b;
    },
  },
  '/': { float: (a, b) => a / b },
  '//': { float: (a, b) => Math.round((a - floatModulo(a, b)) / b), big: (a, b) => (a - bigModulo(a, b)) / b },
  '%': { float: floatModulo, big: bigModulo },
  '**': {
    float: floatPower,
    big(a, b) {
      checkIntegerBits((bitLength(a) - 1) * Number(b));
      return a ** b;
    },
  },
} satisfies Record<string, Operation>;

function calculate(operator: keyof typeof OPERATIONS, left: Value, right: Value): Value {
  const [a, b] = [numericValue(left), numericValue(right)];
  if (a === undefined || b === undefined) {
    const time = calculateTime(operator, left, right);
    if (time !== undefined) return time;
    const types = `'${typeName(defined(left))}' and '${typeName(defined(right))}'`;
    throw new InputError(`unsupported operand type(s) for ${operator}: ${types}`);
  }
  const { float, big }: Operation = OPERATIONS[operator];
  if (b === 0 && (operator === '/' || operator === '//' || operator === '%')) throw new InputError('division by zero');
  if (!big || left instanceof Float || right instanceof Float || (operator === '**' && b < 0)) {
    return new Float(float(Number(a), Number(b)));
  }
  if (typeof a === 'number' && typeof b === 'number' && operator !== '**' && operator !== '//') {
    const result = float(a, b);
    // Adding zero turns -0 into 0.
    if (Number.isSafeInteger(result)) return result + 0;
  }
  return narrowInt(big(BigInt(a), BigInt(b)));
}

function floatModulo(left: number, right: number): number {
  const rest = left % right;
  if (rest === 0) return right < 0 ? -0 : 0;
  return rest < 0 === right < 0 ? rest : rest + right;
}

function bigModulo(left: bigint, right: bigint): bigint {
  return ((left % right) + right) % right;
}

function floatPower(base: number, exponent: number): number {
  if (base === 0 && exponent < 0) throw new InputError('zero cannot be raised to a negative power');
  if (base < 0 && exponent % 1) throw new InputError('the result would be a complex number');
  const result = base === 1 ? 1 : base ** exponent;
  if (Math.abs(result) === Infinity && Number.isFinite(base) && Number.isFinite(exponent)) {
    throw new InputError('numerical result out of range');
  }
  return result;
}

function repeat(sequence: Value, times: Value): Value | undefined {
  if (!isInt(times) && typeof times !== 'boolean') return undefined;
  const count = Math.max(Number(times), 0);
  if (typeof sequence === 'string') {
    checkTextLength(sequence.length * count);
    return sequence === '' ? '' : sequence.repeat(count);
  }
  if (!Array.isArray(sequence)) return undefined;
  checkItemCount(sequence.length * count);
  const items = Array.from({ length: sequence.length * count }, (_, at) => sequence[at % sequence.length] ?? null);
  return sequence instanceof Tuple ? tuple(items) : items;
}

function unaryOperand(operator: string, value: Value): Int {
  const number = numericValue(value);
  if (number !== undefined) return number;
  throw new InputError(`bad operand type for unary ${operator}: '${typeName(defined(value))}'`);
}
