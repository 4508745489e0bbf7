import { InputError } from '../../../modules/values/errors.ts';
import type { StackName } from './format.ts';

const LABEL = '[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?';

export function readStackName(text: string): StackName {
  const [, namespace, name] = new RegExp(`^(${LABEL})/(${LABEL})$`).exec(text) ?? [];
  if (namespace && name) return { namespace, name };
  throw new InputError(
    `A stack is named NAMESPACE/NAME, each of at most 63 lower-case letters, digits and dashes, got '${text}'`,
  );
}
