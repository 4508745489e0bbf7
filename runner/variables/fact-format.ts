import { CalendarDate, DateTime } from '../../modules/values/datetime.ts';
import { dumpJson } from '../../modules/values/json-dump.ts';
import { parseValue } from '../../modules/values/json-parse.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { resolvePlain } from '../../modules/values/yaml/scalars.ts';
import type { PlaybookFiles } from '../playbook/files.ts';
import { asList } from '../playbook/keywords.ts';
import type { AnsibleVersion } from '../settings/ansible-version.ts';
import { withMembers } from '../template/marked-text.ts';
import { VaultText } from '../template/vault-text.ts';
import type { Secrets } from '../vault/secrets.ts';

/** How a release of Ansible stores one host's facts. */
export interface FactFormat {
  fileName(host: string): string;
  read(text: string): Dict;
  write(facts: Dict): string;
}

const [TYPE, PAYLOAD] = ['__ansible_type', '__payload__'];
const SECRET_TAGS = ['SourceWasEncrypted', 'VaultedValue'];

/** Up to 2.18 a file is plain JSON. Later ones hold JSON in a text, in which a value may be wrapped with its tags. */
export function factFormat(version: AnsibleVersion, secrets: Secrets, files: PlaybookFiles): FactFormat {
  if (version === '2.18')
    return {
      fileName: (host) => host,
      read: (text) => asDict(files.parseJson({ name: 'cached facts', text }, String)),
      write: (facts) => dumpJson(withVaults(facts), { indent: 4, sortKeys: true }),
    };
  return {
    fileName: (host) => `s1_${host}`,
    read: (text) => asDict(unwrap(parseValue(str(asDict(parseValue(text)).get(PAYLOAD) ?? '')), secrets)),
    write: (facts) => dumpJson(dictOf({ [PAYLOAD]: dumpJson(wrap(facts, secrets)) })),
  };
}

function withVaults(value: Value): Value {
  return value instanceof VaultText ? dictOf({ __ansible_vault: value.sealed }) : withMembers(value, withVaults);
}

function wrap(value: Value, secrets: Secrets): Value {
  if (Array.isArray(value) || isDict(value)) return withMembers(value, (member) => wrap(member, secrets));
  if (value instanceof CalendarDate) return dictOf({ iso8601: str(value), [TYPE]: 'AnsibleSerializableDate' });
  if (value instanceof DateTime)
    return dictOf({ iso8601: value.isoformat(), fold: 0, [TYPE]: 'AnsibleSerializableDateTime' });
  if (typeof value !== 'string' || secrets.mask(value) === value) return value;
  return dictOf({ value, tags: [dictOf({ [TYPE]: 'SourceWasEncrypted' })], [TYPE]: '_AnsibleTaggedStr' });
}

/** What was a secret stays one. No text becomes a template, whatever its tags say. */
function unwrap(stored: Value, secrets: Secrets): Value {
  if (!isDict(stored) || !stored.has(TYPE)) return withMembers(stored, (member) => unwrap(member, secrets));
  if (stored.has('iso8601')) return resolvePlain(str(stored.get('iso8601') ?? ''));
  const value = unwrap(stored.get('value') ?? null, secrets);
  const tags = asList(stored.get('tags')).filter(isDict);
  if (tags.some((tag) => SECRET_TAGS.includes(str(tag.get(TYPE) ?? '')))) secrets.add(value);
  return value;
}

function asDict(value: Value): Dict {
  if (isDict(value)) return value;
  throw new Error(`expected a dictionary, got ${typeName(value)}`);
}
