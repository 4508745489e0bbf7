import { numericValue } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { strftime } from '../../../modules/values/strftime.ts';
import { repr, str } from '../../../modules/values/text.ts';
import { Float, type Int, typeName, type Value } from '../../../modules/values/value.ts';
import { attributeOfData } from '../methods/data.ts';
import { itemOf } from '../operators/sequence.ts';
import { isTime } from '../operators/time.ts';
import { missingMember } from '../undefined.ts';
import { ascii, character, type Field, floatField, integerField, textField } from './field.ts';

const PIECE = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[{}]/g;
const REPLACEMENT = /^([^.[!:]*)((?:\.[^.[!:]+|\[[^\]]+\])*)(?:!(.))?(?::(.*))?$/s;
const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?(.)?$/su;
const CONVERSIONS: Readonly<Record<string, (value: Value) => string>> = { s: str, r: repr, a: ascii };

/** Python's `template.format(*args, **named)`. */
export function formatBraces(
  template: string,
  args: readonly Value[],
  named: ReadonlyMap<Value, Value>,
  show = formatValue,
): string {
  let [automatic, manual] = [0, false];
  const argument = (name: string): Value => {
    const index = name === '' ? automatic++ : /^\d+$/.test(name) ? Number(name) : undefined;
    manual ||= name !== '' && index !== undefined;
    if (manual && automatic > 0) fail('cannot mix automatic field numbering and manual field specification');
    const value = index === undefined ? named.get(name) : args[index];
    return value === undefined ? fail(`the format has no value for the field ${repr(index ?? name)}`) : value;
  };
  const expand = (text: string): string =>
    text.replace(PIECE, (whole, inside: string | undefined) => {
      if (inside === undefined) return whole.slice(1) || fail(`Single '${whole}' encountered in format string`);
      const [, name = '', path = '', conversion, spec = ''] =
        REPLACEMENT.exec(inside) ?? fail(`invalid field ${whole}`);
      const value = (path.match(/\.[^.[]+|\[[^\]]+\]/g) ?? []).reduce(follow, argument(name));
      if (!conversion) return show(value, expand(spec));
      const convert = CONVERSIONS[conversion] ?? fail(`Unknown conversion specifier ${conversion}`);
      return show(convert(value), expand(spec));
    });
  return expand(template);
}

/** Python's `format(value, spec)`. */
export function formatValue(value: Value, spec: string): string {
  if (spec === '') return str(value);
  if (isTime(value)) return strftime(spec, value);
  const number = numericValue(value);
  const invalid = (): never => fail(`Invalid format specifier ${repr(spec)} for object of type '${typeName(value)}'`);
  const [, fill, align, sign, alternate, zero, width, grouping, precision, type = ''] = SPEC.exec(spec) ?? invalid();
  const field: Field = {
    fill: fill ?? zero ?? ' ',
    align: align ?? (number === undefined ? '<' : zero ? '=' : '>'),
    sign: sign === '-' ? '' : (sign ?? ''),
    alternate: alternate !== undefined,
    width: Number(width),
    grouping: grouping ?? '',
    precision: precision === undefined ? precision : Number(precision),
  };
  if (number !== undefined) return formatNumber(number, value instanceof Float, type, field) ?? invalid();
  const isPlain = !sign && !alternate && !grouping && align !== '=' && 's'.includes(type);
  return typeof value === 'string' && isPlain ? textField(value, field) : invalid();
}

function formatNumber(number: Int, isFloat: boolean, type: string, field: Field): string | undefined {
  if (/[eEfFgG%]/.test(type) || (isFloat && 'n'.includes(type)))
    return floatField(Number(number), type.replace('n', 'g'), field);
  if (isFloat || field.precision !== undefined || (field.grouping === ',' && !'d'.includes(type))) return undefined;
  if (type === 'c') return textField(character(number), field);
  return 'dnboxX'.includes(type) ? integerField(number, type, field) : undefined;
}

function follow(owner: Value, step: string): Value {
  const isItem = step.startsWith('[');
  const name = isItem ? step.slice(1, -1) : step.slice(1);
  const key = isItem && /^\d+$/.test(name) ? Number(name) : name;
  const member = isItem ? itemOf(owner, key) : attributeOfData(owner, name);
  return member === undefined ? fail(missingMember(owner, key).message) : member;
}

function fail(message: string): never {
  throw new InputError(message);
}
