import { COERCIONS } from '../../modules/sdk/coerce.ts';
import { readBoolean } from '../../modules/values/boolean.ts';
import { numericValue } from '../../modules/values/equality.ts';
import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { typeName, type Value } from '../../modules/values/value.ts';
import { asList } from '../playbook/keywords.ts';
import type { Keyword } from '../playbook/model.ts';
import { checkTrusted } from '../template/condition.ts';
import type { Templar } from '../template/templar.ts';

/** Each gives `undefined` for a keyword that is absent, null, or omitted at every level. */
export const renderBoolean = typed('boolean', readBoolean);
export const renderText = typed('text', str);
export const renderNumber = typed('number', (value) => {
  const number = numericValue(COERCIONS.number.convert(value) ?? null);
  return number === undefined ? undefined : Number(number);
});

/** A keyword that takes names: one, a list, or templates that give either. */
export async function renderNames(values: Value | undefined, templar: Templar): Promise<string[]> {
  return asList(await templar.render(values ?? null)).flatMap((entry) => asList(entry).map(str));
}

/** The first condition that is false, if one is. */
export async function firstFalse(conditions: readonly Keyword[], templar: Templar): Promise<Keyword | undefined> {
  for (const condition of conditions) {
    checkTrusted(condition.value, condition.place, templar.surroundings);
    if (!(await templar.condition(condition.value, condition.place))) return condition;
  }
  return undefined;
}

function typed<Type>(
  expected: string,
  convert: (value: Value) => Type | undefined,
): (keyword: Keyword | undefined, templar: Templar) => Promise<Type | undefined> {
  const render = async (keyword: Keyword, templar: Templar): Promise<Type | undefined> => {
    let value: Value | undefined;
    for (let level: Keyword | undefined = keyword; level && value === undefined; level = level.outer)
      value = await templar.render(level.value);
    if (value === undefined || value === null) return undefined;
    const converted = convert(value);
    if (converted === undefined)
      throw new InputError(`this keyword's value, a ${typeName(value)}, is not a valid ${expected}`, keyword.place);
    return converted;
  };
  const absent = Promise.resolve(undefined);
  return (keyword, templar) => (keyword ? render(keyword, templar) : absent);
}
