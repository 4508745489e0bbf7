// A file of filters or tests names them in code. These functions read it as text, so Python has the last word.
import { readFileSync } from 'node:fs';

const TABLE = /\bdef (?:filters|tests)\s*\(/;
const ENTRY = /["']([\w.]+)["']\s*(?::|\]\s*=)|[(,]\s*(\w+)\s*=/g;

/** The names in a file's table. */
export function declaredNames(file: string): string[] {
  const text = readFileSync(file, 'utf8');
  const inTable = namesIn(tableOf(text));
  return inTable.length > 0 ? inTable : namesIn(text);
}

/** False only if the file surely has no such name. */
export function mayDeclare(file: string, name: string): boolean {
  const text = readFileSync(file, 'utf8');
  const table = tableOf(text);
  const isComputed =
    table === '' ||
    /\bfor \w[\w, ]* in\b|\*\*|\.update\(/.test(table.replace(/\blambda\b.*/g, '')) ||
    namesIn(table).length === 0;
  return namesIn(text).includes(name) || (isComputed && /\b(Filter|Test)Module\b/.test(text));
}

/** The body of `filters()` or `tests()`, without its docstring. */
function tableOf(text: string): string {
  const start = text.search(TABLE);
  if (start < 0) return '';
  const [body = ''] = text.slice(start).split(/\n {0,4}(?:def|class) /);
  return body.replace(/("""|''')[\s\S]*?\1/g, '');
}

function namesIn(text: string): string[] {
  return Array.from(text.matchAll(ENTRY), ([, quoted, keyword]) => quoted ?? keyword ?? '');
}
