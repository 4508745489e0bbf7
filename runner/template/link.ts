import type { Value } from '../../modules/values/value.ts';

/**
 * As a `WeakMap`, but kept on the keys themselves. Two values that lead to each other through `WeakMap`s outlive every
 * quick garbage collection, so the versions of a growing list would pile up.
 */
export class Link {
  private readonly name = Symbol();

  get(key: object): Value | undefined {
    // Only `set` writes this property. `Reflect.get` needs no cast, but is slow on a path that every read takes.
    return (key as Partial<Record<symbol, Value>>)[this.name];
  }

  has(key: object): boolean {
    return this.get(key) !== undefined;
  }

  set(key: object, value: Value): void {
    Reflect.defineProperty(key, this.name, { value, writable: true });
  }
}
