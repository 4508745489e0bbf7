import { InputError } from '../../values/errors.ts';
import { isDict, typeName, type Value } from '../../values/value.ts';
import { hashedName } from '../objects/hash.ts';

/** The k8s_config_resource_name filter: the name that `append_hash` gives a ConfigMap or Secret. */
export function configResourceName(definition: Value, hashAllContent = false): string {
  if (!isDict(definition))
    throw new InputError(`expected a ConfigMap or Secret as a dict, got ${typeName(definition)}`);
  return hashedName(definition, hashAllContent);
}
