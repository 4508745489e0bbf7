import { didYouMean } from '../../modules/sdk/suggest.ts';
import type { Place } from '../../modules/values/place.ts';
import { PlaybookError } from '../playbook/errors.ts';
import type { Scope } from '../playbook/model.ts';
import { NATIVE_ACTIONS } from './native.ts';
import type { ActionResolver, ResolvedAction } from './resolved.ts';

/** Finds what a task's module name stands for. */
export class Resolver implements ActionResolver {
  readonly folders = new Set<string>();

  async resolve(written: string, _scope: Scope, place: Place | undefined): Promise<ResolvedAction> {
    const native = NATIVE_ACTIONS.get(written.replace(/^ansible\.legacy\./, ''));
    if (native) return native;
    const hint = didYouMean(written, NATIVE_ACTIONS.keys());
    throw new PlaybookError(`couldn't resolve module/action '${written}'.${hint}`, place);
  }

  isNative(written: string): boolean {
    return NATIVE_ACTIONS.has(written);
  }

  addFolder(folder: string): void {
    this.folders.add(folder);
  }
}
