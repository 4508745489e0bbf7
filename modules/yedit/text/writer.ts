import { jsonKey } from '../../values/json.ts';
import { dumpJson } from '../../values/json-dump.ts';
import { type Dict, isDict, PythonObject, type Value } from '../../values/value.ts';
import { scalarText } from '../../values/yaml/dump.ts';
import { Page } from '../../values/yaml/page.ts';
import { chooseStyle, type ScalarStyle, writeScalar } from '../../values/yaml/quoting.ts';
import { readsAsText } from '../../values/yaml/scalars.ts';
import { columnOf, marginOf, skip, startsLine } from './lines.ts';
import { type Node, nodesOf } from './outline.ts';

/** YAML that is written as it stands, such as an alias. */
export class Verbatim extends PythonObject {
  readonly typeName = 'yaml';

  constructor(private readonly text: string) {
    super();
  }

  toString(): string {
    return this.text;
  }
}

/** A value in block style: what goes on the line of its key or dash, and the lines after, each led by a break. */
export interface Block {
  readonly head: string;
  readonly body: string;
}

/** A key with its value, or an item of a list. */
export type Member = readonly [key: Value | undefined, value: Value];

/** Text to Ansible, but a boolean or a number to kubectl or to a reader of YAML 1.2. */
const AMBIGUOUS = /^(?:[yn]|[-+]?(?:[\d.]+e[-+]?\d+|0o?\d+|\.\d+))$/i;

/** A scalar has none. */
export function membersOf(value: Value): Member[] {
  if (Array.isArray(value)) return value.map((item) => [undefined, item]);
  return isDict(value) ? [...value] : [];
}

/** Writes new values in the manner of an existing text. */
export class Writer {
  /** How far a dict, and a list, stand in from their key. */
  private readonly dictStep: number;
  private readonly listStep: number;
  /** One level of JSON's indentation, unless it is all on one line. */
  private readonly jsonStep: string | undefined;
  private readonly colon: string;
  readonly comma: string;
  /** Whether text of several lines may be written after `|`. */
  private literals = true;

  constructor(
    private readonly text: string,
    root: Node | undefined,
    readonly json: boolean,
  ) {
    const nested = (root ? [...nodesOf(root)] : [])
      .flatMap(({ entries }) => entries)
      .filter(({ key, node }) => key && node.form === 'block');
    const stepOf = (kind: (value: Value) => boolean): number | undefined => {
      const entry = nested.find(({ node }) => kind(node.value));
      return entry && columnOf(text, entry.node.start) - columnOf(text, entry.start);
    };
    this.dictStep = stepOf(isDict) ?? 2;
    this.listStep = stepOf(Array.isArray) ?? 0;
    const first = root?.entries[0];
    this.jsonStep = first ? (startsLine(text, first.start) ? marginOf(text, first.start) : undefined) : '    ';
    const tight = json && first?.key !== undefined && first.node.lead === first.node.start;
    [this.colon, this.comma] = tight ? [':', ','] : [': ', ', '];
  }

  /** Says that the next lines go at `offset`. A `|` scalar there would swallow an indented comment or the file's end. */
  at(offset: number): this {
    const below = skip(this.text, offset, /\s*/y);
    const gap = this.text.slice(offset, below);
    const content = below < this.text.length && this.text[below] !== '#';
    this.literals = gap !== '' && !(content ? /[ \t][\r\n]/ : /[ \t]/).test(gap);
    return this;
  }

  /** On one line, or for JSON that has a `margin`, indented from it. */
  flow(value: Value, margin?: string, quote: ScalarStyle = ''): string {
    if (this.json) {
      const indent = margin === undefined ? undefined : this.jsonStep;
      const separators = [indent === undefined ? this.comma : ',', this.colon] as const;
      return dumpJson(value, { indent, separators, ensureAscii: false }).replaceAll('\n', `\n${margin}`);
    }
    if (!isDict(value) && !Array.isArray(value)) return inline(value, true, quote);
    const members = membersOf(value).map((member) => this.flowMember(member));
    return isDict(value) ? `{${members.join(', ')}}` : `[${members.join(', ')}]`;
  }

  flowMember([key, value]: Member, margin?: string): string {
    const name = key === undefined ? '' : this.flow(this.json ? jsonKey(key) : key) + this.colon;
    return name + this.flow(value, margin);
  }

  /** The value of a key or dash that stands at `column`. After a dash, a collection may start on the same line. */
  block(value: Value, column: number, afterDash: boolean, quote: ScalarStyle = ''): Block {
    if (!isDict(value) && !Array.isArray(value)) {
      return this.literal(value, column + this.dictStep) ?? { head: inline(value, false, quote), body: '' };
    }
    const members = membersOf(value);
    if (members.length === 0) return { head: this.flow(value), body: '' };
    const inner = column + (afterDash ? 2 : isDict(value) ? this.dictStep : this.listStep);
    const body = this.blockMembers(members, inner);
    if (!afterDash) return { head: '', body };
    const [head = ''] = body.slice(1).split('\n', 1);
    return { head: head.slice(inner), body: body.slice(head.length + 1) };
  }

  /** Whole lines, each led by a break. */
  blockMembers(members: readonly Member[], column: number): string {
    const lines = members.map(([key, value]) => {
      const { head, body } = this.block(value, column, key === undefined);
      const name = isDict(key) || Array.isArray(key) ? this.flow(key) : inline(key ?? null, false, '');
      return `\n${' '.repeat(column)}${key === undefined ? '-' : `${name}:`}${head && ` ${head}`}${body}`;
    });
    return lines.join('');
  }

  private literal(value: Value, column: number): Block | undefined {
    if (!this.literals || typeof value !== 'string' || !value.includes('\n')) return undefined;
    const setting = { inFlow: false, inKey: false, allowUnicode: true, margin: column };
    if (/^\s|\n\n$|[\u2028\u2029]/.test(value) || chooseStyle(value, '|', setting) !== '|') return undefined;
    const lines = value.replace(/\n$/, '').split('\n');
    const body = lines.map((line) => `\n${line && ' '.repeat(column)}${line}`).join('');
    return { head: value.endsWith('\n') ? '|' : '|-', body };
  }
}

function inline(value: Exclude<Value, Dict | Value[]>, inFlow: boolean, quote: ScalarStyle): string {
  if (typeof value !== 'string') return scalarText(value);
  const setting = { inFlow, inKey: true, allowUnicode: true, margin: 0 };
  const plain = readsAsText(value) && !AMBIGUOUS.test(value);
  const page = new Page(2, Infinity);
  writeScalar(page, value, chooseStyle(value, quote || (plain ? '' : "'"), setting), setting);
  return page.text;
}
