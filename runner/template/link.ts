import type { Value } from '../../modules/values/value.ts';

/**
 * As a `WeakMap`, but kept on the keys themselves. Two values that lead to each other through `WeakMap`s outlive every
 * quick garbage collection, so the versions of a growing list would pile up.
 */
export class Link {
  private readonly name = Symbol();

  get(key: object): Value | undefined {
    return Reflect.get(key, this.name);
  }

  has(key: object): boolean {
    return this.name in key;
  }

  set(key: object, value: Value): void {
    Reflect.defineProperty(key, this.name, { value, writable: true });
  }
}
