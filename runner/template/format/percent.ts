import { numericValue } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { repr, str } from '../../../modules/values/text.ts';
import { Float, type Int, isDict, Tuple, typeName, type Value } from '../../../modules/values/value.ts';
import { realNumber, truncate } from '../operators/numbers.ts';
import { codePoints, integer } from '../operators/sequence.ts';
import { ascii, character, type Field, floatField, integerField, textField } from './field.ts';

const DIRECTIVE = /%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs;
const TEXTS: Readonly<Record<string, (value: Value) => string>> = { s: str, r: repr, a: ascii, c: oneCharacter };

/** Python's `template % operand`. `adapt` may change a value and its directive's type. */
export function formatPercent(
  template: string,
  operand: Value,
  adapt = (value: Value, type: string): [Value, string] => [value, type],
): string {
  const args = operand instanceof Tuple ? operand : [operand];
  let used = 0;
  const next = (): Value => {
    const value = args[used++];
    return value === undefined ? fail('not enough arguments for format string') : value;
  };
  const lookUp = (key: string): Value => {
    const value = isDict(operand) ? operand.get(key) : fail('format requires a mapping');
    return value === undefined ? fail(`the format has no value for the key ${repr(key)}`) : value;
  };
  const number = (text: string): number => (text === '*' ? integer(next()) : Number(text));

  const result = template.replace(
    DIRECTIVE,
    (
      whole,
      key: string | undefined,
      flags: string,
      widthText: string,
      precisionText: string | undefined,
      type: string,
    ) => {
      if (whole === '%%') return '%';
      const width = number(widthText);
      const precision = precisionText === undefined ? undefined : Math.max(number(precisionText), 0);
      if (type === '') fail('incomplete format');
      const isLeft = flags.includes('-') || width < 0;
      const zeros = flags.includes('0') && !isLeft && !TEXTS[type];
      return convert(...adapt(key === undefined ? next() : lookUp(key), type), {
        fill: zeros ? '0' : ' ',
        align: isLeft ? '<' : zeros ? '=' : '>',
        sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
        alternate: flags.includes('#'),
        width: Math.abs(width),
        grouping: '',
        precision,
      });
    },
  );
  const mayGoUnused = isDict(operand) || (Array.isArray(operand) && operand !== args);
  return used >= args.length || mayGoUnused ? result : fail('not all arguments converted during string formatting');
}

function convert(value: Value, type: string, field: Field): string {
  const toText = TEXTS[type];
  if (toText) return textField(toText(value), field);
  if ('eEfFgG'.includes(type)) return floatField(Number(realNumber(value)), type, field);
  if ('diuoxX'.includes(type)) return integerField(wholeNumber(value, type), type, field);
  return fail(`unsupported format character ${repr(type)}`);
}

function wholeNumber(value: Value, type: string): Int {
  const needsInteger = 'oxX'.includes(type);
  const number = needsInteger && value instanceof Float ? undefined : numericValue(value);
  if (number !== undefined) return truncate(number);
  return fail(`%${type} format: ${needsInteger ? 'an integer' : 'a real number'} is required, not ${typeName(value)}`);
}

function oneCharacter(value: Value): string {
  if (typeof value !== 'string') return character(integer(value));
  return codePoints(value).length === 1 ? value : fail('%c requires an int or a unicode character');
}

function fail(message: string): never {
  throw new InputError(message);
}
