import { str } from '../../modules/values/text.ts';
import { isDict, type Value } from '../../modules/values/value.ts';
import { mergeDicts } from '../inventory/merge.ts';
import type { Variables } from '../template/plugins.ts';

/** One level of precedence. A dict is one. */
export interface Layer {
  get(name: string): Value | undefined;
  keys(): Iterable<Value>;
}

/** Levels of variables, the last of which wins. Nothing is copied, so a task costs the same however many there are. */
export class LayeredVariables implements Variables {
  constructor(
    private readonly layers: readonly Layer[],
    /** `hash_behaviour = merge` */
    private readonly merges = false,
  ) {}

  get(name: string): Value | undefined {
    let found: Value | undefined;
    for (let index = this.layers.length - 1; index >= 0; index--) {
      const value = this.layers[index]?.get(name);
      if (value === undefined) continue;
      if (!this.merges || !isDict(value)) return found ?? value;
      found = isDict(found) ? mergeDicts(value, found) : value;
    }
    return found;
  }

  names(): Set<string> {
    return new Set(this.layers.flatMap((layer) => Array.from(layer.keys(), str)));
  }

  /** With another weakest layer in place of its own. */
  over(weakest: Layer): LayeredVariables {
    return new LayeredVariables(this.layers.with(0, weakest), this.merges);
  }

  with(...strongest: Layer[]): LayeredVariables {
    return new LayeredVariables([...this.layers, ...strongest], this.merges);
  }
}

/** A layer whose variables are worked out from `subject` when they are read. */
export function computedLayer<Subject>(
  table: ReadonlyMap<string, (subject: Subject) => Value | undefined>,
  subject: Subject,
): Layer {
  return {
    get: (name) => table.get(name)?.(subject),
    keys: () => [...table].flatMap(([name, compute]) => (compute(subject) === undefined ? [] : [name])),
  };
}
