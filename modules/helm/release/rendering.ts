import { setTimeout as sleep } from 'node:timers/promises';
import type { Revision } from '../../kubernetes/client/release.ts';
import { keysOf, same } from '../../kubernetes/model/compare.ts';
import { own } from '../../kubernetes/model/object.ts';
import { isJsonObject, type Json } from '../../values/json.ts';
import type { Deployment } from './deployment.ts';
import { documentsOf } from './objects.ts';

/** Whether the manifest differs, in more than what differs every time: random text, the time, the revision's number. */
export async function rendersOtherwise(wanted: Deployment, before: Revision): Promise<boolean> {
  const [old, first] = [renderedBy(before), renderedBy(await wanted.rendered())];
  if (same(old, first)) return false;
  // So that a time in seconds differs too.
  await sleep(1000 - (Date.now() % 1000));
  const second = renderedBy(await wanted.render());
  const counted = (text: string): string =>
    text.replace(/\d+/g, (digits) => (Number(digits) === before.number ? String(wanted.number) : digits));
  const differs = (was: Json | undefined, one: Json | undefined, other: Json | undefined): boolean => {
    if (same(was, one)) return false;
    if (isJsonObject(was) && isJsonObject(one)) {
      return keysOf(was, one).some((key) => differs(own(was, key), own(one, key), own(other, key)));
    }
    const [olds, ones, others] = [was, one, other].map(partsOf);
    if (olds && ones && olds.length === ones.length && (Array.isArray(was) || olds.length > 1)) {
      return olds.some((part, at) => differs(part, ones[at], others?.[at]));
    }
    const isScalar = typeof was !== 'object' && typeof one !== 'object';
    if (was === undefined || one === undefined || !isScalar) return true;
    return same(one, other) && counted(String(was)) !== String(one);
  };
  return differs(old, first, second);
}

function partsOf(value: Json | undefined): Json[] | undefined {
  return typeof value === 'string' ? value.split('\n') : Array.isArray(value) ? value : undefined;
}

export function renderedBy({ manifest, hooks }: Revision): Json[] {
  return [documentsOf(manifest), hooks.flatMap(documentsOf)];
}
