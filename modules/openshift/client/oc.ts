import type { Cluster } from '../../kubernetes/client/cluster.ts';
import { describeObject } from '../../kubernetes/model/object.ts';
import { diffOf, type Outcome } from '../../kubernetes/model/outcome.ts';
import { defineModule, type Module, type ModuleContext, ModuleFailure, type ModuleResult } from '../../sdk/module.ts';
import { maskSecrets } from '../../sdk/no-log.ts';
import type { ModuleSpec } from '../../sdk/schema.ts';
import { describeError } from '../../values/errors.ts';
import { toDict } from '../../values/json.ts';
import type { Dict } from '../../values/value.ts';
import { connectAsOc } from './connect.ts';

export interface OcArguments {
  readonly kubeconfig?: string | undefined;
  readonly namespace?: string | undefined;
  readonly all_namespaces?: boolean | undefined;
  readonly state?: string | undefined;
}

/**
 * A module of the `oc_*` family. `run` gives what roles read as `module_results`, and under `olderKey`.
 * `changed` and the diff come from the outcomes that were noted, so they hold after a failure too.
 */
export function defineOcModule<Arguments extends OcArguments>(
  spec: ModuleSpec<Arguments>,
  run: (args: Arguments, oc: Oc) => Promise<unknown>,
  olderKey: 'results' | 'result' = 'results',
): Module {
  return defineModule(spec, async (args, context) => {
    const oc = new Oc(args, context);
    try {
      const results = await run(args, oc);
      const state = args.state ?? 'present';
      return { ...oc.report(), state, module_results: results, [olderKey]: results };
    } catch (error) {
      const { changed, diff } = oc.report();
      throw new ModuleFailure(describeError(error), {
        changed,
        diff,
        ...(error instanceof ModuleFailure && error.result),
      });
    }
  });
}

/** One task's dealings with the cluster. */
export class Oc {
  /** Nothing stands for the namespace of the kubeconfig's context. */
  readonly namespace: string | undefined;
  readonly allNamespaces: boolean;
  /** Texts to keep out of the diff. */
  readonly secrets = new Set<string>();
  private readonly changes: Outcome[] = [];
  private connected: Cluster | undefined;

  constructor(
    private readonly args: OcArguments,
    readonly context: ModuleContext,
  ) {
    this.namespace = /^(?:none|)$/i.test(args.namespace ?? '') ? undefined : args.namespace;
    this.allNamespaces = args.all_namespaces ?? false;
  }

  get cluster(): Cluster {
    this.connected ??= connectAsOc(this.args.kubeconfig, this.context);
    return this.connected;
  }

  get changed(): boolean {
    return this.changes.length > 0;
  }

  /** The text of the matching command. */
  command(...words: (string | undefined)[]): string {
    const scope = this.allNamespaces ? '--all-namespaces' : this.namespace && `-n ${this.namespace}`;
    return ['oc', ...words, scope].filter(Boolean).join(' ');
  }

  note<Noted extends Outcome>(outcome: Noted): Noted {
    if (outcome.changed) this.changes.push(outcome);
    return outcome;
  }

  report(): ModuleResult {
    const { changed, changes, context } = this;
    const diffs = context.diffMode ? changes.map((change) => maskSecrets(shownDiff(change), this.secrets)) : [];
    const planned = changes.map((change) => `${verbOf(change)} ${nameOf(change)}`);
    return {
      changed,
      diff: diffs.length > 1 ? diffs : diffs[0],
      msg: changed && context.checkMode ? `CHECK_MODE: Would have ${planned.join(', ')}.` : undefined,
    };
  }
}

function shownDiff(change: Outcome): Dict {
  return toDict({ ...diffOf(change), before_header: nameOf(change), after_header: nameOf(change) });
}

function verbOf({ before, after }: Outcome): string {
  if (!before) return 'created';
  return after ? 'updated' : 'deleted';
}

function nameOf({ before, after }: Outcome): string {
  const object = after ?? before;
  return object ? describeObject(object.kind, object.metadata) : '';
}
