import { Bytes } from '../bytes.ts';
import { CalendarDate, DateTime } from '../datetime.ts';
import { compareText, numericValue } from '../equality.ts';
import { floatText } from '../text.ts';
import { type Dict, Float, isDict, PythonObject, typeName, type Value } from '../value.ts';
import { Page } from './page.ts';
import { chooseStyle, keepsBreaks, LINE_BREAK, type ScalarStyle, writeScalar } from './quoting.ts';
import { readsAsText } from './scalars.ts';

/** The options of Ansible's `to_yaml`, with its defaults. `to_nice_yaml` is `{ indent: 4, defaultFlowStyle: false }`. */
export interface YamlStyle {
  /** From 2 to 9; anything else means 2. */
  readonly indent?: number | undefined;
  /** The column after which lines fold: 80 unless given, none if negative. */
  readonly width?: number | undefined;
  /** Brackets always, never, or (`null`, the default) for collections that hold only scalars. */
  readonly defaultFlowStyle?: boolean | null | undefined;
  /** On unless turned off. */
  readonly sortKeys?: boolean | undefined;
  /** On unless turned off. */
  readonly allowUnicode?: boolean | undefined;
  readonly explicitStart?: boolean | undefined;
  readonly explicitEnd?: boolean | undefined;
  /** Every node with its tag, in brackets or double quotes, on a line of its own. */
  readonly canonical?: boolean | undefined;
  /** One of `'`, `"`, `|` and `>`, for every scalar. */
  readonly defaultStyle?: string | null | undefined;
}

/** One YAML document, byte for byte as Ansible writes it. A repeated list or dict is written out, not aliased. */
export function dumpYaml(value: Value, style: YamlStyle = {}): string {
  return new Emitter(style).document(value);
}

/** Text that is written as a block after a tag, as a `!vault` value is. */
export class TaggedBlock extends PythonObject {
  readonly typeName = 'str';

  constructor(
    readonly tag: string,
    private readonly text: string,
    /** What it is sorted by as a key. */
    readonly order?: Value,
  ) {
    super();
  }

  toString(): string {
    return this.text;
  }
}

/** The text of anything but a list or dict, before quoting. */
export function scalarText(value: Exclude<Value, Dict | Value[]>): string {
  if (!(value instanceof Float)) return String(value);
  const text = floatText(value.value);
  return Number.isFinite(value.value) ? text.replace(/^(-?\d+)e/, '$1.0e') : text.replace(/inf|nan/, '.$&');
}

const STYLES: readonly ScalarStyle[] = ["'", '"', '|', '>'];
const MAX_INLINE_KEY_BYTES = 128;

/** What holds a node. `margin` is its column, and absent at the top. */
interface Parent {
  readonly margin?: number;
  readonly inFlow?: boolean;
  readonly inKey?: boolean;
  readonly inMapping?: boolean;
}

class Emitter {
  private readonly page: Page;
  private readonly scalarStyle: ScalarStyle;
  private openEnded = false;

  constructor(private readonly style: YamlStyle) {
    const { indent = 2, width = 0 } = style;
    const step = indent >= 2 && indent <= 9 ? indent : 2;
    this.page = new Page(step, width < 0 ? Infinity : width > step * 2 ? width : 80);
    this.scalarStyle = STYLES.find((known) => known === style.defaultStyle) ?? '';
  }

  document(value: Value): string {
    if (this.style.explicitStart || this.style.canonical) this.page.token('---');
    if (this.style.canonical) this.page.indent(0);
    this.node(value, {});
    this.page.indent(0);
    return this.page.text + (this.style.explicitEnd || this.openEnded ? '...\n' : '');
  }

  private node(given: Value, parent: Parent): void {
    const value = representable(given);
    if (this.style.canonical) this.page.token(tagOf(value));
    if (!isDict(value) && !Array.isArray(value)) this.scalar(value, parent);
    else if (parent.inFlow || this.style.canonical || this.wantsFlow(value)) this.flow(value, parent);
    else if (isDict(value)) this.blockMapping(value, parent);
    else this.blockSequence(value, parent);
  }

  private wantsFlow(collection: Dict | Value[]): boolean {
    const members = isDict(collection) ? [...collection].flat() : collection;
    if (members.length === 0) return true;
    return this.style.defaultFlowStyle ?? (!this.scalarStyle && members.every(isScalar));
  }

  private scalar(value: Exclude<Value, Dict | Value[]>, { margin = 0, inFlow = false, inKey = false }: Parent): void {
    const text = scalarText(value);
    const isText = typeof value === 'string';
    const setting = { inFlow, inKey, margin: margin + this.page.step, allowUnicode: this.style.allowUnicode ?? true };
    const tag = value instanceof TaggedBlock ? value.tag : undefined;
    const wish = tag ? '|' : this.scalarStyle || (isText && !readsAsText(text) ? "'" : '');
    const style = this.style.canonical ? '"' : chooseStyle(text, wish, setting);
    if (style && !isText && !this.style.canonical) this.page.token(tag ?? '!');
    writeScalar(this.page, text, style, setting);
    if (style === '|' || style === '>') this.openEnded = keepsBreaks(text);
  }

  private flow(collection: Dict | Value[], parent: Parent): void {
    const { page } = this;
    const { canonical } = this.style;
    const inner = { margin: (parent.margin ?? 0) + page.step, inFlow: true };
    const separate = (index: number): void => {
      if (index > 0) page.write(',');
      if (page.full || canonical) page.indent(inner.margin);
    };
    page.open(isDict(collection) ? '{' : '[');
    if (isDict(collection)) {
      this.entries(collection).forEach(([key, item], index) => {
        separate(index);
        const inKey = !canonical && fitsInline(key);
        if (!inKey) page.token('?');
        this.node(key, { ...inner, inKey });
        if (!inKey && (page.full || canonical)) page.indent(inner.margin);
        if (inKey) page.write(':');
        else page.token(':');
        this.node(item, inner);
      });
    } else {
      collection.forEach((item, index) => {
        separate(index);
        this.node(item, inner);
      });
    }
    if (canonical && [...collection].length > 0) {
      page.write(',');
      page.indent(parent.margin ?? 0);
    }
    page.write(isDict(collection) ? '}' : ']');
  }

  private blockSequence(list: Value[], parent: Parent): void {
    const { page } = this;
    const flush = parent.inMapping && !page.atLineStart;
    const margin = parent.margin === undefined ? 0 : parent.margin + (flush ? 0 : page.step);
    for (const item of list) {
      page.indent(margin);
      page.mark('-');
      this.node(item, { margin });
    }
  }

  private blockMapping(dict: Dict, parent: Parent): void {
    const { page } = this;
    const margin = parent.margin === undefined ? 0 : parent.margin + page.step;
    for (const [key, item] of this.entries(dict)) {
      page.indent(margin);
      const inKey = fitsInline(key);
      if (!inKey) page.mark('?');
      this.node(key, { margin, inKey, inMapping: true });
      if (inKey) page.write(':');
      else {
        page.indent(margin);
        page.mark(':');
      }
      this.node(item, { margin, inMapping: true });
    }
  }

  /** Keys that Python cannot compare keep their order. */
  private entries(dict: Dict): [Value, Value][] {
    const entries = [...dict];
    if (this.style.sortKeys === false) return entries;
    let comparable = true;
    const sorted = entries.toSorted(([left], [right]) => {
      const order = compareKeys(left, right);
      comparable &&= order !== undefined;
      return order ?? 0;
    });
    return comparable ? sorted : entries;
  }
}

function representable(value: Value): Value {
  if (value instanceof Bytes)
    return new TaggedBlock('!!binary', value.buffer.toString('base64').replace(/.{1,76}/g, '$&\n'));
  const isKnown = value instanceof CalendarDate || value instanceof DateTime || value instanceof TaggedBlock;
  return value instanceof PythonObject && !isKnown ? value.serialize() : value;
}

function tagOf(value: Value): string {
  if (value instanceof TaggedBlock) return value.tag;
  if (value instanceof CalendarDate || value instanceof DateTime) return '!!timestamp';
  const name = Array.isArray(value) ? 'seq' : isDict(value) ? 'map' : value === null ? 'null' : typeName(value);
  return `!!${name}`;
}

function isScalar(given: Value): boolean {
  const value = representable(given);
  return !isDict(value) && !Array.isArray(value) && !(value instanceof TaggedBlock);
}

function fitsInline(key: Value): boolean {
  if (isDict(key) || Array.isArray(key)) return [...key].length === 0;
  const text = scalarText(key);
  return !LINE_BREAK.test(text) && Buffer.byteLength(text) <= MAX_INLINE_KEY_BYTES;
}

function orderOf(key: Value): Value {
  return key instanceof TaggedBlock ? (key.order ?? key) : key;
}

function compareKeys(first: Value, second: Value): number | undefined {
  const [left, right] = [orderOf(first), orderOf(second)];
  if (typeof left === 'string' && typeof right === 'string') return compareText(left, right);
  if (left instanceof PythonObject && right instanceof PythonObject && left.typeName === right.typeName) {
    return compareText(String(left), String(right));
  }
  if (Array.isArray(left) && Array.isArray(right)) {
    const orders = left.slice(0, right.length).map((item, index) => compareKeys(item, right[index] ?? null));
    return orders.every((order) => order === 0) ? left.length - right.length : orders.find((order) => order !== 0);
  }
  const [a, b] = [numericValue(left), numericValue(right)];
  return a === undefined || b === undefined ? undefined : Number(a > b) - Number(a < b);
}
