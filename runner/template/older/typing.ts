import { Float, isInt, Tuple, type Value } from '../../../modules/values/value.ts';
import { DeferredDict } from '../authored.ts';
import { isContainer } from '../evaluate/settled.ts';
import type { TemplateSurroundings } from '../plugins.ts';
import { JSON_WORDS_TOO, PYTHON_WORDS, readLiteral } from './literal.ts';
import { noteBuilt } from './type-names.ts';

/** What becomes of printed text: it stays, a list, dict or boolean in it is read, or with `jinja2_native` any literal. */
export type Conversion = 'none' | 'data' | 'native';

/** The filters whose text is never read as data. As in Ansible, a full name such as `ansible.builtin.to_json` is not one. */
const TEXT_FILTERS = /^(?:string|to_(?:nice_)?(?:json|yaml))$/;
/** The filters that give a text as it came. */
const PASSING_FILTERS = /(?:^|\.)(?:d|default|ternary|mandatory|first|last)$/;
const LOOKS_LIKE_DATA = /^[[{]|^(?:True|False)$/;
/** A longer text is remembered by its digest. */
const LONGEST_KEPT = 200;

/** How Ansible 2.18 gives a type to what one template prints. */
export class OlderTyping {
  private readonly kept: Set<string>;
  private last: { readonly text: string; readonly staysText: boolean } | undefined;

  constructor(
    private readonly surroundings: TemplateSurroundings,
    private readonly conversion: Conversion = surroundings.settings.jinja2Native ? 'native' : 'data',
  ) {
    this.kept = surroundings.session.shared(keptTexts);
  }

  /** A lone `{{ name }}` gives that variable if it is itself a number, a boolean or null. */
  shortcut(name: string): Value | undefined {
    const value = this.surroundings.variables.get(name);
    return value === null || typeof value === 'boolean' || isInt(value) || value instanceof Float ? value : undefined;
  }

  /** Hears what a filter or lookup has made. */
  made(plugin: string, result: Value): void {
    if (typeof result === 'string' && !PASSING_FILTERS.test(plugin))
      this.last = { text: result, staysText: TEXT_FILTERS.test(plugin) };
  }

  /** The value of a template that printed at most this one thing, or nothing if its text decides. */
  lone(part: Value | undefined): Value | undefined {
    const { conversion } = this;
    if (part === undefined) return conversion === 'native' ? null : '';
    if (typeof part === 'string') return conversion !== 'none' && this.staysText(part) ? part : undefined;
    if (conversion === 'native') return part;
    // Its text would be read back as the same value.
    return conversion === 'data' && (isContainer(part) || part instanceof DeferredDict) && !(part instanceof Tuple)
      ? part
      : undefined;
  }

  /** The value of a template's text. What is read from it is plain data, never a template. */
  read(text: string): Value {
    noteBuilt(text, this.surroundings);
    if (this.conversion === 'none' || !this.mayBeRead(text)) return text;
    const value = readLiteral(text, this.conversion === 'native' ? PYTHON_WORDS : JSON_WORDS_TOO);
    if (typeof value === 'string') return text.charAt(0) + value + text.charAt(0);
    return value === undefined ? text : value;
  }

  private mayBeRead(text: string): boolean {
    return this.conversion === 'native' ? /^\s*[-+.\d[{('"TFNu#]/.test(text) : LOOKS_LIKE_DATA.test(text);
  }

  /** Ansible marks such a text, and the mark lasts through variables and facts. A string takes none, so the run has them. */
  private staysText(text: string): boolean {
    if (!this.mayBeRead(text)) return true;
    if (this.last?.text !== text) return this.kept.size > 0 && this.kept.has(keyOf(text));
    if (this.last.staysText) this.kept.add(keyOf(text));
    return this.last.staysText;
  }
}

/** What `set_fact` stores for a value. */
export function asFact(value: Value, { settings }: TemplateSurroundings): Value {
  if (settings.ansibleVersion === '2.20' || settings.jinja2Native || typeof value !== 'string') return value;
  return /^(?:true|yes)$/i.test(value) || (/^(?:false|no)$/i.test(value) ? false : value);
}

function keptTexts(): Set<string> {
  return new Set();
}

function keyOf(text: string): string {
  return text.length > LONGEST_KEPT ? process.getBuiltinModule('node:crypto').hash('sha1', text) : text;
}
