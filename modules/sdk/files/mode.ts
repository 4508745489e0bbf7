import type { Json } from '../../values/json.ts';
import { ModuleFailure } from '../module.ts';

export const PERMISSION_BITS = 0o7777;

/** Every bit that belongs to a class of users, with its setuid, setgid or sticky bit. */
const CLASSES: Readonly<Record<string, number>> = { u: 0o4700, g: 0o2070, o: 0o1007, a: 0o7777 };
const RIGHTS: Readonly<Record<string, number>> = { r: 0o444, w: 0o222, x: 0o111, s: 0o6000, t: 0o1000 };
const SHIFTS: Readonly<Record<string, number>> = { u: 6, g: 3, o: 0 };

/** The permissions that a `mode` argument asks for, given the present ones. */
export function resolveMode(mode: Json, current: number, isDirectory: boolean): number {
  const octal = typeof mode === 'string' ? /^\s*(?:0o)?([0-7]+)\s*$/i.exec(mode)?.[1] : undefined;
  const bits = octal === undefined ? mode : Number.parseInt(octal, 8);
  if (typeof bits !== 'number' || !Number.isInteger(bits)) {
    const apply = (soFar: number, clause: string): number => applyClause(clause, soFar, isDirectory);
    return String(mode)
      .split(',')
      .reduce(apply, current & PERMISSION_BITS);
  }
  if (bits < 0 || (bits > PERMISSION_BITS && octal !== undefined)) {
    throw new ModuleFailure('Invalid mode supplied, only permission info is allowed', { details: bits });
  }
  return bits & PERMISSION_BITS;
}

/** `0644`, or `02755` with a special bit. */
export function modeText(mode: number): string {
  return `0${(mode & PERMISSION_BITS).toString(8).padStart(3, '0')}`;
}

function applyClause(clause: string, current: number, isDirectory: boolean): number {
  const [, who, operations] = /^([ugoa]*)((?:[-+=][rwxXstugo]*)+)$/.exec(clause) ?? [];
  if (who === undefined || operations === undefined) {
    const details = `bad symbolic permission for mode: ${clause}`;
    throw new ModuleFailure('mode must be in octal or symbolic form', { details });
  }
  const affected = union(who || 'a', (letter) => CLASSES[letter] ?? 0);
  const allowed = who ? affected : affected & ~process.umask();
  let mode = current;
  for (const [, operator, letters = ''] of operations.matchAll(/([-+=])(\w*)/g)) {
    const bits = union(letters, (letter) => rightsOf(letter, mode, isDirectory)) & allowed;
    if (operator === '=') mode &= ~affected;
    mode = operator === '-' ? mode & ~bits : mode | bits;
  }
  return mode;
}

function rightsOf(letter: string, mode: number, isDirectory: boolean): number {
  if (letter === 'X') return isDirectory || mode & 0o111 ? 0o111 : 0;
  return RIGHTS[letter] ?? ((mode >> (SHIFTS[letter] ?? 0)) & 7) * 0o111;
}

function union(letters: string, bitsOf: (letter: string) => number): number {
  return [...letters].reduce((bits, letter) => bits | bitsOf(letter), 0);
}
