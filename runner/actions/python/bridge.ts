import { InputError } from '../../../modules/values/errors.ts';
import { toValue } from '../../../modules/values/json.ts';
import { type Dict, isDict, isTruthy, typeName, type Value } from '../../../modules/values/value.ts';
import type { Filter, Lookup, Named, PluginContext, Test } from '../../template/plugins.ts';
import type { PluginKind } from '../../template/registry.ts';
import type { ActionContext } from '../action.ts';
import { callModule } from '../launch/call.ts';
import { startJob } from '../launch/jobs.ts';
import { alwaysOurs } from '../native.ts';
import { Conversation } from './conversation.ts';
import type { Finder } from './finder.ts';
import { INSTALL_ANSIBLE, shebangOf } from './installed.ts';
import type { PythonOptions } from './options.ts';
import { keywordsFor, orderFor } from './orders.ts';
import { WorkerPool } from './pool.ts';
import type { Wire } from './wire.ts';

/** Runs modules and plugins through the user's own Ansible. */
export class Bridge {
  private readonly pool: WorkerPool;
  private prepared: Promise<unknown> | undefined;
  private readonly noted = new Set<string>();

  constructor(
    private readonly finder: Finder,
    private readonly options: PythonOptions,
  ) {
    this.pool = new WorkerPool(finder, options);
  }

  async filter(name: string): Promise<Filter | undefined> {
    const traits = await this.describe('filter', name);
    const filter: Filter = (input, args, named, context) =>
      this.apply('filter', name, [input, ...args], named, context);
    return traits && Object.assign(filter, traits, { lazy: true, keepsMarks: true });
  }

  async test(name: string): Promise<Test | undefined> {
    const traits = await this.describe('test', name);
    const test: Test = async (input, args, named, context) =>
      isTruthy(await this.apply('test', name, [input, ...args], named, context));
    return traits && Object.assign(test, traits, { lazy: true });
  }

  async lookup(name: string): Promise<Lookup | undefined> {
    const traits = await this.describe('lookup', name);
    const lookup: Lookup = async (terms, named, context) => {
      const items = await this.apply('lookup', name, terms, named, context);
      if (Array.isArray(items)) return items;
      throw new InputError(`it returned ${typeName(items)} instead of a list`);
    };
    return traits && Object.assign(lookup, traits, { keepsMarks: true });
  }

  /** Has a worker load what a module's task will need. Whatever goes wrong is left for that task to report. */
  prepare(name: string): void {
    this.prepared ??= Promise.allSettled([
      this.pool.warmModules(),
      this.pool.call(['prepare', null, name], this.answerAside, this.options.signal),
    ]);
  }

  /** Runs a task's action plugin, or Ansible's plain one that runs a module. */
  async runAction(args: Dict, context: ActionContext): Promise<Dict> {
    const { name, templar, launcher, jobSeconds, signal } = context;
    this.note('module', name);
    const conversation = new Conversation(this.pool, templar.surroundings, {
      warn: ([message]) => void context.warn(String(message)),
      say: ([text]) => void context.progress?.(String(text)),
      keywords: () => keywordsFor(context),
      module: ([wanted, moduleArgs]) => {
        const ours = alwaysOurs(String(wanted));
        return ours && isDict(moduleArgs) ? callModule(ours.name, moduleArgs, context) : undefined;
      },
      detach: ([payload]) => {
        // A Python payload holds its arguments, and takes a further word for a debugging command.
        const interpreter = ['/bin/sh', '-c', 'exec $0 "$1"', shebangOf(String(payload))?.join(' ') ?? ''];
        const program = launcher.carrying(Buffer.from(String(payload)), '', interpreter);
        return jobSeconds ? startJob(program, jobSeconds, context) : undefined;
      },
    });
    const { codec } = conversation;
    await this.prepared;
    const order = await orderFor(context);
    order.set('warm', launcher.become ? null : toValue(await this.pool.warmModules()));
    const request = [await codec.encode(order), await codec.encode(args, undefined, true)];
    const result = await conversation.call('action', request, signal);
    if (!isDict(result)) throw new InputError(`the action plugin '${name}' returned ${typeName(result)}, not a dict`);
    if (!context.inLoop) result.delete('invocation');
    return result;
  }

  private async describe(kind: PluginKind, name: string): Promise<{ takesUndefined: boolean } | undefined> {
    if (!this.finder.ansible)
      throw new InputError(`The ${kind} plugin '${name}' is written in Python and needs Ansible. ${INSTALL_ANSIBLE}`);
    const takesUndefined = await this.pool.call(['describe', null, kind, name], this.answerAside, this.options.signal);
    return takesUndefined === null ? undefined : { takesUndefined: takesUndefined === true };
  }

  private async apply(
    kind: PluginKind,
    name: string,
    args: Value[],
    named: Named,
    context: PluginContext,
  ): Promise<Value> {
    const { surroundings, values } = context;
    this.note(kind, name);
    const conversation = new Conversation(this.pool, surroundings, {
      warn: ([message]) => void surroundings.warn(String(message)),
      say: ([text]) => void this.options.emit({ type: 'progress', text: String(text) }),
    });
    const [positional, keywords]: [Wire[], Wire[]] = [['list'], ['dict']];
    for (const value of args) positional.push(await conversation.codec.encodeArgument(value, values));
    for (const [key, value] of named) keywords.push(key, await conversation.codec.encodeArgument(value, values));
    return conversation.call('apply', [kind, name, positional, keywords]);
  }

  /** Outside a task or template, Python can only warn. */
  private readonly answerAside = async (question: string, [message]: Wire[]): Promise<[]> => {
    if (question === 'warn') this.options.warn(String(message));
    return [];
  };

  private note(kind: string, name: string): void {
    const message = `Through Python: ${kind} ${name}`;
    if (!this.noted.has(message)) this.options.emit({ type: 'note', message });
    this.noted.add(message);
  }
}
