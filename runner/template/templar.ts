import type { Place } from '../../modules/values/place.ts';
import type { Value } from '../../modules/values/value.ts';
import type { Named, TemplateSurroundings } from './plugins.ts';

/** The template engine for one task on one host. Every method throws a located `InputError`. */
export declare class Templar {
  constructor(surroundings: TemplateSurroundings);
  readonly surroundings: TemplateSurroundings;
  /** Renders every `TemplateText` and `Deferred` in a value. Omitted entries are dropped; `undefined` is `omit`. */
  render(value: Value): Promise<Value | undefined>;
  /** The value of a bare expression, as `debug: var=` takes it. */
  evaluate(expression: string, place?: Place): Promise<Value>;
  /** One entry of `when`, `until`, `that` and their like, unrendered. */
  condition(condition: Value, place?: Place): Promise<boolean>;
  /** A variable, fully rendered. */
  variable(name: string): Promise<Value | undefined>;
  /** Runs a lookup on rendered terms, as `with_NAME` does. */
  lookup(name: string, terms: Value[], named?: Named): Promise<Value[]>;
}
