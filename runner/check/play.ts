import { schemas } from '#generated/schemas.js';
import { InputError } from '../../modules/values/errors.ts';
import type { Place, Source } from '../../modules/values/place.ts';
import { repr, str } from '../../modules/values/text.ts';
import { dictOf, isDict } from '../../modules/values/value.ts';
import { defaultsFor } from '../execute/arguments.ts';
import type { LoadContext } from '../playbook/context.ts';
import { findTaskFile, loadRoleInclude, loadTaskFile } from '../playbook/includes.ts';
import { asList, entriesOf } from '../playbook/keywords.ts';
import type { Keyword, Play, Step, Task } from '../playbook/model.ts';
import { isFile } from '../playbook/paths.ts';
import { extendScope } from '../playbook/scope.ts';
import { TEMPLATED_ACTION } from '../playbook/task.ts';
import { findFile } from '../template/find-file.ts';
import { searchPath } from '../variables/magic.ts';
import { LockedError } from '../vault/keyring.ts';
import { argumentProblems, isDynamic } from './arguments.ts';
import { mayAppear, namedFiles } from './files.ts';
import type { Severity } from './findings.ts';
import { needsWrap } from './hosts.ts';
import type { Inspection } from './inspection.ts';
import { manifestsOf } from './manifests/of-task.ts';
import { checkNotifications, type Notifier } from './notifications.ts';
import { TemplateCheck } from './templates.ts';

const SCHEMAS = new Map(schemas.map((schema) => [schema.title, schema]));
const CONDITIONS = ['when', 'until', 'changed_when', 'failed_when'];
const READS_ONLY = /^(debug|assert|fail|stat|slurp|include_|k8s)/;

/** Checks one play's tasks in order, following the includes whose names are no templates. */
export class PlayCheck {
  private readonly followed = new Set<string>();
  private readonly notifying: Notifier[] = [];
  /** The arguments of earlier tasks that may have made files. */
  private readonly written: string[] = [];
  private handlersKnown = true;

  constructor(
    private readonly play: Play,
    private readonly context: LoadContext,
    private readonly inspection: Inspection,
    private readonly isRemote: boolean,
  ) {}

  async run(): Promise<void> {
    const { play, inspection } = this;
    for (const vars of play.vars) inspection.variables.add(vars);
    for (const { value } of entriesOf(play.source, 'vars_prompt'))
      inspection.names.define(isDict(value) ? value.get('name') : null);
    for (const { value, place } of entriesOf(play.source, 'vars_files')) {
      const names = asList(value);
      if (names.some(isDynamic)) continue;
      const path = names.map((name) => this.find('vars', str(name), play.scope)).find(Boolean);
      if (path) this.context.files.loadVariables(path, place);
      else this.missing(names.map(str).join("' or '"), place, 'error');
    }
    await this.steps(play.sections.flat(), 'error');
    await this.steps(play.handlers.flat(), 'error');
    const certain = this.handlersKnown && this.context.settings.errorOnMissingHandler;
    checkNotifications(this.notifying, play.handlers.flat(), certain, inspection.findings);
  }

  /** A mistake is only a warning where the playbook expects a failure, or can never get to it. */
  private async steps(steps: readonly Step[], severity: Severity): Promise<void> {
    for (const step of steps) {
      if (step.kind === 'role') {
        for (const given of [step.role.params, step.role.entryVars]) this.inspection.variables.add(given);
        await this.steps([...step.dependencies, ...step.steps], severity);
      } else if (step.kind === 'task') await this.task(step, isExcused(step) ? 'warning' : severity);
      else {
        await this.steps(step.block, step.rescue.length > 0 ? 'warning' : severity);
        await this.steps([...step.rescue, ...step.always], severity);
      }
    }
  }

  private async task(task: Task, severity: Severity): Promise<void> {
    const { findings, variables, texts, names } = this.inspection;
    const { action, source, scope, args, place } = task;
    if (place) texts.set(place.source.name, place.source.text);
    const route = action.family === 'python' || action.family === 'unavailable' ? action.family : 'native';
    findings.route(source, route, route === 'native' ? undefined : task.written);
    if (needsWrap(task, this.isRemote)) findings.route(source, 'wrap');
    names.defineBy(task);
    for (const vars of [...scope.vars, ...scope.params]) variables.add(vars);
    if (scope.keywords.has('notify')) this.notifying.push({ task, severity });

    const templates = new TemplateCheck(this.inspection, this.context, severity, source);
    const bare = (key: string): Keyword[] => entriesOf(args, key).filter(({ value }) => !isDynamic(value));
    await templates.conditions([...scope.when, ...CONDITIONS.slice(1).flatMap((key) => entriesOf(source, key))]);
    if (action.name === 'assert') await templates.conditions(bare('that'));
    if (action.name === 'debug') await templates.expressions(bare('var'));
    await templates.value([
      args,
      ...task.argumentTemplates,
      ...[...scope.keywords.values(), ...scope.environment].map(({ value }) => value),
    ]);
    for (const [key, value] of source) {
      if (key === 'loop' || str(key).startsWith('with_')) await templates.value(value);
      if (str(key).startsWith('with_')) await templates.plugin('lookup', str(key).slice(5), place);
    }

    const schema = ['python', 'program', 'custom'].includes(action.family) ? action.schema : SCHEMAS.get(action.name);
    const complete = task.argumentTemplates.length === 0 && defaultsFor(task, this.context.collections).length === 0;
    for (const problem of schema ? argumentProblems(schema, args, task.written, place, complete) : []) {
      findings.add(severity, problem.message, problem.place);
    }
    await this.files(task, templates);
    if (action.family === 'kubernetes') this.manifests(task, severity);
    if (action.name === 'include_tasks' || action.name === 'include_role') await this.include(task, severity);
    else if (!READS_ONLY.test(action.name)) this.written.push(repr(args));
    if (action === TEMPLATED_ACTION) this.handlersKnown = false;
  }

  private async files(task: Task, templates: TemplateCheck): Promise<void> {
    for (const { name, folder, place } of namedFiles(task)) {
      const path = this.find(folder, name, task.scope);
      if (path === undefined) this.missing(name, place, task.scope.when.length > 0 ? 'warning' : templates.severity);
      else if (folder === 'vars' && isFile(path)) this.context.files.loadVariables(path, place);
      else if (folder === 'templates' && isFile(path)) {
        const delimiters = [...task.args.keys()].some((key) => /_(start|end)_string$/.test(str(key)));
        const { text } = this.read(path, templates.severity) ?? {};
        if (text !== undefined) this.inspection.texts.set(path, text);
        if (text !== undefined && !delimiters) await templates.file(path, text);
      }
    }
  }

  private manifests(task: Task, severity: Severity): void {
    const { action, args, scope, place } = task;
    // Another argument, from a template or from module_defaults, may be the kind or its version.
    if (task.argumentTemplates.length > 0) return;
    const open = (folder: string, name: string): Source | undefined => {
      const path = args.get('remote_src') ? undefined : this.find(folder, name, scope);
      return path && isFile(path) ? this.read(path, severity) : undefined;
    };
    const state = args.get('state') ?? 'present';
    const writes = action.name === 'k8s' && state !== 'absent';
    const guarded = scope.when.some(({ value }) => /version|api/i.test(str(value)));
    try {
      this.inspection.manifests().check(manifestsOf(task, open), { args, severity, writes, guarded });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.inspection.findings.addError(severity, error, place);
    }
  }

  private read(path: string, severity: Severity): Source | undefined {
    try {
      return this.context.files.source(path);
    } catch (error) {
      this.inspection.findings.addError(error instanceof LockedError ? 'warning' : severity, error);
      return undefined;
    }
  }

  private async include(task: Task, severity: Severity): Promise<void> {
    const { args, place, outer } = task;
    const { context } = this;
    const isRole = task.action.name === 'include_role';
    if (task.argumentTemplates.length > 0 || [...args.values()].some(isDynamic)) {
      this.handlersKnown = false;
      return;
    }
    const apply = args.get('apply');
    const scope = extendScope(
      { ...outer, when: task.scope.when, collections: task.scope.collections },
      isDict(apply) ? apply : dictOf({}),
    );
    const name = str(args.get('file') ?? args.get('_raw_params') ?? '');
    const key = isRole ? repr(args) : findTaskFile(name, scope, this.play.folder);
    if (this.followed.has(key)) return;
    this.followed.add(key);
    const unsure = scope.when.length > 0 ? 'warning' : severity;
    if (!isRole && !isFile(key)) return this.missing(name, place, unsure);
    try {
      const steps = isRole
        ? [await loadRoleInclude(task, args, scope, context)]
        : (await loadTaskFile(name, scope, place, context)).steps;
      await this.steps(steps, severity);
    } catch (error) {
      this.handlersKnown = false;
      this.inspection.findings.addError(isRole ? unsure : severity, error, place);
    }
  }

  private find(folder: string, name: string, scope: Task['scope']): string | undefined {
    const { play } = this;
    return findFile(
      { searchPath: searchPath({ play, scope }), baseDirectory: play.folder, env: process.env },
      folder,
      name,
    );
  }

  private missing(name: string, place: Place | undefined, severity: Severity): void {
    this.inspection.findings.add(
      mayAppear(name, this.written) ? 'warning' : severity,
      `Could not find the file '${name}'.`,
      place,
    );
  }
}

function isExcused({ scope, source }: Task): boolean {
  const ignores = (scope.keywords.get('ignore_errors')?.value ?? false) !== false;
  return ignores || source.get('failed_when') === false || scope.when.some(({ value }) => value === false);
}
