import { didYouMean } from '../../modules/sdk/suggest.ts';
import type { Place } from '../../modules/values/place.ts';
import type { ActionResolver } from '../playbook/actions.ts';
import { PlaybookError } from '../playbook/errors.ts';
import type { PluginKind } from '../template/registry.ts';
import type { ForeignActions } from './foreign.ts';
import { alwaysOurs, NATIVE_ACTIONS } from './native.ts';
import type { ResolvedAction } from './resolved.ts';

/** Finds what a module's name stands for: one of playshift's own actions, or the user's. */
export class Resolver implements ActionResolver {
  private readonly actions = new Map<string, ResolvedAction>();

  constructor(private readonly foreign: ForeignActions) {}

  async resolve(written: string, collections: readonly string[], place: Place | undefined): Promise<ResolvedAction> {
    const key = `${written} ${collections}`;
    const action = this.actions.get(key) ?? this.find(written, collections, place);
    this.actions.set(key, action);
    return action;
  }

  isNative(written: string): boolean {
    return NATIVE_ACTIONS.has(written);
  }

  addFolder(folder: string): void {
    if (this.foreign.addFolder(folder)) this.actions.clear();
  }

  mayProvide(kind: PluginKind, name: string): boolean {
    return this.foreign.mayProvide(kind, name);
  }

  private find(written: string, searched: readonly string[], place: Place | undefined): ResolvedAction {
    const short = written.replace(/^ansible\.legacy\./, '');
    const native = NATIVE_ACTIONS.get(short);
    if (native && !this.isReplaced(native, short, short === written ? searched : []))
      return this.withOriginal(native, short.replace(/^.*\./, ''));
    const foreign = this.foreign.findAction(written, searched);
    if (!foreign.found) {
      const hint = didYouMean(written, [...NATIVE_ACTIONS.keys(), ...foreign.candidates]);
      const advice = foreign.advice ? ` ${foreign.advice}` : '';
      const missing = { kind: 'module', name: written, isNearMiss: hint !== '', remedy: foreign.remedy } as const;
      throw new PlaybookError(`couldn't resolve module/action '${written}'.${hint}${advice}`, place, missing);
    }
    const { names, family, schema, takesFreeText, obstacle, prepare, run } = foreign;
    const redirected = NATIVE_ACTIONS.get(names.at(-1) ?? '');
    if (redirected) return this.withOriginal(redirected, redirected.name);
    if (obstacle) throw new PlaybookError(obstacle, place);
    return {
      // A replacement is treated as what it replaces.
      ...(native ?? { name: names.at(-1) ?? written, needsConnection: true }),
      names: [written, ...names, ...names.map((name) => name.replace(/^\w+\.\w+\./, ''))],
      unrendered: [],
      family,
      schema,
      takesFreeText,
      prepare,
      run,
    };
  }

  private withOriginal(native: ResolvedAction, name: string): ResolvedAction {
    const { prefersAnsible, run } = native;
    if (!prefersAnsible) return native;
    return {
      ...native,
      run: (args, context) => ((prefersAnsible(args, context) && this.foreign.original(name)) || run)(args, context),
    };
  }

  private isReplaced({ statement, family }: ResolvedAction, written: string, searched: readonly string[]): boolean {
    if (written.includes('.') || alwaysOurs(written) || statement) return false;
    return this.foreign.overrides(written, family === 'action' ? ['action'] : ['action', 'module'], searched);
  }
}
