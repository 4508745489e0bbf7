import { Counter, Gauge, Histogram, type Registry, Summary } from 'prom-client';
import { numberAt, objectAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { isJsonObject, type JsonObject } from '../../../modules/values/json.ts';

interface Description {
  readonly name: string;
  readonly help: string;
  readonly registers: Registry[];
}

type Apply = (change: JsonObject) => void;

/** Each makes a metric, and gives the function that changes it. */
const TYPES: Readonly<Record<string, (description: Description) => Apply>> = {
  counter(description) {
    const counter = new Counter(description);
    return (change) => {
      const amount = change.increment === true ? 1 : (numberAt(change, 'add') ?? 0);
      if (amount < 0) throw new InputError('counter metrics cannot decrease in value');
      counter.inc(amount);
    };
  },
  gauge(description) {
    const gauge = new Gauge(description);
    return (change) => {
      const [add, subtract, set] = ['add', 'subtract', 'set'].map((name) => numberAt(change, name));
      const step = change.increment === true ? 1 : change.decrement === true ? -1 : add || -(subtract ?? 0);
      if (step) gauge.inc(step);
      else if (set !== undefined) gauge.set(set);
      else if (change.set_to_current_time === true) gauge.setToCurrentTime();
    };
  },
  histogram: (description) => observing(new Histogram(description)),
  summary: (description) => observing(new Summary({ ...description, percentiles: [] })),
};

/** The metrics that roles make with `osdk_metric`. */
export class UserMetrics {
  private readonly made = new Map<string, { readonly type: string; readonly apply: Apply }>();

  constructor(private readonly registry: Registry) {}

  record(order: JsonObject): void {
    const [chosen, ...others] = Object.entries(TYPES).filter(([type]) => isJsonObject(order[type]));
    if (!chosen) throw new InputError('a request should contain at least one metric');
    if (others.length > 0) throw new InputError('only one metric can be processed at a time');
    const [[type, make], name] = [chosen, textAt(order, 'name') ?? ''];
    if (!this.made.has(name)) {
      if (!/^[a-z_:][\w:]*$/i.test(name)) throw new InputError(`'${name}' is not a valid name for a metric`);
      if (this.registry.getSingleMetric(name)) throw new InputError(`${name} is one of the operator's own metrics`);
      const help = textAt(order, 'description') ?? name;
      this.made.set(name, { type, apply: make({ name, help, registers: [this.registry] }) });
    }
    const metric = this.made.get(name);
    if (metric?.type !== type) throw new InputError(`cannot change metric type of ${name}, which is a ${metric?.type}`);
    metric.apply(objectAt(order, type));
  }
}

/** An order without a value observes 0, as in ansible-operator, whose counts dashboards rely on. */
function observing(metric: { observe(value: number): void }): Apply {
  return (change) => metric.observe(numberAt(change, 'observe') ?? 0);
}
