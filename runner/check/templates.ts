import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { isDict, type Value } from '../../modules/values/value.ts';
import type { ActionResolver } from '../playbook/actions.ts';
import type { Keyword } from '../playbook/model.ts';
import { TemplateText } from '../template/authored.ts';
import { type PluginUse, pluginsIn } from '../template/references.ts';
import { findPlugin, pluginNames } from '../template/registry.ts';
import type { Findings, Severity } from './findings.ts';

/** Checks templates for their syntax and for the filters, tests and lookups that they name. */
export class TemplateCheck {
  constructor(
    private readonly findings: Findings,
    private readonly actions: ActionResolver,
    readonly severity: Severity,
    /** The task that the templates belong to. */
    private readonly task?: object,
  ) {}

  /** Every template in a value. */
  async value(value: Value): Promise<void> {
    if (value instanceof TemplateText) await this.uses(() => pluginsIn(value.text, 'string', value.place), value.place);
    else if (Array.isArray(value) || isDict(value)) for (const item of value.values()) await this.value(item);
  }

  async conditions(conditions: readonly Keyword[]): Promise<void> {
    for (const { value, place } of conditions) {
      const text = value instanceof TemplateText ? value.text : value;
      if (typeof text === 'string' && text.trim()) await this.uses(() => pluginsIn(text, 'condition', place), place);
    }
  }

  async uses(list: () => readonly PluginUse[], place: Place | undefined): Promise<void> {
    try {
      for (const use of list()) await this.plugin(use);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.findings.addError(this.severity, error, place);
    }
  }

  private async plugin({ kind, name, place, conditional }: PluginUse): Promise<void> {
    if (await findPlugin(kind, name)) return;
    const provided = this.actions.mayProvide(kind, name);
    if (this.task) this.findings.route(this.task, provided ? 'python' : 'unavailable', `${name} (${kind})`);
    if (provided) return;
    const message = `No ${kind} named '${name}'.${didYouMean(name, await pluginNames(kind))}`;
    this.findings.add(conditional ? 'warning' : this.severity, message, place);
  }
}
