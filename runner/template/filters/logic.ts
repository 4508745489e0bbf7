import { numericValue } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { isTruthy, typeName } from '../../../modules/values/value.ts';
import { DeferredDict } from '../authored.ts';
import type { Filter } from '../plugins.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import { Undefined } from '../undefined.ts';
import { type Filters, keepingMarks, takingUndefined } from './arguments.ts';

export const logicFilters: Filters = {
  bool: withSignature({}, (input) =>
    typeof input === 'string' ? /^(?:yes|on|1|true)$/i.test(input) : numericValue(input) === 1,
  ),
  ternary: untouched(
    withSignature({ true_val: REQUIRED, false_val: REQUIRED, none_val: null }, (input, choices) => {
      if (input === null && choices.none_val !== null) return choices.none_val;
      return isTruthy(input) ? choices.true_val : choices.false_val;
    }),
  ),
  mandatory: untouched(
    withSignature({ msg: null }, (input, { msg }) => {
      if (!(input instanceof Undefined)) return input;
      const name = /('[^']*')(?: is undefined)?$/.exec(input.message)?.[1];
      throw new InputError(msg === null ? `Mandatory variable ${name ? `${name} ` : ''}not defined.` : str(msg));
    }),
  ),
  type_debug: untouched(
    withSignature({}, (input) => (input instanceof DeferredDict && viewType(String(input))) || typeName(input)),
  ),
};

function viewType(label: string): string | undefined {
  return label === 'hostvars' ? 'HostVars' : label.startsWith('hostvars[') ? 'HostVarsVars' : undefined;
}

function untouched(filter: Filter): Filter {
  return keepingMarks(takingUndefined(filter));
}
