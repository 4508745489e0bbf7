import { str } from '../../modules/values/text.ts';
import { isDict, typeName, type Value } from '../../modules/values/value.ts';
import { Deferred } from '../template/authored.ts';

/** A list, dict or text that is only ever added to, so that its latest version holds all the others. */
export class Growth {
  constructor(private latest: Value) {}

  /** Gives what stands for the version before, if `next` starts with that. */
  growTo(next: Value): Deferred | undefined {
    const size = sizeWithin(this.latest, next);
    if (size === undefined) return undefined;
    this.latest = next;
    return new EarlierVersion(this, size, typeName(next));
  }

  first(size: number): Value {
    const { latest } = this;
    if (isDict(latest)) return new Map([...latest].slice(0, size));
    return Array.isArray(latest) || typeof latest === 'string' ? latest.slice(0, size) : latest;
  }
}

class EarlierVersion extends Deferred {
  constructor(
    private readonly growth: Growth,
    private readonly size: number,
    readonly typeName: string,
  ) {
    super();
  }

  resolve(): Value {
    return this.growth.first(this.size);
  }

  toString(): string {
    return str(this.resolve());
  }
}

/** The size of `part`, if `whole` starts with it. */
function sizeWithin(part: Value, whole: Value): number | undefined {
  if (typeof part === 'string' && typeof whole === 'string') return whole.startsWith(part) ? part.length : undefined;
  if (Array.isArray(part) && Array.isArray(whole))
    return part.every((item, index) => item === whole[index]) ? part.length : undefined;
  if (!isDict(part) || !isDict(whole)) return undefined;
  const entries = whole.entries();
  for (const [key, value] of part) {
    const other = entries.next().value;
    if (other?.[0] !== key || other[1] !== value) return undefined;
  }
  return part.size;
}
