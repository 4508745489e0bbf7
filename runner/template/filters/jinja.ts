import { isTruthy, type Value } from '../../../modules/values/value.ts';
import { attributeOf } from '../methods/attributes.ts';
import { text } from '../methods/method.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import { missingMember, Undefined } from '../undefined.ts';
import { type Filters, keepingMarks, lazily, takingUndefined } from './arguments.ts';
import { markupFilters } from './jinja/markup.ts';
import { numberFilters } from './jinja/numbers.ts';
import { orderFilters } from './jinja/order.ts';
import { pprint } from './jinja/pprint.ts';
import { selectionFilters } from './jinja/selection.ts';
import { sequenceFilters } from './jinja/sequences.ts';
import { textFilters } from './jinja/strings.ts';
import { urlize } from './jinja/urlize.ts';
import { wordwrap } from './jinja/wordwrap.ts';

const orDefault = keepingMarks(
  takingUndefined(
    withSignature({ default_value: '', boolean: false }, (input, { default_value, boolean }, { values }) =>
      input instanceof Undefined || (isTruthy(boolean) && !isTruthy(values.open(input))) ? default_value : input,
    ),
  ),
);

/** Jinja's own filters, with Ansible's changes to `default`, `groupby` and the `select` family. */
export const filters: Filters = {
  ...markupFilters,
  ...numberFilters,
  ...orderFilters,
  ...selectionFilters,
  ...sequenceFilters,
  ...textFilters,
  default: orDefault,
  d: orDefault,
  attr: lazily(
    withSignature({ name: REQUIRED }, (input, { name }, { values }): Value => {
      const attribute = attributeOf(values.open(input), text(name));
      return attribute === undefined ? missingMember(input, name) : attribute;
    }),
  ),
  pprint,
  urlize,
  wordwrap,
};
