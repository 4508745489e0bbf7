import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export function writeOutput(path: string, content: string | Uint8Array, mode = 0o644): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
}

/** Writes the code and the types of `#generated/NAME.js`. */
export function writeGenerated(name: string, code: string, types: string): void {
  writeOutput(`.generated/${name}.js`, code);
  writeOutput(`.generated/${name}.d.ts`, types);
}
