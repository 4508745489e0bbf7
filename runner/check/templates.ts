import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { isDict, typeName, type Value } from '../../modules/values/value.ts';
import type { Project } from '../playbook/context.ts';
import type { Keyword } from '../playbook/model.ts';
import { TemplateText } from '../template/authored.ts';
import { isWholeTemplate } from '../template/condition.ts';
import { withPlace } from '../template/evaluate/located.ts';
import { findPlugin, type PluginKind, pluginNames } from '../template/registry.ts';
import { requireExtension } from '../template/syntax/extensions.ts';
import { type Form, type Locate, locateInFile, locateString, type Parsed, parse } from '../template/syntax/parse.ts';
import { nonBooleanType } from './conditions.ts';
import type { Severity } from './findings.ts';
import { freeNames } from './free-names.ts';
import type { Inspection } from './inspection.ts';

/** Checks templates for their syntax, and for the variables, filters, tests and lookups that they name. */
export class TemplateCheck {
  constructor(
    private readonly inspection: Inspection,
    private readonly project: Project,
    readonly severity: Severity,
    /** The task that the templates belong to. */
    private readonly task?: object,
  ) {}

  /** Every template in a value. */
  async value(value: Value): Promise<void> {
    if (value instanceof TemplateText) await this.text(value.text, 'string', locateString(value.text, value.place));
    else if (Array.isArray(value) || isDict(value)) for (const item of value.values()) await this.value(item);
  }

  async file(path: string, text: string): Promise<void> {
    await this.text(text, 'file', locateInFile(path, text));
  }

  /** Bare expressions, such as debug's `var`. */
  async expressions(expressions: readonly Keyword[]): Promise<void> {
    for (const expression of expressions) await this.expression(expression);
  }

  async conditions(conditions: readonly Keyword[]): Promise<void> {
    const { findings, names, postponed } = this.inspection;
    const { allowBrokenConditionals, ansibleVersion } = this.project.settings;
    for (const { value, place } of conditions) {
      const [only, more] = (await this.expression({ value, place }))?.statements ?? [];
      if (allowBrokenConditionals || ansibleVersion === '2.18') continue;
      const written = isDict(value) || typeof value === 'number' ? typeName(value) : undefined;
      postponed.push(() => {
        const type = written ?? (only?.kind === 'print' && !more ? nonBooleanType(only.value, names) : undefined);
        // The text that a template gives is itself read as a condition.
        if (!type || (type === 'str' && value instanceof TemplateText && isWholeTemplate(value.text))) return;
        const advice = 'Compare it or add | bool, or run with --ansible-version 2.18.';
        findings.add(
          'warning',
          `This condition gives ${type}, not a boolean, which fails from Ansible 2.19 on. ${advice}`,
          place,
        );
      });
    }
  }

  /** `conditional` means that the text runs without the plugin as long as evaluation does not reach it. */
  async plugin(kind: PluginKind, name: string, place: Place | undefined, conditional = false): Promise<void> {
    if (await findPlugin(kind, name)) return;
    const { findings } = this.inspection;
    const provided = this.project.actions.mayProvide(kind, name);
    if (this.task) findings.route(this.task, provided ? 'python' : 'unavailable', `${name} (${kind})`);
    if (provided) return;
    const hint = didYouMean(name, await pluginNames(kind));
    const missing = { kind, name, isNearMiss: hint !== '' };
    findings.add(conditional ? 'warning' : this.severity, `No ${kind} named '${name}'.${hint}`, place, missing);
  }

  private async expression({ value, place }: Keyword): Promise<Parsed | undefined> {
    const text = value instanceof TemplateText ? value.text : value;
    if (typeof text !== 'string' || !text.trim()) return undefined;
    return this.text(text, isWholeTemplate(text) ? 'string' : 'condition', locateString(text, place));
  }

  private async text(text: string, form: Form, locate: Locate): Promise<Parsed | undefined> {
    let parsed: Parsed;
    try {
      parsed = parse(text, form, locate);
    } catch (thrown) {
      const error = withPlace(thrown, locate, 0);
      if (!(error instanceof InputError)) throw error;
      this.inspection.findings.addError(this.severity, error);
      return undefined;
    }
    try {
      for (const tag of parsed.extensionTags) requireExtension(tag, this.project.settings.jinja2Extensions, locate);
    } catch (error) {
      // The run's environment may turn it on.
      this.inspection.findings.addError('warning', error);
    }
    for (const { kind, name, offset, conditional } of parsed.references) {
      await this.plugin(kind, name, locate(offset), conditional);
    }
    for (const [name, offset] of freeNames(parsed.statements)) this.inspection.names.use(name, locate(offset));
    return parsed;
  }
}
