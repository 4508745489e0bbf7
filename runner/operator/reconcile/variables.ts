import { type KubeObject, objectAt } from '../../../modules/kubernetes/model/object.ts';
import { isJsonObject, type Json, type JsonObject, toValue } from '../../../modules/values/json.ts';
import { type Dict, dictOf, type Value } from '../../../modules/values/value.ts';
import type { Author } from '../../template/trust.ts';
import type { Watch } from '../watches/watches.ts';
import { snakeCase } from './snake-case.ts';

interface Conversion {
  readonly key: (key: string) => string;
  readonly text: (text: string) => Value;
}

const same = (text: string): string => text;

/** The extra variables of one run. `author` makes a text a template, which `markUnsafe` keeps from the resource's. */
export function variablesOf(watch: Watch, resource: KubeObject, finalizing: boolean, author: Author): Dict {
  const { name = '', namespace = '' } = resource.metadata;
  const spec = objectAt(resource, 'spec');
  const text = watch.markUnsafe ? same : (written: string): Value => author(written);
  const whole = `_${watch.group}_${watch.kind.toLowerCase()}`.replace(/[.-]/g, '_');
  const object = convertObject({ ...resource, spec }, { key: same, text });
  // A failure's message may quote a template, and would then break every later run that looks at the status.
  if (object.has('status')) object.set('status', convert(resource.status, { key: same, text: same }));
  return new Map([
    ...convertObject(spec, { key: watch.snakeCaseParameters ? snakeCase : same, text }),
    ['ansible_operator_meta', dictOf({ name, namespace })],
    [whole, object],
    [`${whole}_spec`, object.get('spec') ?? null],
    ...convertObject(
      { ...watch.vars, ...(finalizing && watch.finalizer?.vars) },
      { key: same, text: (written) => author(written) },
    ),
  ]);
}

function convert(data: Json | undefined, how: Conversion): Value {
  if (typeof data === 'string') return how.text(data);
  if (Array.isArray(data)) return data.map((item) => convert(item, how));
  if (!isJsonObject(data)) return toValue(data);
  return typeof data.__ansible_unsafe === 'string' ? data.__ansible_unsafe : convertObject(data, how);
}

/** Go writes the keys of a map in order, so that is how roles have always had them. */
function convertObject(object: JsonObject, how: Conversion): Dict {
  const entries = Object.entries(object).map(([key, item]): [string, Value] => [how.key(key), convert(item, how)]);
  return new Map(entries.sort(([a], [b]) => (a < b ? -1 : Number(a > b))));
}
