import { isDict, type Value } from '../../../modules/values/value.ts';
import { isContainer } from '../evaluate/settled.ts';
import type { TemplateSurroundings } from '../plugins.ts';
import { OMIT } from '../undefined.ts';

/** In Ansible 2.18 `omit` is a text, so it survives filters and a trip through YAML. No data can guess it. */
class Placeholder {
  text: string | undefined;
  /** Values are never changed, so each is searched once. */
  readonly without = new WeakSet<object>();
}

export function omitText({ session }: TemplateSurroundings): string {
  const placeholder = session.shared(newPlaceholder);
  placeholder.text ??= `__omit_place_holder__${process.getBuiltinModule('node:crypto').randomBytes(20).toString('hex')}`;
  return placeholder.text;
}

/** A rendered value without the members that are that text, or `OMIT` if it is the text itself. */
export function withoutOmitted(rendered: Value, { settings, session }: TemplateSurroundings): Value {
  if (settings.ansibleVersion === '2.20') return rendered;
  const { text, without } = session.shared(newPlaceholder);
  const clean = (value: Value): Value => {
    if (value === text) return OMIT;
    if (!isContainer(value) || without.has(value)) return value;
    let changed: Map<Value, Value> | undefined;
    for (const [key, member] of value.entries()) {
      const cleaned = clean(member);
      if (cleaned === member) continue;
      changed ??= new Map<Value, Value>(value.entries());
      if (cleaned === OMIT) changed.delete(key);
      else changed.set(key, cleaned);
    }
    if (changed) return isDict(value) ? changed : [...changed.values()];
    without.add(value);
    return value;
  };
  return text === undefined ? rendered : clean(rendered);
}

function newPlaceholder(): Placeholder {
  return new Placeholder();
}
