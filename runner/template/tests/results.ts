import { type Dict, isDict, isTruthy } from '../../../modules/values/value.ts';
import { after } from '../evaluate/pending.ts';
import { dictFrom, lazily } from '../filters/arguments.ts';
import type { Test } from '../plugins.ts';
import { withSignature } from '../signature.ts';

const failed = onResult('failed', (result) => flag(result, 'failed'));
const succeeded = onResult('failed', (result) => !flag(result, 'failed'));
const skipped = onResult('skipped', (result) => flag(result, 'skipped'));
const changed = onResult('changed', (result) => {
  const items = result.get('results');
  if (result.has('changed') || !Array.isArray(items)) return flag(result, 'changed');
  return items.some((item) => isDict(item) && flag(item, 'changed'));
});

/** Tests of a task's registered result. */
export const resultTests: Readonly<Record<string, Test>> = {
  failed,
  failure: failed,
  succeeded,
  success: succeeded,
  successful: succeeded,
  changed,
  change: changed,
  skipped,
  skip: skipped,
  unreachable: onResult('unreachable', (result) => flag(result, 'unreachable')),
  reachable: onResult('unreachable', (result) => !flag(result, 'unreachable')),
  timedout: onResult(
    'timedout',
    (result) =>
      flag(result, 'timedout') && flag(dictFrom(result.get('timedout') ?? null, 'timedout must be a dict'), 'period'),
  ),
  started: asyncStage('started'),
  finished: asyncStage('finished'),
};

function onResult(name: string, holds: (result: Dict, warn: (message: string) => void) => boolean): Test {
  const expected = `The '${name}' test expects a dictionary`;
  const test: Test = withSignature({}, (input, _none, { surroundings, values }) => {
    const whole = dictFrom(values.open(input), expected);
    // The rest of a loop's result may be far too large to render.
    const key = name === 'changed' && !whole.has(name) ? 'results' : name;
    const asked = new Map(whole.has(key) ? [[key, whole.get(key) ?? null]] : []);
    return after(values.force(asked), (part) =>
      holds(dictFrom(part, expected), (message) => surroundings.warn(message)),
    );
  });
  return lazily(test);
}

function asyncStage(name: string): Test {
  return onResult(name, (result, warn) => {
    if (result.has(name)) return flag(result, name);
    warn(`The '${name}' test is for the result of an async task, which this is not`);
    return true;
  });
}

function flag(result: Dict, key: string): boolean {
  return isTruthy(result.get(key) ?? null);
}
