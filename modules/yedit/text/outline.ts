import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from '#generated/yaml-parser.js';
import type { Source } from '../../values/place.ts';
import type { Value } from '../../values/value.ts';
import { Composer, type NodeEvent } from '../../values/yaml/compose.ts';
import { onlyDocument, parseYaml } from '../../values/yaml/load.ts';
import type { Path } from '../path.ts';
import { lineEnd, previousLineEnd, type Span, skip } from './lines.ts';

/** Where a value is written. The span leaves out its anchor and tag, and is empty for a value left blank. */
export interface Node extends Span {
  /** `pair` is a mapping without braces, as in `[a: 1]`. `literal` is a `|` or `>` scalar. */
  readonly form: 'block' | 'flow' | 'pair' | 'scalar' | 'literal' | 'alias';
  readonly value: Value;
  readonly entries: readonly Entry[];
  /** The end of what comes before it: the `:` or `-`, then its anchor and tag. */
  readonly lead: number;
  readonly anchored: boolean;
  readonly tag?: Span | undefined;
  /** What an alias stands for. */
  readonly target?: Node | undefined;
}

/** An item of a list, from its `-`, or a key with its value. */
export interface Entry extends Span {
  readonly key?: Node | undefined;
  /** The key is `<<`. */
  readonly merges: boolean;
  /** A key that has no `:`, as in `{a, b}`. */
  readonly bare: boolean;
  readonly node: Node;
  /** The comma after it. */
  readonly comma?: number | undefined;
}

/** The one document of a YAML or JSON text, with the place of everything in it; nothing if it is blank. */
export function readOutline(source: Source): Node | undefined {
  const events = parseYaml(source);
  const values = new Map<Event, Value>();
  const documents = new Composer(source, events, {
    vault: (text) => text,
    onNode: (event, value) => values.set(event, value),
  }).documents();
  const data = onlyDocument(documents, source);
  const first = events.findIndex(
    (event, at) => events[at - 1]?.type === EVENT_ID.DOCUMENT && values.get(event) === data && !isBlank(event),
  );
  return first < 0 ? undefined : new Tracer(source.text, events, values, first).root();
}

export function* nodesOf(node: Node): Generator<Node> {
  yield node;
  for (const entry of node.entries) {
    if (entry.key) yield entry.key;
    yield* nodesOf(entry.node);
  }
}

export function entryAt(root: Node | undefined, [step, ...rest]: Path): Entry | undefined {
  const entry =
    typeof step === 'number'
      ? root?.entries.at(step)
      : root?.entries.findLast(({ key }) => String(key?.value) === step);
  return rest.length === 0 ? entry : entryAt(entry?.node, rest);
}

function isBlank(event: Event): boolean {
  return event.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN && event.valueStart < 0;
}

type Shape = Pick<Node, 'form' | 'start' | 'end'> & Partial<Pick<Node, 'entries'>>;

const NO_ENTRIES: readonly Entry[] = [];

/** Follows the parser's events through the text, to find the punctuation that they leave out. */
class Tracer {
  private cursor = 0;
  private readonly anchors = new Map<string, Node>();

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
    private readonly values: ReadonlyMap<Event, Value>,
    private next: number,
  ) {}

  root(): Node | undefined {
    const event = this.take();
    return event && this.node(event);
  }

  private take(): NodeEvent | undefined {
    const event = this.events[this.next++];
    return event?.type === EVENT_ID.POP || event?.type === EVENT_ID.DOCUMENT ? undefined : event;
  }

  private node(event: NodeEvent): Node {
    const name = this.text.slice(event.anchorStart, event.anchorEnd);
    const alias = event.type === EVENT_ID.ALIAS;
    const lead = alias ? this.cursor : Math.max(this.cursor, event.anchorEnd, event.tagEnd);
    this.cursor = lead;
    const { form, start, end, entries = NO_ENTRIES } = this.shape(event);
    const value = this.values.get(event) ?? null;
    const tag = alias || event.tagStart < 0 ? undefined : { start: event.tagStart, end: event.tagEnd };
    const target = alias ? this.anchors.get(name) : undefined;
    const node = { form, start, end, entries, value, lead, tag, target, anchored: !alias && name !== '' };
    this.cursor = end;
    if (node.anchored) this.anchors.set(name, node);
    return node;
  }

  private shape(event: NodeEvent): Shape {
    if (event.type === EVENT_ID.ALIAS) return { form: 'alias', start: event.anchorStart - 1, end: event.anchorEnd };
    return event.type === EVENT_ID.SCALAR ? this.scalar(event) : this.collection(event);
  }

  private scalar(event: ScalarEvent): Shape {
    const { style, valueStart, valueEnd } = event;
    if (isBlank(event)) return { form: 'scalar', start: this.cursor, end: this.cursor };
    if (style !== SCALAR_STYLE.LITERAL_BLOCK && style !== SCALAR_STYLE.FOLDED_BLOCK) {
      const quote = style === SCALAR_STYLE.PLAIN ? 0 : 1;
      return { form: 'scalar', start: valueStart - quote, end: valueEnd + quote };
    }
    const start = this.ahead();
    const body = this.text.slice(start, valueEnd);
    const kept = event.chomping === CHOMPING_MODE.KEEP && /[\r\n]$/.test(body);
    const end = kept ? previousLineEnd(this.text, valueEnd) : lineEnd(this.text, start + body.trimEnd().length);
    return { form: 'literal', start, end };
  }

  private collection(start: SequenceEvent | MappingEvent): Shape {
    const mapping = start.type === EVENT_ID.MAPPING;
    const block = start.style === COLLECTION_STYLE.BLOCK;
    const bracketed = !block && this.text[start.start] === (mapping ? '{' : '[');
    if (bracketed) this.cursor = start.start + 1;
    else if (this.cursor === 0) this.cursor = start.start;
    const entries: Entry[] = [];
    for (let event = this.take(); event; event = this.take()) {
      const entryStart = this.ahead();
      this.pass(mapping ? /\?(?=\s|$)/y : /-(?=\s|$)/y);
      const key = mapping ? this.node(event) : undefined;
      const bare = mapping && this.pass(/:/y) === undefined;
      const node = this.node((mapping && this.take()) || event);
      const merges = key !== undefined && this.text.slice(key.start, key.end) === '<<';
      const comma = bracketed ? this.pass(/,/y) : undefined;
      entries.push({ start: entryStart, end: node.end, key, merges, bare, node, comma });
    }
    if (bracketed) return { form: 'flow', start: start.start, end: this.ahead() + 1, entries };
    return { form: block ? 'block' : 'pair', start: entries[0]?.start ?? start.start, end: this.cursor, entries };
  }

  /** The offset of the next thing that is neither blank nor a comment. */
  private ahead(): number {
    let offset = skip(this.text, this.cursor, /[ \t\r\n]*/y);
    while (this.text[offset] === '#') offset = skip(this.text, offset, /[^\r\n]*[ \t\r\n]*/y);
    return offset;
  }

  /** Steps over a mark if it comes next, and gives its offset. */
  private pass(mark: RegExp): number | undefined {
    const offset = this.ahead();
    if (skip(this.text, offset, mark) === offset) return undefined;
    this.cursor = offset + 1;
    return offset;
  }
}
