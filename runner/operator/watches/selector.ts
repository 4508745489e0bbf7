import { own } from '../../../modules/kubernetes/model/object.ts';
import { InputError } from '../../../modules/values/errors.ts';
import type { JsonObject } from '../../../modules/values/json.ts';
import type { Warn } from '../../playbook/files.ts';
import type { Fields } from './fields.ts';

export type LabelTest = (labels: JsonObject | undefined) => boolean;

/** A watch's `selector`. Without one, everything passes. */
export function readSelector(selector: Fields | undefined, warn: Warn): LabelTest {
  if (!selector) return () => true;
  const tests = [
    ...Object.entries(selector.data('matchLabels')).map(([key, value]) => labelIn(key, [String(value ?? '')])),
    ...selector.sections('matchExpressions').map(readExpression),
  ];
  selector.finish(warn);
  return (labels) => tests.every((test) => test(labels));
}

function readExpression(fields: Fields): LabelTest {
  const [key, operator, values] = [fields.text('key'), fields.text('operator'), fields.texts('values')];
  if (!key) throw new InputError('a selector expression must have a key', fields.place());
  if (!['In', 'NotIn', 'Exists', 'DoesNotExist'].includes(operator)) {
    const message = `operator must be In, NotIn, Exists or DoesNotExist, got '${operator}'`;
    throw new InputError(message, fields.place('operator'));
  }
  const listed = operator.endsWith('In');
  if (listed !== values.length > 0) {
    throw new InputError(`the operator ${operator} ${listed ? 'needs' : 'takes no'} values`, fields.place('values'));
  }
  const test: LabelTest = listed ? labelIn(key, values) : (labels) => own(labels, key) !== undefined;
  return operator.includes('Not') ? (labels) => !test(labels) : test;
}

function labelIn(key: string, values: readonly string[]): LabelTest {
  return (labels) => values.some((value) => own(labels, key) === value);
}
