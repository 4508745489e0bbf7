import { InputError } from '../../values/errors.ts';
import { isJsonObject, type Json } from '../../values/json.ts';

/** Refuses text that holds raw bytes, as from the file lookup or `b64decode`. The server would store U+FFFD for each. */
export function requireWellFormed(value: Json | undefined, path: string): void {
  if (typeof value === 'string') {
    if (!/\p{Surrogate}/u.test(value)) return;
    throw new InputError(
      `${path} is not UTF-8 text: save its source as UTF-8, or pass it through b64encode into a Secret's data or a ConfigMap's binaryData`,
    );
  }
  if (!Array.isArray(value) && !isJsonObject(value)) return;
  for (const [key, item] of Object.entries(value)) requireWellFormed(item, `${path}.${key}`);
}
