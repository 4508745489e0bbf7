import { InputError } from '../../values/errors.ts';
import type { Json } from '../../values/json.ts';
import { parseJson } from '../../values/json-parse.ts';

// The syntax of helm's --set. It is read here because helm takes it only on the command line, where all can see it.

export type ValueType = 'raw' | 'string' | 'json' | 'file';
export type Path = readonly (string | number)[];

export interface Assignment {
  readonly path: Path;
  readonly value: Json;
}

/** Helm's own limits. */
const MAX_DEPTH = 30;
const MAX_INDEX = 65_536;

const NAME = String.raw`(?:\\.|[^\\=[,.])+`;
const KEY = new RegExp(String.raw`${NAME}(?:\[\d+\])*(?:\.${NAME}(?:\[\d+\])*)*=`, 'ys');
const STEP = new RegExp(String.raw`\[(\d+)\]|${NAME}`, 'gs');
const LIST = /\{((?:\\.|[^\\}])*)\},?/sy;
const PLAIN = /(?:\\.|[^,])*/sy;
const JSON_TOKEN = /"(?:\\.|[^\\"])*"|[[\]{},]|[^"[\]{},]+/gsy;

/** `a.b=1,c[0]={x,y}`. No error quotes the text. `readFile` serves the type `file`. */
export function parseAssignments(text: string, type: ValueType, readFile: (path: string) => string): Assignment[] {
  const convert = (written: string): Json => {
    const plain = unescaped(written);
    return type === 'file' ? readFile(plain) : type === 'raw' ? typed(plain) : plain;
  };
  const assignments: Assignment[] = [];
  for (let at = 0; at < text.length; ) {
    const key = matchAt(KEY, text, at)?.[0];
    if (!key) throw new InputError(`expected KEY=VALUE at character ${at + 1}`);
    at += key.length;
    const [value, length] = type === 'json' ? jsonAt(text, at) : valueAt(text, at, convert);
    assignments.push({ path: pathOf(key.slice(0, -1)), value });
    at += length;
  }
  return assignments;
}

function pathOf(key: string): Path {
  const path = Array.from(key.matchAll(STEP), ([name, index]) => (index ? Number(index) : unescaped(name)));
  if (path.length > MAX_DEPTH || path.some((step) => typeof step === 'number' && step > MAX_INDEX)) {
    throw new InputError(`a key may have ${MAX_DEPTH} parts, and an index may be ${MAX_INDEX}, at most`);
  }
  return path;
}

function valueAt(text: string, start: number, convert: (written: string) => Json): [Json, length: number] {
  if (text[start] === '{') {
    const [list, body = ''] = matchAt(LIST, text, start) ?? [];
    if (!list) throw new InputError(`the list at character ${start + 1} has no }`);
    return [Array.from(`${body},`.matchAll(/((?:\\.|[^,])*),/gs), ([, item = '']) => convert(item)), list.length];
  }
  // Helm refuses a comma that no key follows. Here it is part of the text.
  const endsValue = (comma: number): boolean =>
    comma >= text.length - 1 || (!/\s/.test(text.charAt(comma + 1)) && matchAt(KEY, text, comma + 1) !== null);
  let end = start - 1;
  do end += 1 + (matchAt(PLAIN, text, end + 1)?.[0].length ?? 0);
  while (!endsValue(end));
  return [convert(text.slice(start, end)), end + 1 - start];
}

function jsonAt(text: string, start: number): [Json, length: number] {
  let [depth, end] = [0, start];
  for (const [token] of text.slice(start).matchAll(JSON_TOKEN)) {
    if (token === ',' && depth === 0) break;
    depth += Number(token === '[' || token === '{') - Number(token === ']' || token === '}');
    end += token.length;
  }
  try {
    return [parseJson(text.slice(start, end).trim() || (text[end] === '"' ? '"' : 'null')), end + 1 - start];
  } catch {
    throw new InputError(`the value at character ${start + 1} is not JSON`);
  }
}

function typed(text: string): Json {
  if (/^(?:true|false|null)$/i.test(text)) return parseJson(text.toLowerCase());
  if (!/^(?:0|[1-9]\d{0,18}|[-+]\d{1,19})$/.test(text)) return text;
  const whole = BigInt(text);
  if (BigInt.asIntN(64, whole) !== whole) return text;
  return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
}

function unescaped(text: string): string {
  return text.replace(/\\(.?)/gs, '$1');
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
