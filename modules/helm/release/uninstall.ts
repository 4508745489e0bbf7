import type { Release, Revision } from '../../kubernetes/client/release.ts';
import type { Helm } from '../program/run.ts';
import { carryOut, type Written } from './write.ts';

export interface Removal {
  readonly keepHistory?: boolean | undefined;
  readonly wait?: boolean | undefined;
  /** Such as `90s`. */
  readonly timeout?: string | undefined;
  readonly noHooks?: boolean | undefined;
}

/** Removes a release in any state. Gives nothing if there was nothing to do. */
export async function uninstall(
  helm: Helm,
  release: Release,
  before: Revision | undefined,
  { keepHistory = false, wait, timeout, noHooks }: Removal,
): Promise<Written | undefined> {
  if (!before || (keepHistory && before.status === 'uninstalled')) return undefined;
  const flags = { namespace: release.namespace, 'keep-history': keepHistory, wait, timeout, 'no-hooks': noHooks };
  return carryOut(helm, release, {
    verb: 'uninstall',
    before,
    keepsHistory: keepHistory,
    createsNamespace: false,
    command: { words: 'uninstall', flags, operands: [release.name], uninterruptible: true },
    predict: async () => (keepHistory ? { ...before, status: 'uninstalled' } : undefined),
  });
}
