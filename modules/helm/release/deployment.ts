import { join } from 'node:path';
import type { Arguments } from '#generated/specs/helm.js';
import type { Release, Revision } from '../../kubernetes/client/release.ts';
import { textAt } from '../../kubernetes/model/object.ts';
import { InputError } from '../../values/errors.ts';
import { parseJson } from '../../values/json-parse.ts';
import { quoteShell } from '../../values/shell.ts';
import { digestOf, mappingIn } from '../chart/content.ts';
import type { Chart } from '../chart/obtain.ts';
import { type Command, findExecutable, type Helm, type Ran } from '../program/run.ts';
import type { Values } from '../values/gather.ts';
import { layOver } from '../values/layers.ts';
import { withWholeNumbers } from '../values/whole-numbers.ts';
import { MARK_LABEL, type Mark, writeMark } from './mark.ts';
import { isInstalled, revisionOf } from './storage.ts';

/** What becomes of the deployed values, by the name of helm's flag. With none, they stay if the task gives no others. */
type Reuse = 'reset-values' | 'reuse-values' | 'reset-then-reuse-values' | undefined;

/** What a dry run lacks when the release, or an earlier task in check mode, brings a kind. */
const UNKNOWN_KIND = /no matches for kind|ensure CRDs are installed/;

/** The revision that a task asks for, and the commands that render or deploy it. */
export class Deployment {
  readonly reuse: Reuse;
  readonly mark: Mark;
  private chartPath: string | undefined;
  private rendering: Promise<Revision> | undefined;

  constructor(
    readonly helm: Helm,
    readonly release: Release,
    readonly args: Arguments,
    readonly chart: Chart,
    readonly given: Values,
    readonly before: Revision | undefined,
  ) {
    this.reuse = reuseOf(args);
    this.mark = {
      digest: chart.files ? digestOf(chart.files) : 'unread',
      reused: this.reuse === 'reuse-values' && isInstalled(before),
      rewritten: Boolean(args.post_renderer),
    };
  }

  get number(): number {
    return (this.before?.number ?? 0) + 1;
  }

  /** The values that the revision would have, as far as they are known without helm. */
  get values(): Values['values'] {
    const { before, reuse, given } = this;
    if (!isInstalled(before) || reuse === 'reset-values') return given.values;
    return reuse || Object.keys(given.values).length === 0 ? layOver(before.values, given.values) : given.values;
  }

  get timeout(): string | undefined {
    return this.args.timeout || (this.args.wait ? this.args.wait_timeout : undefined);
  }

  async command(): Promise<Command> {
    const { helm, args } = this;
    const [isHelm4, { flags, ...rest }] = [await helm.isAtLeast(4), await this.renderingCommand()];
    const labels = (await helm.isAtLeast(3, 13)) && `${MARK_LABEL}=${writeMark(this.mark, this.number)}`;
    const force = isHelm4 ? { 'force-replace': true, 'server-side': 'false' } : { force: true };
    return {
      ...rest,
      flags: {
        ...flags,
        ...(args.force && isInstalled(this.before) && force),
        [isHelm4 ? 'rollback-on-failure' : 'atomic']: args.atomic,
        wait: args.wait,
        timeout: durationOf(this.timeout),
        'create-namespace': args.create_namespace,
        'history-max': rest.words === 'upgrade' ? args.history_max : undefined,
        labels,
      },
    };
  }

  /** The revision as it would be deployed. Every call gives the same. */
  rendered(): Promise<Revision> {
    this.rendering ??= this.render();
    return this.rendering;
  }

  /** A new dry run, which writes nothing. */
  async render(): Promise<Revision> {
    const { helm } = this;
    const command = await this.renderingCommand();
    // With `server`, a template's `lookup` sees the cluster.
    const flags = { ...command.flags, 'dry-run': (await helm.isAtLeast(3, 13)) ? 'server' : true, output: 'json' };
    const ran = await helm.attempt({ ...command, flags });
    const draft = ran.rc === 0 ? revisionOf(parseJson(ran.stdout)) : await this.renderOffline(ran);
    const labels = { [MARK_LABEL]: writeMark(this.mark, this.number) };
    const firstDeployed = isInstalled(this.before) ? this.before.firstDeployed : draft.firstDeployed;
    return { ...draft, number: this.number, status: 'deployed', firstDeployed, labels };
  }

  private async renderOffline(refusal: Ran): Promise<Revision> {
    const { helm, release, chart, values } = this;
    if (!UNKNOWN_KIND.test(refusal.stderr)) throw helm.failure(refusal);
    const { flags, ...rest } = await this.renderingCommand('template');
    const version = textAt(await release.cluster.request({ path: '/version' }), 'gitVersion');
    const { stdout } = await helm.run({ ...rest, flags: { ...flags, 'kube-version': version, 'no-hooks': true } });
    const now = new Date().toISOString();
    const info = { first_deployed: now, last_deployed: now };
    return revisionOf({
      info,
      chart: { metadata: mappingIn(chart.files, 'Chart.yaml') },
      config: values,
      manifest: stdout,
    });
  }

  private async renderingCommand(instead?: 'template'): Promise<Command> {
    const { args, before, release, reuse } = this;
    const afresh = before && (!isInstalled(before) || (args.replace && before.status === 'failed'));
    const words = instead ?? (afresh ? 'install' : 'upgrade');
    const { name, env } = await this.postRenderer();
    const flags = {
      ...(words === 'upgrade' && { install: true, ...(reuse && { [reuse]: true }) }),
      replace: words === 'install',
      namespace: release.namespace,
      ...this.given.flags(),
      'no-hooks': args.disable_hook,
      'skip-crds': args.skip_crds,
      'post-renderer': name,
      'take-ownership': args.take_ownership,
      'skip-schema-validation': args.skip_schema_validation,
    };
    this.chartPath ??= await withWholeNumbers(this.helm, this.chart.path, this.given.wholeNumbers);
    return { words, flags, operands: [release.name, this.chartPath], env };
  }

  /** Helm 4 takes only a plugin, so a program is made into one. */
  private async postRenderer(): Promise<{ name?: string | undefined; env?: Command['env'] }> {
    const { helm, args } = this;
    const program = args.post_renderer && findExecutable(args.post_renderer, helm.context);
    if (!program && args.post_renderer?.includes('/')) {
      throw new InputError(`post_renderer '${args.post_renderer}' is not a program`);
    }
    if (!program || !(await helm.isAtLeast(4))) return { name: program || args.post_renderer };
    const [plugins, name] = [helm.path('plugins'), 'playshift-post-renderer'];
    const script = helm.write('render.sh', `exec ${quoteShell(program)}\n`);
    const runtimeConfig = { platformCommand: [{ command: '/bin/sh', args: [script] }] };
    const plugin = { apiVersion: 'v1', type: 'postrenderer/v1', name, version: '1.0.0', runtime: 'subprocess' };
    helm.write('', JSON.stringify({ ...plugin, runtimeConfig }), join(plugins, name, 'plugin.yaml'));
    return { name, env: { HELM_PLUGINS: `${plugins}:${(await helm.settings())('HELM_PLUGINS')}` } };
  }
}

/** A bare number is seconds. */
export function durationOf(written: string | undefined): string | undefined {
  return written && /^[\d.]+$/.test(written) ? `${written}s` : written;
}

function reuseOf({ reset_values, reuse_values, reset_then_reuse_values }: Arguments): Reuse {
  if (reset_values ?? !(reuse_values || reset_then_reuse_values)) return 'reset-values';
  if (reuse_values) return 'reuse-values';
  return reset_then_reuse_values ? 'reset-then-reuse-values' : undefined;
}
