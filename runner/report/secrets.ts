import { maskResult } from '../../modules/kubernetes/model/mask.ts';
import type { Session } from '../../modules/sdk/session.ts';
import { type Dict, dictOf, isDict, isInt, type Value } from '../../modules/values/value.ts';
import { TemplateText } from '../template/authored.ts';
import { trustOf } from '../template/trust.ts';
import { MASK, secretsOf } from '../vault/secrets.ts';

const AUTHORIZATION_KEY = /^(?:proxy[-_])?authorization$/i;
const AUTHORIZATION_TEXT = /(authorization\\?["']?\s*[:=]\s*\\?["']?(?:bearer|basic|token|negotiate)\s+)[^\s"'\\]+/gi;

/**
 * A text or value as it may be printed. It masks what the run knows to be secret, the secret fields of Kubernetes
 * objects, and Authorization headers. In a `{before, after}`, it also masks the text that a secret replaces.
 */
export function maskSecrets(session: Session, text: string): string;
export function maskSecrets(session: Session, dict: Dict): Dict;
export function maskSecrets(session: Session, value: Value): Value;
export function maskSecrets(session: Session, value: Value): Value {
  const [secrets, trust] = [secretsOf(session), trustOf(session)];
  const maskText = (text: string): string => {
    if (secrets.has(text)) return MASK;
    // What the author wrote in the open holds a secret by chance, and a mask there would give it away.
    const known = secrets.isEmpty || trust.has(text) ? text : secrets.mask(text);
    return known.replace(AUTHORIZATION_TEXT, `$1${MASK}`);
  };
  if (typeof value === 'string') return maskText(value);
  return maskValue(maskResult(dictOf({ value })).get('value') ?? null, maskText);
}

type MaskText = (text: string) => string;

function maskValue(value: Value, maskText: MaskText): Value {
  if (typeof value === 'string') return maskText(value);
  if (isInt(value) || value instanceof TemplateText) return maskText(String(value)) === String(value) ? value : MASK;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, maskText));
  if (!isDict(value)) return value;
  const masked: Dict = new Map();
  for (const [key, item] of value) {
    const isHeader = typeof key === 'string' && typeof item === 'string' && AUTHORIZATION_KEY.test(key);
    masked.set(key, isHeader && !item.startsWith(MASK) ? MASK : maskValue(item, maskText));
  }
  const [before, after, shown] = [value.get('before'), value.get('after'), masked.get('after')];
  if (before === undefined || after === undefined || shown === undefined) return masked;
  return masked.set('before', withoutReplaced([before, masked.get('before') ?? null], [after, shown]));
}

type Side = readonly [plain: Value | undefined, masked: Value | undefined];

/** The run does not know an old secret, but it stands where the new one does. */
function withoutReplaced([before, old = null]: Side, [after, now]: Side): Value {
  if (before === after || after === now) return old;
  const member = (side: Side, key: Value): Side => [memberOf(side[0], key), memberOf(side[1], key)];
  const replaced = (key: Value): Value => withoutReplaced(member([before, old], key), member([after, now], key));
  if (isDict(old)) return new Map(Array.from(old.keys(), (key) => [key, replaced(key)]));
  if (Array.isArray(old)) return old.map((_, index) => replaced(index));
  if (now === MASK) return `${MASK} (before)`;
  return typeof old === 'string' && typeof now === 'string' ? withoutReplacedLines(old, now) : old;
}

function memberOf(owner: Value | undefined, key: Value): Value | undefined {
  return isDict(owner) ? owner.get(key) : Array.isArray(owner) ? owner[Number(key)] : undefined;
}

/** Masks the rest of each line that is gone, if it starts as a line with a secret does. */
function withoutReplacedLines(old: string, now: string): string {
  const kept = new Set(now.split('\n'));
  const starts = new Set([...kept].flatMap((line) => (line.includes(MASK) ? [line.slice(0, line.indexOf(MASK))] : [])));
  const lines = old.split('\n').map((line) => {
    if (kept.has(line) || line === '') return line;
    const [start] = [...starts].filter((one) => line.startsWith(one)).sort((a, b) => b.length - a.length);
    return start === undefined ? line : `${start}${MASK} (before)`;
  });
  return lines.join('\n');
}
