import { statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeFile } from '../../../modules/sdk/files/text.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { Turns } from '../../../modules/values/turns.ts';
import { isTruthy, Tuple, type Value } from '../../../modules/values/value.ts';
import type { TemplateText } from '../authored.ts';
import { GLOBALS } from '../globals.ts';
import { MAX_CALL_DEPTH, MAX_STEPS, MAX_VARIABLE_DEPTH } from '../limits.ts';
import { withoutMarks } from '../marked-text.ts';
import { olderFile } from '../older/file.ts';
import { OlderTyping } from '../older/typing.ts';
import type { Named, PluginContext, TemplateSurroundings } from '../plugins.ts';
import { findPlugin } from '../registry.ts';
import { requireExtension } from '../syntax/extensions.ts';
import type { SyntaxOverrides } from '../syntax/options.ts';
import { countFinal, type Form, type Locate, locateInFile, locateString } from '../syntax/parse.ts';
import type { Templar } from '../templar.ts';
import { defined } from '../undefined.ts';
import { runTemplate } from './composition.ts';
import { applyPlugin, requirePlugin } from './invoke.ts';
import { LazyValues, shallowCopy } from './lazy.ts';
import { located } from './located.ts';
import { Output } from './output.ts';
import { after, each, ensuring, type Pending } from './pending.ts';
import { Scope } from './scope.ts';
import { isContainer } from './settled.ts';
import { compileTemplate, type Template } from './template.ts';

export interface Loaded {
  readonly template: Template;
  readonly locate: Locate;
}

// A loop through `hostvars` or the template lookup starts afresh at each round, so only this count can see it.
const MAX_RUNS_AT_ONCE = 1000;
// Where such a loop never waits, this count stops it before JavaScript's stack does. It is zero whenever a run waits.
let runsOnStack = 0;

/** One run of one template, with all that it includes. A variable that is a template has a run of its own. */
export class Evaluation implements PluginContext {
  readonly values = new LazyValues((text) => this.renderNested(text));
  readonly surroundings: TemplateSurroundings;
  /** Where `include`, `import` and `extends` look. */
  includePath: readonly string[];
  older: OlderTyping | undefined;
  readonly turns: Turns;
  private variables: Map<string, Value> | undefined;
  private files: Map<string, Loaded> | undefined;
  private mutates = false;
  private steps = 0;
  private depth = 0;

  constructor(
    readonly templar: Templar,
    private readonly parent?: Evaluation,
    private readonly text?: TemplateText,
  ) {
    this.surroundings = templar.surroundings;
    this.includePath = parent?.includePath ?? [this.surroundings.baseDirectory];
    this.older = this.surroundings.settings.ansibleVersion === '2.18' ? new OlderTyping(this.surroundings) : undefined;
    this.values.sharesAll = this.older !== undefined;
    this.turns = parent?.turns ?? new Turns(this.surroundings.signal, this.surroundings.timeout);
  }

  /** A template's value: resolved, though its members may not be. */
  run({ template, locate }: Loaded): Pending<Value> {
    const older = template.isExpression ? undefined : this.older;
    const plain = older && template.loneName !== undefined ? older.shortcut(template.loneName) : undefined;
    if (plain !== undefined) return plain;
    const scope = new Scope({ evaluation: this, locate, syntax: template.syntax, seesVariables: true });
    const output = new Output();
    const waiting = this.surroundings.session.shared(waitingRuns);
    const render = (): Pending<Value> => {
      if (runsOnStack > MAX_VARIABLE_DEPTH || (waiting.get(template) ?? 0) >= MAX_RUNS_AT_ONCE)
        throw recursion(MAX_VARIABLE_DEPTH);
      const result = after(runTemplate(template, scope, output), () => output.result(this.values, older));
      return after(result, (value) => (typeof value === 'string' ? withFinalNewlines(value, template) : value));
    };
    runsOnStack++;
    try {
      const result = located(locate, 0, render);
      return result instanceof Promise ? counted(result, template, waiting) : result;
    } finally {
      runsOnStack--;
    }
  }

  /** A variable or global, resolved. Reading it again gives the same value. */
  read(name: string, seesVariables = true): Pending<Value> | undefined {
    let value = seesVariables ? this.variables?.get(name) : undefined;
    if (value === undefined) {
      value = seesVariables ? this.surroundings.variables.get(name) : undefined;
      if (value === undefined) return GLOBALS.get(name)?.(this.surroundings);
      if (isContainer(value)) value = this.remember(name, this.older && value instanceof Tuple ? [...value] : value);
    }
    return this.values.resolve(value);
  }

  async variable(name: string): Promise<Value | undefined> {
    const value = this.surroundings.variables.get(name);
    return value === undefined ? value : defined(await this.values.force(value, true));
  }

  hasPlugin(kind: 'filter' | 'test', name: string): Pending<boolean> {
    return after(findPlugin(kind, name, this.surroundings.foreignPlugins), Boolean);
  }

  callFilter(name: string, input: Value, args: Value[], named: Named): Pending<Value> {
    return this.applyInTurn('filter', name, input, args, named);
  }

  callTest(name: string, input: Value, args: Value[], named: Named): Pending<boolean> {
    return after(this.applyInTurn('test', name, input, args, named), isTruthy);
  }

  /** Finds the plugins that a template needs whichever way it goes. */
  prepare(template: Template, locate: Locate): Pending<void> {
    this.mutates ||= template.mutates;
    for (const tag of template.extensionTags)
      requireExtension(tag, this.surroundings.settings.jinja2Extensions, locate);
    if (template.required.length === 0) return;
    const found = each(template.required, ({ kind, name, offset }) =>
      located(locate, offset, () => requirePlugin(kind, name, this.surroundings)),
    );
    // Only our own plugins are found at once, and every run has those.
    if (!(found instanceof Promise)) template.required = [];
    return found;
  }

  /** A template in the include path. As in Jinja, a name cannot leave that path. */
  load(name: string, syntax: SyntaxOverrides | undefined): Loaded | undefined {
    const known = this.files?.get(name);
    if (known || name.split('/').includes('..')) return known;
    const path = this.includePath.map((folder) => join(folder, name)).find(isFile);
    if (path === undefined) return undefined;
    const loaded = this.loadFile(path, 'included', syntax);
    this.files = (this.files ?? new Map()).set(name, loaded);
    return loaded;
  }

  loadFile(path: string, form: Form, syntax: SyntaxOverrides | undefined): Loaded {
    const bytes = this.surroundings.readFile(path);
    const decoded = decodeFile(bytes, path);
    // As in Ansible, a byte-order mark is part of the text.
    const text =
      bytes.subarray(0, 3).toString() === '\ufeff' && !decoded.startsWith('#jinja2:') ? `\ufeff${decoded}` : decoded;
    const locate = locateInFile(path, text);
    return {
      template: compileTemplate(this.older ? olderFile(text, syntax?.newline_sequence) : text, form, locate, syntax),
      locate,
    };
  }

  /** Counts a loop's rounds or a call. */
  step(count = 1): void {
    this.steps += count;
    if (this.steps > MAX_STEPS) throw new InputError(`more than the limit of ${MAX_STEPS} loop rounds and calls`);
  }

  /** Runs a macro, a recursive loop's round or another template. */
  descend<Result>(run: () => Pending<Result>): Pending<Result> {
    this.step();
    if (this.depth >= MAX_CALL_DEPTH) throw recursion(MAX_CALL_DEPTH);
    this.depth++;
    return ensuring(
      () => after(this.turns.pause(), run),
      () => this.depth--,
    );
  }

  private applyInTurn(
    kind: 'filter' | 'test',
    name: string,
    input: Value,
    args: Value[],
    named: Named,
  ): Pending<Value> {
    const pause = this.turns.pause();
    if (pause) return pause.then(() => applyPlugin(kind, name, input, args, named, this));
    return applyPlugin(kind, name, input, args, named, this);
  }

  private renderNested(text: TemplateText): Pending<Value> {
    const locate = locateString(text.text, text.place);
    for (let outer: Evaluation | undefined = this; outer; outer = outer.parent) {
      if (outer.text === text)
        throw new InputError('Recursive loop detected in template: it needs its own value.', locate(0));
    }
    const nested = new Evaluation(this.templar, this, text);
    const template = compileTemplate(text.text, 'string', locate);
    const result = after(this.turns.pause(), () => nested.run({ template, locate }));
    return after(result, (value) => {
      if (typeof value === 'string') return nested.values.held(value);
      // Its copies of lists and dicts end with it, so its changes go into the value now.
      if (nested.mutates && !this.older) return located(locate, 0, () => nested.values.forceHeld(value, true));
      // In 2.18 it has been through text, which keeps no mark.
      if (this.older && isContainer(value))
        return located(locate, 0, () =>
          after(nested.values.forceHeld(value, true), (all) => this.apart(withoutMarks(all))),
        );
      return this.apart(value);
    });
  }

  private apart(value: Value): Value {
    return this.mutates && isContainer(value) ? shallowCopy(value) : value;
  }

  /** Two variables may hold the very same list, yet a change to one must not show in the other. */
  private remember(name: string, value: Value): Value {
    this.variables ??= new Map();
    const isAlias = this.mutates && isContainer(value) && [...this.variables.values()].includes(value);
    const own = isAlias ? shallowCopy(value) : value;
    this.variables.set(name, own);
    return own;
  }
}

/** For each template, how many of its runs are waiting for something. */
function waitingRuns(): Map<Template, number> {
  return new Map();
}

function counted(result: Promise<Value>, template: Template, waiting: Map<Template, number>): Promise<Value> {
  waiting.set(template, (waiting.get(template) ?? 0) + 1);
  return result.finally(() => {
    const left = (waiting.get(template) ?? 0) - 1;
    if (left > 0) waiting.set(template, left);
    else waiting.delete(template);
  });
}

function withFinalNewlines(text: string, { finalNewlines, syntax }: Template): string {
  if (finalNewlines === 0) return text;
  const newline = syntax?.newline_sequence ?? '\n';
  return text + newline.repeat(Math.max(finalNewlines - countFinal(text, newline), 0));
}

function recursion(limit: number): InputError {
  return new InputError(`Recursive loop detected in template: it nests deeper than the limit of ${limit} levels.`);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
