import { join } from 'node:path';

/** The built package. This resolves alike from runner/ and from the bundle in dist/. */
export const DIST = join(import.meta.dirname, '../dist');

/** What real Ansible loads. Nothing in it depends on the machine, so it is used where it lies. */
export const OVERLAY = join(DIST, 'ansible');

export function standaloneFile(module: string): string {
  return join(DIST, 'modules', module);
}

/** The Python that runs other people's plugins. */
export const BRIDGE = join(DIST, 'bridge');
