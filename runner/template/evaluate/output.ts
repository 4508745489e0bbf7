import { Bytes } from '../../../modules/values/bytes.ts';
import { str } from '../../../modules/values/text.ts';
import { PythonObject, Range, type Value } from '../../../modules/values/value.ts';
import { DeferredDict } from '../authored.ts';
import { checkTextLength } from '../limits.ts';
import { bare, MarkedText } from '../marked-text.ts';
import type { OlderTyping } from '../older/typing.ts';
import { defined, OMIT, toUndefined } from '../undefined.ts';
import type { LazyValues } from './lazy.ts';
import { after, attempt, mapEach, type Pending } from './pending.ts';
import type { Execute, Scope } from './scope.ts';
import { isContainer } from './settled.ts';

/** What a template has printed. */
export class Output {
  /** After `extends`, a template prints nothing of its own. */
  muted = false;
  private readonly parts: Value[] = [];
  private length = 0;

  write(value: Value): void {
    if (value === null || this.muted) return;
    this.parts.push(defined(value));
    if (typeof value === 'string') this.grow(value);
  }

  /** None if nothing was printed, the value itself if one was, and else the text of them all. */
  result(values: LazyValues, older?: OlderTyping): Pending<Value> {
    const isLone = this.parts.length < 2;
    if (!older) return after(isLone ? (this.parts[0] ?? null) : this.text(values), (value) => values.resolve(value));
    const lone = isLone ? older.lone(this.parts.map(bare)[0]) : undefined;
    const read = lone === undefined ? after(this.text(values, true), (text) => older.read(text)) : lone;
    return after(read, (value) => values.resolve(value));
  }

  private text(values: LazyValues, keepsTuples = false): Pending<string> {
    const texts = mapEach(this.parts, (part) => {
      if (typeof part === 'string') return part;
      const text = keepsTuples && isContainer(part) ? after(values.force(part), str) : printed(part, values);
      return after(text, (ready) => this.grow(ready));
    });
    return after(texts, (ready) => ready.join(''));
  }

  private grow(text: string): string {
    this.length += text.length;
    checkTextLength(this.length);
    return text;
  }
}

/** The value of what a body prints. If it uses something undefined, that is its value. */
export function capture(body: Execute, scope: Scope): Pending<Value> {
  const output = new Output();
  const { values, older } = scope.frame.evaluation;
  const result = (): Pending<Value> => values.held(output.result(values, older));
  return attempt(() => after(body(scope, output), result), toUndefined);
}

/** A resolved value as it appears in a text. */
export function printed(value: Value, values: LazyValues): Pending<string> {
  if (value === OMIT || value === null) return '';
  if (value instanceof MarkedText) return value.resolve();
  if (value instanceof Bytes) return str(value.serialize());
  if (value instanceof Range || (value instanceof PythonObject && !(value instanceof DeferredDict))) return str(value);
  return after(values.finalize(value), str);
}
