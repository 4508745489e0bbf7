import type { Value } from '../../../modules/values/value.ts';
import { DeferredDict } from '../../template/authored.ts';
import { LazyValues } from '../../template/evaluate/lazy.ts';
import { Walk } from '../../template/evaluate/settled.ts';
import type { TemplateSurroundings } from '../../template/plugins.ts';
import { trustOf } from '../../template/trust.ts';
import { VariableView } from '../../variables/views.ts';
import type { WorkerPool } from './pool.ts';
import { Codec, unrendered, unusable, type Wire } from './wire.ts';

/** Answers one kind of question from Python. */
export type Service = (details: Value[]) => Value | undefined | Promise<Value | undefined>;

/** One call to Python. Variables stay here, and cross one by one when the plugin reads them. */
export class Conversation {
  readonly codec: Codec;

  constructor(
    private readonly pool: WorkerPool,
    private readonly surroundings: TemplateSurroundings,
    private readonly services: Readonly<Record<string, Service>>,
  ) {
    this.codec = new Codec(trustOf(surroundings.session));
  }

  /** Calls a function of the CALLS in worker.py. */
  async call(name: string, args: Wire[], signal = this.surroundings.signal): Promise<Value> {
    const { variables, baseDirectory } = this.surroundings;
    const view = new VariableView(
      'variables',
      () => variables.names(),
      (variable) => variables.get(variable),
    );
    const scene = [this.codec.keep(view), baseDirectory];
    const answer = (question: string, details: Wire[]): Promise<Wire> => this.answer(question, details);
    return this.codec.decode(await this.pool.call([name, scene, ...args], answer, signal));
  }

  /** An answer is a list of one value, or of none. */
  private async answer(question: string, wires: Wire[]): Promise<Wire> {
    if (question === 'held') return this.codec.encodeHeld(Number(wires[0]));
    const details = wires.map((wire) => this.codec.decode(wire));
    const [view, key] = details;
    let value: Value | undefined;
    if (!(view instanceof DeferredDict)) value = await this.services[question]?.(details);
    else if (question === 'keys') value = [...view.keys()];
    else {
      try {
        value = await view.get(String(key));
      } catch (error) {
        return [unusable(error)];
      }
    }
    if (value === undefined) return [];
    if (question === 'keywords') return [await this.codec.encode(value, unrendered, true)];
    // Plain data needs no rendering, so a large variable can be held like an argument.
    const values = new LazyValues((text) => text);
    const isPlain = question === 'get' && new Walk(values).isSettled(value, 0);
    return [await (isPlain ? this.codec.encodeArgument(value, values) : this.codec.encode(value))];
  }
}
