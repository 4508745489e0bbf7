import { objectsAt, textAt } from '../../kubernetes/model/object.ts';
import { didYouMean } from '../../sdk/suggest.ts';
import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { str } from '../../values/text.ts';
import type { Dict, Value } from '../../values/value.ts';
import { generateValue } from './generate.ts';

export interface Settled {
  /** Every parameter's value. */
  readonly values: Map<string, Value>;
  /** Those that were generated. */
  readonly generated: Map<string, string>;
}

/** Each parameter gets the value that is given, else its default, else a generated one. */
export function settleParameters(template: JsonObject, given: Dict = new Map()): Settled {
  const declared = new Map(objectsAt(template, 'parameters').map((parameter) => [String(parameter.name), parameter]));
  const unknown = [...given.keys()].map(str).find((name) => !declared.has(name));
  if (unknown !== undefined) {
    throw new InputError(`unknown parameter name "${unknown}".${didYouMean(unknown, declared.keys())}`);
  }
  const settled: Settled = { values: new Map(), generated: new Map() };
  for (const [name, parameter] of declared) {
    let value = given.get(name) ?? textAt(parameter, 'value');
    if (value === undefined && parameter.generate) {
      if (parameter.generate !== 'expression') {
        throw new InputError(`parameter ${name}: the only generator is 'expression', got '${parameter.generate}'`);
      }
      value = generateValue(name, textAt(parameter, 'from') ?? '');
      settled.generated.set(name, value);
    }
    if (parameter.required === true && (value ?? '') === '') {
      throw new InputError(`parameter ${name} is required and must be specified`);
    }
    settled.values.set(name, value ?? '');
  }
  return settled;
}
