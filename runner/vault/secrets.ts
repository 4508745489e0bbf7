import type { Session } from '../../modules/sdk/session.ts';
import { isDict, isInt, type Value } from '../../modules/values/value.ts';
import { formsOf, SHORTEST_SECRET } from './secret-forms.ts';

export const MASK = '********';

/** A Secret holds ports and user names too, and masking those would garble every message. */
const SHORTEST_IN_SECRET = 8;
/** A larger entry of a Secret is an archive, such as a Helm release, and too costly to keep. */
const LONGEST_IN_SECRET = 16_384;
const PUBLIC_ENTRY = /^(ca\.crt|namespace|(.*[-_.])?(user(name)?|host(name)?|port|database|dbname))$/i;
/** Where modules put the objects that they read or wrote. */
const OBJECT_KEYS = ['result', 'results', 'resources', 'items'];

/** The texts that one run knows to be secret. */
export class Secrets {
  private readonly texts = new Set<string>();
  private unindexed: string[] = [];
  /** The forms of every secret, by their first characters, so that a search costs the same however many there are. */
  private readonly forms = new Map<string, Set<string>>();

  get isEmpty(): boolean {
    return this.texts.size === 0;
  }

  /** Takes every text and whole number in a value for a secret. */
  add(value: Value | undefined): void {
    if (Array.isArray(value) || isDict(value)) for (const member of value.values()) this.add(member);
    const text = isInt(value) ? String(value) : value;
    if (typeof text !== 'string' || text.length < SHORTEST_SECRET || this.texts.has(text)) return;
    this.texts.add(text);
    this.unindexed.push(text);
  }

  /** Takes the data of each Secret in a module's result or a lookup's answer. */
  addSecretData(value: Value | undefined): void {
    if (Array.isArray(value)) for (const item of value) this.addSecretData(item);
    if (!isDict(value)) return;
    for (const key of OBJECT_KEYS) this.addSecretData(value.get(key));
    const data = value.get('kind') === 'Secret' ? value.get('data') : undefined;
    for (const [key, entry] of isDict(data) ? data : []) {
      if (typeof entry !== 'string' || entry.length > LONGEST_IN_SECRET || PUBLIC_ENTRY.test(String(key))) continue;
      // Its decoded text is one of its forms.
      if (Buffer.byteLength(entry, 'base64') >= SHORTEST_IN_SECRET) this.add(entry);
    }
  }

  has(text: string): boolean {
    return this.texts.has(text);
  }

  /** The text with a mask for each stretch that secrets cover. */
  mask(text: string): string {
    this.index();
    let [masked, covered] = ['', 0];
    for (let at = 0; at + SHORTEST_SECRET <= text.length; at++) {
      for (const form of this.forms.get(text.slice(at, at + SHORTEST_SECRET)) ?? []) {
        if (at + form.length <= covered || !text.startsWith(form, at)) continue;
        if (masked === '' || at > covered) masked += text.slice(covered, at) + MASK;
        covered = at + form.length;
      }
    }
    return masked + text.slice(covered);
  }

  private index(): void {
    for (const form of this.unindexed.flatMap(formsOf)) {
      const start = form.slice(0, SHORTEST_SECRET);
      this.forms.set(start, (this.forms.get(start) ?? new Set<string>()).add(form));
    }
    this.unindexed = [];
  }
}

export function secretsOf(session: Session): Secrets {
  return session.shared(newSecrets);
}

function newSecrets(): Secrets {
  return new Secrets();
}
