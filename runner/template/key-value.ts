import { InputError } from '../../modules/values/errors.ts';
import { CONTROL_ESCAPES } from '../../modules/values/text.ts';

export interface KeyValues {
  readonly pairs: Map<string, string>;
  /** The text that is no pair. */
  readonly rest: string;
}

/** The only pairs that are taken out of a command line. */
const COMMAND_OPTIONS = /^(creates|removes|chdir|executable|stdin|stdin_add_newline|strip_empty_ends)=/;

/** A name such as `{{ prefix }}_port`, which `set_fact` renders. */
const TEMPLATED_NAME = /^(?:\w|\{\{[^{}]*\}\})+(?==)/;

/** Reads `a=1 b="two words" c={{ x | f }} rest`. Quotes and templates keep their spaces. */
export function parseKeyValues(text: string, isCommand = false): KeyValues {
  const pairs = new Map<string, string>();
  let rest = '';
  let end = 0;
  for (const [start, stop] of wordSpans(text, isCommand)) {
    const word = text.slice(start, stop);
    const gap = text.slice(end, start);
    end = stop;
    const templatedName = TEMPLATED_NAME.exec(word)?.[0];
    const split = templatedName?.length ?? word.search(/(?<=[^\\])=/);
    if (word === '\\' && text[stop] === '\n') {
      rest += gap.slice(1);
      end++;
    } else if (
      isCommand ? COMMAND_OPTIONS.test(word) : split > 0 && (templatedName || !/\{[{%]/.test(word.slice(0, split)))
    ) {
      pairs.set(word.slice(0, split), unquote(decodeEscapes(word.slice(split + 1))));
      if (rest !== '' && gap.includes('\n')) rest += gap;
    } else {
      rest += (rest === '' ? '' : gap || ' ') + (isCommand ? word : word.replaceAll('\\=', '='));
    }
  }
  return { pairs, rest: rest.trim() === '' ? '' : rest + text.slice(end) };
}

const CLOSERS = new Map([
  ['{{', '}}'],
  ['{%', '%}'],
  ['{#', '#}'],
]);

function wordSpans(text: string, lenient: boolean): [number, number][] {
  const spans: [number, number][] = [];
  const open: string[] = [];
  let quote = '';
  let start = -1;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (!quote && open.length === 0 && (character === ' ' || character === '\n')) {
      if (start >= 0) spans.push([start, index]);
      start = -1;
      continue;
    }
    if (start < 0) start = index;
    const pair = text.slice(index, index + 2);
    const closer = CLOSERS.get(pair);
    if (closer || pair === open.at(-1)) {
      if (closer) open.push(closer);
      else open.pop();
      index++;
    } else if (open.length === 0 && (character === '"' || character === "'") && text[index - 1] !== '\\') {
      quote = quote === character ? '' : quote || character;
    }
  }
  if (!lenient && (quote || open.length > 0)) {
    throw new InputError('failed at splitting arguments: a quote or a template is unbalanced');
  }
  if (start >= 0) spans.push([start, text.length]);
  return spans;
}

function decodeEscapes(text: string): string {
  return text.replace(
    /\\(?:([\\'"abfnrtv])|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}))/g,
    (_all, letter, code) =>
      code ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (CONTROL_ESCAPES[letter] ?? letter),
  );
}

function unquote(text: string): string {
  return /^(["'])(.*[^\\])?\1$/s.test(text) ? text.slice(1, -1) : text;
}
