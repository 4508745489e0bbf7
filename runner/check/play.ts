import { schemas } from '#generated/schemas.js';
import { didYouMean } from '../../modules/sdk/suggest.ts';
import type { Place } from '../../modules/values/place.ts';
import { repr, str } from '../../modules/values/text.ts';
import { dictOf, isDict, type Value } from '../../modules/values/value.ts';
import { defaultsFor } from '../execute/arguments.ts';
import type { LoadContext } from '../playbook/context.ts';
import { handlerNames, handlerTopics } from '../playbook/handlers.ts';
import { findTaskFile, loadRoleInclude, loadTaskFile } from '../playbook/includes.ts';
import { asList, entriesOf } from '../playbook/keywords.ts';
import type { Play, Step, Task } from '../playbook/model.ts';
import { isFile } from '../playbook/paths.ts';
import { extendScope } from '../playbook/scope.ts';
import { TEMPLATED_ACTION } from '../playbook/task.ts';
import { findFile } from '../template/find-file.ts';
import { pluginsInFile } from '../template/references.ts';
import { searchPath } from '../variables/magic.ts';
import { argumentProblems, isDynamic } from './arguments.ts';
import { mayAppear, namedFiles } from './files.ts';
import type { Findings, Severity } from './findings.ts';
import { TemplateCheck } from './templates.ts';

const SCHEMAS = new Map(schemas.map((schema) => [schema.title, schema]));
const CONDITIONS = ['when', 'until', 'changed_when', 'failed_when'];
const READS_ONLY = /^(debug|assert|fail|stat|slurp|include_|k8s)/;

export interface Inspection {
  readonly findings: Findings;
  /** Every `vars` met on the way, to be checked once it is known which are used. */
  readonly variables: Set<Value>;
  /** The text of every file met on the way, by its path. */
  readonly texts: Map<string, string>;
}

/** Checks one play's tasks in order, following the includes whose names are no templates. */
export class PlayCheck {
  private readonly followed = new Set<string>();
  private readonly notifying: { task: Task; severity: Severity }[] = [];
  /** The arguments of earlier tasks that may have made files. */
  private readonly written: string[] = [];
  private handlersKnown = true;

  constructor(
    private readonly play: Play,
    private readonly context: LoadContext,
    private readonly inspection: Inspection,
  ) {}

  async run(): Promise<void> {
    const { play, inspection } = this;
    for (const vars of play.vars) inspection.variables.add(vars);
    for (const { value, place } of entriesOf(play.source, 'vars_files')) {
      const names = asList(value);
      if (names.some(isDynamic)) continue;
      const path = names.map((name) => this.find('vars', str(name), play.scope)).find(Boolean);
      if (path) this.context.files.loadVariables(path, place);
      else this.missing(names.map(str).join("' or '"), place, 'error');
    }
    await this.steps(play.sections.flat(), 'error');
    await this.steps(play.handlers.flat(), 'error');
    this.checkNotifications();
  }

  /** A mistake is only a warning where the playbook expects a failure, or can never get to it. */
  private async steps(steps: readonly Step[], severity: Severity): Promise<void> {
    for (const step of steps) {
      if (step.kind === 'role') await this.steps([...step.dependencies, ...step.steps], severity);
      else if (step.kind === 'task') await this.task(step, isExcused(step) ? 'warning' : severity);
      else {
        await this.steps(step.block, step.rescue.length > 0 ? 'warning' : severity);
        await this.steps([...step.rescue, ...step.always], severity);
      }
    }
  }

  private async task(task: Task, severity: Severity): Promise<void> {
    const { findings, variables, texts } = this.inspection;
    const { action, source, scope, args, place } = task;
    if (place) texts.set(place.source.name, place.source.text);
    const route = action.family === 'python' || action.family === 'unavailable' ? action.family : 'native';
    findings.route(source, route, route === 'native' ? undefined : task.written);
    for (const vars of scope.vars) variables.add(vars);
    if (scope.keywords.has('notify')) this.notifying.push({ task, severity });

    const templates = new TemplateCheck(findings, this.context.actions, severity, source);
    const bare = action.name === 'assert' ? 'that' : action.name === 'debug' ? 'var' : '';
    await templates.conditions([...scope.when, ...CONDITIONS.slice(1).flatMap((key) => entriesOf(source, key))]);
    await templates.conditions(entriesOf(args, bare).filter(({ value }) => !isDynamic(value)));
    await templates.value([
      args,
      ...task.argumentTemplates,
      ...[...scope.keywords.values(), ...scope.environment].map(({ value }) => value),
    ]);
    for (const [key, value] of source) {
      if (key === 'loop' || str(key).startsWith('with_')) await templates.value(value);
      if (str(key).startsWith('with_')) {
        await templates.uses(
          () => (place ? [{ kind: 'lookup', name: str(key).slice(5), place, conditional: false }] : []),
          place,
        );
      }
    }

    const schema = ['python', 'program'].includes(action.family) ? undefined : SCHEMAS.get(action.name);
    const complete = task.argumentTemplates.length === 0 && defaultsFor(task, this.context.collections).length === 0;
    for (const problem of schema ? argumentProblems(schema, args, task.written, place, complete) : []) {
      findings.add(severity, problem.message, problem.place);
    }
    await this.files(task, templates);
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
        await templates.uses(() => {
          const { text } = this.context.files.source(path);
          this.inspection.texts.set(path, text);
          return delimiters ? [] : pluginsInFile(path, text);
        }, place);
      }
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

  private checkNotifications(): void {
    const handlers = this.play.handlers.flat();
    const known = new Set(
      handlers.flatMap((handler) => [
        ...handlerNames(handler, str(handler.source.get('name') ?? '')),
        ...handlerTopics(handler),
      ]),
    );
    const certain = this.handlersKnown && this.context.settings.errorOnMissingHandler;
    if (handlers.some(({ source }) => isDynamic(source.get('name') ?? null))) return;
    for (const { task, severity } of this.notifying) {
      const { value = null, place } = task.scope.keywords.get('notify') ?? {};
      // A task that never changes anything notifies nobody.
      const silent =
        task.source.get('changed_when') === false ||
        (task.action.family === 'action' && !task.source.has('changed_when'));
      for (const name of asList(value)
        .filter((entry) => !isDynamic(entry) && !known.has(str(entry)))
        .map(str)) {
        this.inspection.findings.add(
          certain && !silent ? severity : 'warning',
          `No handler is named '${name}' or listens to it.${didYouMean(name, known)}`,
          place,
        );
      }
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
