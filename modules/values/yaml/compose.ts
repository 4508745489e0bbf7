import {
  type AliasEvent,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from '#generated/yaml-parser.js';
import { Bytes } from '../bytes.ts';
import { keyIn } from '../equality.ts';
import { InputError } from '../errors.ts';
import type { Place, Source } from '../place.ts';
import { type Dict, isDict, MAX_NESTING, type Value } from '../value.ts';
import { type Layout, layouts } from './places.ts';
import { resolvePlain, SCALAR_TAGS } from './scalars.ts';
import { COLLECTION_TAGS, COLLECTION_TYPES, shortTag, unknownTag } from './tags.ts';

export interface YamlOptions {
  /** Read as kubectl reads a manifest: dates, bytes and a bare `=` stay text, and a collection's tag means nothing. */
  readonly manifest?: boolean;
  /** Record where each list and dict was written, for `placeOf`. */
  readonly places?: boolean;
  /** Replaces each text value. It sees neither keys nor anything under `!unsafe`. */
  readonly text?: (text: string, place: Place) => Value;
  /** Replaces each `!vault` value. Without it, that tag is an error. */
  readonly vault?: (text: string, place: Place) => Value;
  readonly onDuplicateKey?: (key: Value, place: Place) => void;
  /** Told what each key, value and alias stands for. */
  readonly onNode?: (event: NodeEvent, value: Value) => void;
}

/** How many values the aliases of one text may stand for in all. */
const MAX_ALIASED_VALUES = 1_000_000;

export type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent | AliasEvent;
type Anchored = { readonly value: Value; readonly size: number; readonly height: number };

/** Builds values from the parser's events. */
export class Composer {
  private next = 0;
  private size = 0;
  private aliased = 0;
  private deepest = 0;
  private readonly anchors = new Map<string, Anchored>();

  constructor(
    private readonly source: Source,
    private readonly events: readonly Event[],
    private readonly options: YamlOptions,
  ) {}

  documents(): Value[] {
    const documents: Value[] = [];
    while (this.events[this.next++]) {
      this.anchors.clear();
      let document: Value = null;
      for (let event = this.take(); event; event = this.take()) document = this.node(event, 0, false);
      documents.push(document);
    }
    return documents;
  }

  /** The next node of the open collection, or nothing at its end. */
  private take(): NodeEvent | undefined {
    const event = this.events[this.next++];
    return event?.type === EVENT_ID.POP || event?.type === EVENT_ID.DOCUMENT ? undefined : event;
  }

  private node(event: NodeEvent, depth: number, verbatim: boolean): Value {
    if (event.type === EVENT_ID.ALIAS) return this.alias(event, depth);
    const sizeBefore = this.size++;
    const deepestBefore = this.deepest;
    this.deepest = depth;
    const tag = event.tagStart < 0 ? '' : shortTag(this.source.text.slice(event.tagStart, event.tagEnd));
    const unsafe = verbatim || tag === '!unsafe';
    let value: Value;
    if (event.type === EVENT_ID.SCALAR) value = this.scalar(event, tag, unsafe);
    else if (!COLLECTION_TAGS.has(tag)) this.fail(unknownTag(tag), event.tagStart);
    else if (event.type === EVENT_ID.MAPPING) value = this.mapping(event, depth, unsafe);
    else value = this.sequence(event, depth, unsafe);
    const convert = this.options.manifest ? undefined : COLLECTION_TYPES.get(tag);
    if (convert) value = convert(value) ?? this.fail(`this is not a valid ${tag}`, event.tagStart);
    if (event.anchorStart >= 0) {
      this.anchors.set(this.anchorName(event), { value, size: this.size - sizeBefore, height: this.deepest - depth });
    }
    this.deepest = Math.max(this.deepest, deepestBefore);
    this.options.onNode?.(event, value);
    return value;
  }

  private alias(event: AliasEvent, depth: number): Value {
    const name = this.anchorName(event);
    const anchored =
      this.anchors.get(name) ??
      this.fail('no finished anchor has the name of this alias. Quote text that starts with *', offsetOf(event));
    this.size += anchored.size;
    this.aliased += anchored.size;
    this.deepest = Math.max(this.deepest, depth + anchored.height);
    if (this.aliased > MAX_ALIASED_VALUES) {
      this.fail(`aliases expand to more than the limit of ${MAX_ALIASED_VALUES} values`, offsetOf(event));
    }
    if (this.deepest > MAX_NESTING) this.fail(`aliases nest deeper than ${MAX_NESTING} levels`, offsetOf(event));
    this.options.onNode?.(event, anchored.value);
    return anchored.value;
  }

  private scalar(event: ScalarEvent, tag: string, verbatim: boolean): Value {
    const { manifest, text: replaceText, vault } = this.options;
    const text = scalarContent(this.source.text, event);
    const offset = offsetOf(event);
    let value: Value = text;
    if (tag === '' || tag === '!' || tag === '!unsafe') {
      if (event.style === SCALAR_STYLE.PLAIN || tag === '!') value = resolvePlain(text, !manifest);
      if (event.style === SCALAR_STYLE.PLAIN && text === '=' && !manifest && !verbatim) {
        this.fail('a bare = is not text in YAML 1.1: quote it', offset);
      }
    } else if (vault && (tag === '!vault' || tag === '!vault-encrypted')) {
      return vault(text, { source: this.source, offset });
    } else if (tag !== '!!str' && tag !== '!!python/unicode') {
      const read = SCALAR_TAGS.get(tag) ?? this.fail(unknownTag(tag), event.tagStart);
      const typed = read(text);
      if (manifest && typed instanceof Bytes) return typed.serialize();
      return typed === undefined ? this.fail(`this is not a valid ${tag}`, offset) : typed;
    }
    return typeof value === 'string' && replaceText && !verbatim
      ? replaceText(value, { source: this.source, offset })
      : value;
  }

  private sequence(start: SequenceEvent, depth: number, verbatim: boolean): Value[] {
    const list: Value[] = [];
    const entries = this.track(list, start.start);
    for (let event = this.take(); event; event = this.take()) {
      const offset = Math.max(offsetOf(event), start.start);
      entries?.set(list.length, { key: offset, value: offset });
      list.push(this.node(event, depth + 1, verbatim));
    }
    return list;
  }

  private mapping(start: MappingEvent, depth: number, verbatim: boolean): Dict {
    const dict: Dict = new Map();
    const entries = this.track(dict, start.start);
    const merged: Dict[] = [];
    for (let keyEvent = this.take(); keyEvent; keyEvent = this.take()) {
      const offset = Math.max(offsetOf(keyEvent), start.start);
      const key = keyIn(dict, this.key(keyEvent, depth, start.start));
      const valueEvent = this.take() ?? this.fail('a key has no value', offset);
      const value = this.node(valueEvent, depth + 1, verbatim);
      if (key === '<<' && keyEvent.type === EVENT_ID.SCALAR && keyEvent.style === SCALAR_STYLE.PLAIN) {
        for (const part of Array.isArray(value) ? value.toReversed() : [value]) {
          merged.push(isDict(part) ? part : this.fail('<< takes a mapping or a list of mappings', offset));
        }
        continue;
      }
      if (dict.has(key)) this.options.onDuplicateKey?.(key, { source: this.source, offset });
      dict.set(key, value);
      entries?.set(key, { key: offset, value: Math.max(offsetOf(valueEvent), offset) });
    }
    if (merged.length > 0) {
      const all = [...merged, dict].flatMap((part) => [...part]);
      dict.clear();
      for (const [key, value] of all) dict.set(key, value);
    }
    return dict;
  }

  private key(event: NodeEvent, depth: number, mappingOffset: number): Value {
    const key = this.node(event, depth + 1, true);
    if (!isDict(key) && !Array.isArray(key)) return key;
    const template = this.source.text.startsWith('{{', mappingOffset);
    return this.fail(template ? 'a value that starts with {{ must be quoted' : 'a key must be a scalar', mappingOffset);
  }

  private track(container: Dict | Value[], offset: number): Layout['entries'] | undefined {
    if (!this.options.places) return undefined;
    const layout: Layout = { source: this.source, offset, entries: new Map() };
    layouts.set(container, layout);
    return layout.entries;
  }

  private anchorName(event: NodeEvent): string {
    return this.source.text.slice(event.anchorStart, event.anchorEnd);
  }

  private fail(problem: string, offset: number): never {
    throw new InputError(`invalid YAML: ${problem}`, { source: this.source, offset: Math.max(offset, 0) });
  }
}

/** A block scalar ends in a line break only if the source has one there, though the parser adds one regardless. */
function scalarContent(source: string, event: ScalarEvent): string {
  const text = getScalarValue(source, event);
  const block = event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK;
  return block && !/[\r\n]/.test(source.charAt(event.valueEnd - 1)) ? text.replace(/\n$/, '') : text;
}

/** Where a node starts, at its quote if it has one; -1 for an empty scalar. */
function offsetOf(event: NodeEvent): number {
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
  if (event.type !== EVENT_ID.SCALAR) return event.start;
  const quoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
  return event.valueStart - (quoted ? 1 : 0);
}
