import { existsSync } from 'node:fs';
import { COERCIONS } from '../../sdk/coerce.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import { readSource } from '../../sdk/paths.ts';
import { equals } from '../../values/equality.ts';
import { describeError, InputError } from '../../values/errors.ts';
import { iniToDict } from '../../values/ini.ts';
import { jsonKey } from '../../values/json.ts';
import { parseValue } from '../../values/json-parse.ts';
import { str } from '../../values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../values/value.ts';

/** The stored facts: a dict for each role. A missing file holds none. */
export function readFactFile(path: string): Dict {
  if (!existsSync(path)) return new Map();
  try {
    const source = readSource(path);
    // No role's name starts as a JSON list's first item does.
    const isJson = /^\s*(?:\{|\[\s*[\d"{[\]])/.test(source.text);
    const facts = isJson ? parseValue(source.text, path) : iniToDict(source, { lenient: true });
    if (!isDict(facts)) throw new InputError(`expected an object of roles, got ${typeName(facts)}`);
    for (const [role, own] of facts) {
      if (!isDict(own)) throw new InputError(`expected an object of facts for ${str(role)}, got ${typeName(own)}`);
    }
    return facts;
  } catch (error) {
    throw new ModuleFailure(`Cannot read the fact file ${path}, which was left as it is: ${describeError(error)}`);
  }
}

/** The stored facts with a role's new ones merged in. An empty or null fact is removed. */
export function updateLocalFacts(stored: Dict, role: string, given: Dict, overwrite: readonly string[]): Dict {
  const parsed: Dict = new Map(Array.from(given, ([name, value]) => [jsonKey(name), parseMapFact(str(name), value)]));
  const updated = mergeFacts(stored, new Map([[role, parsed]]), overwrite);
  for (const [name, own] of updated) {
    if (isDict(own)) updated.set(name, new Map([...own].filter(([, value]) => value !== '' && value !== null)));
  }
  return updated;
}

/** Whole documents from the inventory: merging would keep what the user has taken out. */
const DOCUMENTS = new Set(['admission_plugin_config', 'kube_admission_plugin_config', 'image_policy_config']);
const BUILD_CONFIG = /^build(?:defaults|overrides)\.config$/;

/** Dicts merge and all else is replaced, but `named_certificates` grows unless `overwrite` has its dotted path. */
export function mergeFacts(old: Dict, added: Dict, overwrite: readonly string[] = [], parent = ''): Dict {
  const merged: Dict = new Map(old);
  for (const [key, value] of added) {
    const name = jsonKey(key);
    const path = parent + name;
    const before = old.get(name);
    if (isDict(value) && !DOCUMENTS.has(name) && !BUILD_CONFIG.test(path)) {
      merged.set(name, mergeFacts(isDict(before) ? before : new Map(), value, overwrite, `${path}.`));
    } else if (name === 'named_certificates' && Array.isArray(before) && Array.isArray(value)) {
      const kept = overwrite.includes(path) ? [] : before;
      merged.set(name, [...kept, ...value.filter((item) => !kept.some((known) => equals(known, item)))]);
    } else merged.set(name, value);
  }
  return merged;
}

function parseMapFact(name: string, value: Value): Value {
  const holdsMap = name === 'labels' || name === 'annotations' || DOCUMENTS.has(name);
  if (!holdsMap || typeof value !== 'string' || value === '') return value;
  const text = value.trim();
  const parsed = text.startsWith('{') ? COERCIONS.object.convert(text) : undefined;
  if (parsed === undefined) throw new InputError(`local_facts.${name} must be a dict or the JSON text of one`);
  return parsed;
}
