import { join } from 'node:path';

/** The built package. This resolves alike from runner/ and from the bundle in dist/. */
export const DIST = join(import.meta.dirname, '../dist');

export function standaloneFile(module: string): string {
  return join(DIST, 'modules', module);
}
