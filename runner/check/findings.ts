import { InputError, type Missing, messageOf } from '../../modules/values/errors.ts';
import { describePlace, type Place } from '../../modules/values/place.ts';

export type Severity = 'error' | 'warning';

export interface Finding {
  readonly severity: Severity;
  readonly message: string;
  readonly place: Place | undefined;
}

/** How a task would run under `playshift run`. */
export type Route = 'native' | 'python' | 'wrap' | 'unavailable';

const FROM_BEST: readonly Route[] = ['native', 'python', 'wrap', 'unavailable'];

/** What a check found. A file that is reached twice is reported once. */
export class Findings {
  private readonly byText = new Map<string, Finding>();
  private readonly missing = new Map<string, Missing>();
  /** By the task as written, with the plugins that keep it from running natively. */
  readonly routes = new Map<object, { route: Route; plugins: string[] }>();

  add(severity: Severity, message: string, place: Place | undefined, missing?: Missing): void {
    const key = `${place && describePlace(place)} ${message}`;
    if (this.byText.get(key)?.severity !== 'error') this.byText.set(key, { severity, message, place });
    if (missing) this.missing.set(key, missing);
  }

  addError(severity: Severity, error: unknown, fallback?: Place): void {
    const known = error instanceof InputError ? error : undefined;
    this.add(severity, messageOf(error), known?.place ?? fallback, known?.missing);
  }

  /** Makes warnings of some errors about what is missing. */
  excuse(isExcused: (missing: Missing) => boolean): void {
    for (const [key, missing] of this.missing) {
      const finding = this.byText.get(key);
      if (finding && isExcused(missing)) this.byText.set(key, { ...finding, severity: 'warning' });
    }
  }

  /** A task takes the worst route of any plugin that it uses. */
  route(task: object, route: Route, plugin?: string): void {
    const known = this.routes.get(task) ?? { route, plugins: [] };
    if (FROM_BEST.indexOf(route) > FROM_BEST.indexOf(known.route)) known.route = route;
    if (plugin !== undefined && !known.plugins.includes(plugin)) known.plugins.push(plugin);
    this.routes.set(task, known);
  }

  sorted(): Finding[] {
    const file = ({ place }: Finding): string => place?.source.name ?? '';
    return [...this.byText.values()].sort(
      (a, b) => file(a).localeCompare(file(b)) || (a.place?.offset ?? 0) - (b.place?.offset ?? 0),
    );
  }
}
