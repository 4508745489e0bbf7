import { equals } from '../../values/equality.ts';
import { type JsonObject, toDict, toJsonObject } from '../../values/json.ts';
import { type Dict, isDict, type Value } from '../../values/value.ts';
import { LAST_APPLIED } from './content.ts';
import { MASK } from './redact.ts';

/** The keys down to a secret. `*` stands for every key of a map, or item of a list. */
type Path = readonly string[];

const annotation = (name: string): Path => ['metadata', 'annotations', name];
/** The record of an apply repeats the whole definition. */
const holding = (...paths: string[]): Path[] => [...paths.map((path) => path.split('.')), annotation(LAST_APPLIED)];
const TOKEN_ANNOTATION = annotation('openshift.io/token-secret.value');

const SECRET_FIELDS = new Map<Value | undefined, readonly Path[]>([
  ['Secret', [...holding('data.*', 'stringData.*'), TOKEN_ANNOTATION]],
  ['Route', holding('spec.tls.key')],
  ['BuildConfig', holding('spec.triggers.*.*.secret')],
  ['OAuthClient', holding('secret', 'additionalSecrets.*')],
  // The metadata of any object, which may be one of these.
  ['PartialObjectMetadata', [...holding(), TOKEN_ANNOTATION]],
  ['TokenRequest', holding('status.token')],
  ['TokenReview', holding('spec.token')],
]);

/** A result as it may be printed, with the secret fields of every object in it masked. What holds none is not copied. */
export function maskResult(result: Dict): Dict {
  return maskDict(result, undefined, [], '');
}

/** The two sides of a change, masked so that a diff still shows which secrets changed. */
export function maskChange(before: JsonObject, after: JsonObject): [JsonObject, JsonObject] {
  const [old, now] = [toDict(before), toDict(after)];
  return [toJsonObject(maskDict(old, now, [], ' (before)')), toJsonObject(maskDict(now, old, [], ' (after)'))];
}

/** `other` is the value at the same place on the other side, and `label` marks a secret that differs from it. */
function mask(value: Value, other: Value | undefined, paths: readonly Path[], label: string): Value {
  // Text in the place of a Secret's map is a mistake, but no less secret.
  const isScalar = !isDict(value) && !Array.isArray(value);
  if (paths.some((path) => path.length === 0 || (isScalar && value && path.length === 1 && path[0] === '*'))) {
    return other === undefined || equals(value, other) ? MASK : MASK + label;
  }
  if (isDict(value)) return maskDict(value, other, paths, label);
  if (!Array.isArray(value)) return value;
  const inner = pathsBelow(paths, '*');
  const items = value.map((item, at) => mask(item, Array.isArray(other) ? other[at] : undefined, inner, label));
  return items.some((item, at) => item !== value[at]) ? items : value;
}

function maskDict(dict: Dict, other: Value | undefined, inherited: readonly Path[], label: string): Dict {
  const own = secretsOf(dict);
  const masked = maskKeys(dict, other, own ? [...inherited, ...own] : inherited, label);
  // An object with another inside, such as a Template with a Secret, repeats that one in its record too.
  const metadata = masked !== dict && !own && dict.has('kind') ? masked.get('metadata') : undefined;
  if (!metadata) return masked;
  const theirs = isDict(other) ? other.get('metadata') : undefined;
  return masked.set('metadata', mask(metadata, theirs, pathsBelow(holding(), 'metadata'), label));
}

function maskKeys(dict: Dict, other: Value | undefined, paths: readonly Path[], label: string): Dict {
  let masked = dict;
  for (const [key, value] of dict) {
    const replacement = mask(value, isDict(other) ? other.get(key) : undefined, pathsBelow(paths, key), label);
    if (replacement === value) continue;
    if (masked === dict) masked = new Map(dict);
    masked.set(key, replacement);
  }
  return masked;
}

function secretsOf(dict: Dict): readonly Path[] | undefined {
  const kind = dict.get('kind');
  if (typeof kind !== 'string') return secretsOfResult(dict);
  // The items of a SecretList do not state their kind.
  if (kind.endsWith('List')) return within(['items', '*'], kind.slice(0, -'List'.length));
  const own = SECRET_FIELDS.get(kind);
  // Nor need the definition among a task's arguments.
  return own && [...own, ...within(['definition'], kind), ...within(['resource_definition'], kind)];
}

function secretsOfResult(dict: Dict): readonly Path[] | undefined {
  // oc_secret's answer.
  if (dict.has('decoded') && dict.has('returncode')) return [['decoded', '*']];
  // A Helm release's status. Any value may be a secret, and so may whatever was rendered from it.
  if (dict.has('release_values') && dict.has('values')) {
    const parts = ['values', 'release_values', 'manifest', 'hooks'].map((key) => [key, '*']);
    return dict.get('notes') ? [...parts, ['notes']] : parts;
  }
  const printed = dict.has('command') && dict.get('stdout');
  return typeof printed === 'string' && /^(?:NOTES:$|# Source: )/m.test(printed)
    ? [['stdout'], ['stdout_lines']]
    : undefined;
}

function within(prefix: Path, kind: string): Path[] {
  return SECRET_FIELDS.get(kind)?.map((path) => [...prefix, ...path]) ?? [];
}

function pathsBelow(paths: readonly Path[], key: Value): readonly Path[] {
  if (paths.length === 0) return paths;
  return paths.filter(([first]) => first === '*' || first === key).map((path) => path.slice(1));
}
