import type { Place } from '../../modules/values/place.ts';
import { repr } from '../../modules/values/text.ts';
import { PythonObject, type Value } from '../../modules/values/value.ts';

/**
 * Text from a playbook or variable file that has template syntax and is not yet rendered.
 * Only this is ever rendered: a plain string, such as a module's result, never is.
 */
export class TemplateText extends PythonObject {
  readonly typeName = 'str';

  constructor(
    readonly text: string,
    readonly place?: Place,
  ) {
    super();
  }

  toString(): string {
    return this.text;
  }

  override repr(): string {
    return repr(this.text);
  }
}

/** Text that the playbook's author wrote: a template if it looks like one, else the string itself. */
export function authored(text: string, place?: Place): string | TemplateText {
  return looksLikeTemplate(text) ? new TemplateText(text, place) : text;
}

export function looksLikeTemplate(text: string): boolean {
  return /\{[{%#]|^#jinja2:/.test(text);
}

/** A value that is worked out when a template first needs it, such as a `!vault` value or `hostvars.NAME`. */
export abstract class Deferred extends PythonObject {
  /** The value, already rendered. */
  abstract resolve(): Value | Promise<Value>;
}

/** A dict whose entries are worked out one by one, such as `hostvars`. Used whole, it becomes a real dict. */
export abstract class DeferredDict extends PythonObject {
  readonly typeName = 'dict';

  abstract keys(): Iterable<string>;

  /** An entry, already rendered, though it may be another `DeferredDict`. */
  abstract get(key: string): Value | undefined | Promise<Value | undefined>;
}
