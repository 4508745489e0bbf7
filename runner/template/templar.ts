import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { isDict, type Value } from '../../modules/values/value.ts';
import { TemplateText } from './authored.ts';
import { decide } from './condition.ts';
import { Evaluation, type Loaded } from './evaluate/evaluation.ts';
import { NO_NAMES } from './evaluate/invoke.ts';
import { located } from './evaluate/located.ts';
import { printed } from './evaluate/output.ts';
import { after, type Pending } from './evaluate/pending.ts';
import { compileTemplate } from './evaluate/template.ts';
import { type FileOptions, fileVariables, includePath } from './file.ts';
import { runLookup } from './lookup.ts';
import { marked } from './marked-text.ts';
import { withAdvice } from './older/advice.ts';
import { decideOlder } from './older/condition.ts';
import { withoutOmitted } from './older/omit.ts';
import { OlderTyping } from './older/typing.ts';
import type { Named, TemplateSurroundings } from './plugins.ts';
import { type Form, locateString } from './syntax/parse.ts';
import { OMIT } from './undefined.ts';
import { VaultText } from './vault-text.ts';

export type ExtraVariables = ReadonlyMap<Value, Value> | Readonly<Record<string, Value>>;

/**
 * The template engine for one task on one host. Every method throws a located `InputError`.
 * It shares lists and dicts with its caller and remembers which hold no template, so neither side may change them.
 */
export class Templar {
  /** By how they were written, the values that were rendered to a `!vault` value. */
  private vaults: Map<Value, VaultText> | undefined;

  constructor(readonly surroundings: TemplateSurroundings) {}

  /** An engine that sees more variables, which win over the others. */
  with(extra: ExtraVariables): Templar {
    const own: ReadonlyMap<Value, Value> = isDict(extra) ? extra : new Map(Object.entries(extra));
    const { variables } = this.surroundings;
    return this.amid({
      variables: {
        get: (name) => (own.has(name) ? own.get(name) : variables.get(name)),
        names: () => new Set([...variables.names(), ...Array.from(own.keys(), String)]),
      },
    });
  }

  /** An engine with some of its surroundings replaced. */
  amid(changes: Partial<TemplateSurroundings>): Templar {
    return new Templar({ ...this.surroundings, ...changes });
  }

  /** Renders every `TemplateText` and `Deferred` in a value. Omitted entries are dropped; `undefined` is `omit`. */
  async render(value: Value): Promise<Value | undefined> {
    if (typeof value !== 'object' || value === null) return value;
    try {
      const evaluation = new Evaluation(this);
      const rendered = await (value instanceof TemplateText
        ? this.finish(value.text, 'string', value.place, evaluation)
        : evaluation.values.finalize(value));
      this.noteVault(value, evaluation.values.held(rendered));
      const kept = withoutOmitted(rendered, this.surroundings);
      return kept === OMIT ? undefined : kept;
    } catch (error) {
      return withAdvice(error, this, (older) => older.render(value));
    }
  }

  /** The `!vault` value that `render` or `evaluate` opened for this value, if its text is all that it gave. */
  vaultBehind(written: Value): VaultText | undefined {
    return this.vaults?.get(written);
  }

  /** The value of a bare expression, as `debug: var=` takes it. */
  async evaluate(expression: string, place?: Place): Promise<Value> {
    const evaluation = new Evaluation(this);
    const value = await this.finish(expression, 'expression', place, evaluation);
    this.noteVault(expression, evaluation.values.held(value));
    return value;
  }

  /** One entry of `when`, `until`, `that` and their like, unrendered. */
  async condition(condition: Value, place?: Place): Promise<boolean> {
    if (condition instanceof TemplateText && this.surroundings.settings.ansibleVersion === '2.18')
      return decideOlder(condition, this, condition.place ?? place);
    try {
      return await decide(condition, place, this.surroundings, (text, form, at) =>
        after(this.finish(text, form, at), (value) => given(value, at)),
      );
    } catch (error) {
      return withAdvice(error, this, (older) => older.condition(condition, place));
    }
  }

  /** A variable, fully rendered. */
  async variable(name: string): Promise<Value | undefined> {
    const value = this.surroundings.variables.get(name);
    return value === undefined ? value : this.render(value);
  }

  /** A variable for another engine's templates, as in `hostvars`: an undefined member fails only when it is used. */
  async sharedVariable(name: string): Promise<Value | undefined> {
    const value = this.surroundings.variables.get(name);
    return value === undefined ? value : new Evaluation(this).values.forceHeld(value, true);
  }

  /** Runs a lookup on rendered terms, as `with_NAME` does. */
  async lookup(name: string, terms: Value[], named: Named = NO_NAMES): Promise<Value[]> {
    const evaluation = new Evaluation(this);
    const items = await evaluation.values.finalize(await runLookup(name, marked(terms), named, evaluation));
    return Array.isArray(items) ? items : [items];
  }

  /** A template file's text, as the template module writes it. */
  async renderFile(path: string, options: FileOptions = {}): Promise<string> {
    const [evaluation, loaded] = this.openFile(path, { ...options, conversion: 'none' });
    try {
      return await printed(given(await finalized(evaluation, loaded), loaded.locate(0)), evaluation.values);
    } catch (error) {
      return withAdvice(error, this, (older) => older.renderFile(path, options));
    }
  }

  /** A template file's value, as the template lookup gives it: a lone `{{ }}` keeps its type. */
  async evaluateFile(path: string, options: FileOptions = {}): Promise<Value> {
    return finalized(...this.openFile(path, options));
  }

  private noteVault(written: Value, held: Pending<Value>): void {
    if (held instanceof VaultText) this.vaults = (this.vaults ?? new Map()).set(written, held);
  }

  private openFile(path: string, options: FileOptions): [Evaluation, Loaded] {
    const templar = this.with(fileVariables(path, options, this.surroundings)).with(options.variables ?? {});
    const evaluation = new Evaluation(templar);
    if (evaluation.older) evaluation.older = new OlderTyping(templar.surroundings, options.conversion);
    evaluation.includePath = includePath(path, this.surroundings);
    return [evaluation, evaluation.loadFile(path, 'file', options.syntax)];
  }

  private finish(
    text: string,
    form: Form,
    place: Place | undefined,
    evaluation = new Evaluation(this),
  ): Pending<Value> {
    const locate = locateString(text, place);
    return finalized(evaluation, { template: compileTemplate(text, form, locate), locate });
  }
}

function finalized(evaluation: Evaluation, loaded: Loaded): Pending<Value> {
  return located(loaded.locate, 0, () => after(evaluation.run(loaded), (value) => evaluation.values.finalize(value)));
}

function given(value: Value, place: Place | undefined): Value {
  if (value === OMIT) throw new InputError('The template gave `omit`, but a value is needed here.', place);
  return value;
}
