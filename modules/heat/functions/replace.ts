import { compareText } from '../../values/equality.ts';
import { InputError } from '../../values/errors.ts';
import { dumpJson } from '../../values/json-dump.ts';
import { str } from '../../values/text.ts';
import { isDict, type Value } from '../../values/value.ts';
import { VALUE_SIZE } from '../budget.ts';
import type { Workspace } from '../scope.ts';
import { asMap, asText } from '../shapes.ts';
import { RELEASE } from '../versions.ts';

/** `strict` wants every key to be used, and `vstrict` also wants no value to be empty. */
export type Strictness = 'lax' | 'strict' | 'vstrict';

/** Text still to be searched, or text that was put in, which is final. */
type Piece = string | { readonly final: string };

/** The longest key goes first. */
export function strReplace(args: Value, space: Workspace, strictness: Strictness = 'lax'): string {
  const map = asMap(args, 'the argument');
  const params = asMap(map.get('params'), 'params');
  const keys = [...params.keys()].map(asPlaceholder).sort((a, b) => [...b].length - [...a].length || compareText(a, b));
  let pieces: Piece[] = [asText(map.get('template'), 'template')];
  for (const key of keys) {
    const value = params.get(key) ?? null;
    const final = textOf(value, key, space);
    if (strictness === 'vstrict' && (final === '' || (typeof value !== 'string' && /^(?:\[]|{})$/.test(final)))) {
      throw new InputError(`the value of ${space.quote(key)} is empty`);
    }
    const count = pieces.length;
    pieces = pieces.flatMap((piece) => {
      space.budget.spend(1);
      if (typeof piece !== 'string' || !piece.includes(key)) return piece;
      const parts = piece.split(key);
      space.budget.spend(parts.length * VALUE_SIZE);
      return parts.flatMap((part, index) => (index === 0 ? part : [{ final }, part]));
    });
    if (strictness !== 'lax' && pieces.length === count) throw new InputError(`template has no ${space.quote(key)}`);
  }
  return space.budget.join(pieces.map((piece) => (typeof piece === 'string' ? piece : piece.final)));
}

export function asPlaceholder(key: Value): string {
  if (key === '') throw new InputError('a placeholder must not be empty');
  return asText(key, 'a placeholder');
}

/** From 2015-10-15 on, a list or map that goes into text is written as JSON. */
function textOf(value: Value, name: Value, { version, quote }: Workspace): string {
  if (!isDict(value) && !Array.isArray(value)) return str(value ?? '');
  if (version >= RELEASE.liberty) return dumpJson(value, { sortKeys: true });
  throw new InputError(`${quote(name)} is a list or map, which needs heat_template_version ${RELEASE.liberty}`);
}
