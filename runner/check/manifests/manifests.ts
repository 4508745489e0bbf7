import { didYouMean } from '../../../modules/sdk/suggest.ts';
import type { Place } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, type Value } from '../../../modules/values/value.ts';
import { placeOf, placeOfValue } from '../../../modules/values/yaml/places.ts';
import type { Problem } from '../../execute/events.ts';
import type { Findings, Severity } from '../findings.ts';
import type { ProjectFiles } from '../project.ts';
import { Kinds } from './kinds.ts';
import { removal } from './removed.ts';
import { fieldProblems } from './schema.ts';

/** A task's use of some objects. */
export interface ManifestUse {
  /** The task's arguments, which fill in a missing `kind` or `apiVersion`. */
  readonly args: Dict;
  readonly severity: Severity;
  /** It sends the object. Any other use only names it. */
  readonly writes: boolean;
  /** It may be meant for older clusters alone. */
  readonly guarded: boolean;
}

/** Checks literal manifests against the schemas of their kinds, with no cluster. */
export class ManifestCheck {
  private readonly kinds: Kinds;
  private readonly minor: number;

  /** `release` is the cluster's Kubernetes, such as `1.24`. By default it is that of the schemas. */
  constructor(
    private readonly findings: Findings,
    project: ProjectFiles,
    release: string | undefined,
  ) {
    this.kinds = new Kinds(project);
    this.minor = Number((release ?? this.kinds.builtIn.kubernetes).split('.')[1]);
  }

  /** An object, a List, or a list of them. */
  check(manifest: Value, use: ManifestUse): void {
    if (Array.isArray(manifest)) for (const item of manifest) this.check(item, use);
    else if (!isDict(manifest)) return;
    else if (manifest.has('items') && str(manifest.get('kind') ?? '').endsWith('List')) {
      this.check(manifest.get('items') ?? null, { ...use, args: new Map() });
    } else this.object(manifest, use);
  }

  private object(manifest: Dict, { args, severity, writes, guarded }: ManifestUse): void {
    const [kind, kindPlace] = stated('kind', manifest, args, ['kind']);
    const [apiVersion = 'v1', place] = stated('apiVersion', manifest, args, ['api_version', 'api', 'version']);
    if (typeof kind !== 'string' || typeof apiVersion !== 'string') return;
    // A read or a delete of a kind that is not served finds nothing, and does not fail.
    const unserved = writes && !guarded && apiVersion !== 'v1' ? severity : 'warning';
    const removed = removal(apiVersion, kind, this.minor);
    const schemas = this.kinds.schemasOf(apiVersion, kind);
    const unknown = schemas.length === 0 && this.unknownKind(apiVersion, kind);
    if (removed) this.findings.add(unserved, removed, place);
    else if (unknown) this.findings.add(unserved, unknown, kindPlace);
    const { types } = this.kinds.builtIn;
    const editions = (writes ? schemas : []).map((schema) =>
      fieldProblems(manifest, schema, types, '', placeOf(manifest)),
    );
    for (const { message, place } of (editions[0] ?? []).filter((problem) => isRefusedByAll(problem, editions))) {
      // A name that YAML read as a number is sent as text.
      if (!/^metadata\.name(?:space)? must be text, not a whole/.test(message))
        this.findings.add(severity, `${kind}: ${message}`, place);
    }
  }

  private unknownKind(apiVersion: string, kind: string): string | undefined {
    const names = this.kinds.namesIn(apiVersion);
    // A kind may also be written as its plural or short name.
    const spelling = kind.toLowerCase();
    const isKnown = names.some((name) =>
      new RegExp(`^${name.toLowerCase().replace(/y$/, '(?:y|ie)')}(?:e?s)?$`).test(spelling),
    );
    if (names.length === 0 || isKnown || (kind.length <= 6 && kind === spelling)) return undefined;
    const hint = didYouMean(kind, names);
    // A bare `v1` also finds the kinds of other groups, and a later release may have more of them.
    const elsewhere = Object.keys(this.kinds.builtIn.kinds).find((key) => key.endsWith(` ${kind}`));
    if (apiVersion === 'v1' ? elsewhere || !hint : !elsewhere && !hint) return undefined;
    return `${apiVersion} has no kind '${kind}'.${elsewhere ? ` It is in ${elsewhere.split(' ')[0]}.` : hint}`;
  }
}

function stated(
  field: string,
  manifest: Dict,
  args: Dict,
  names: readonly string[],
): [Value | undefined, Place | undefined] {
  if (manifest.has(field)) return [manifest.get(field), placeOfValue(manifest, field)];
  const name = names.find((candidate) => args.has(candidate)) ?? '';
  return [args.get(name), placeOfValue(args, name)];
}

function isRefusedByAll({ place }: Problem, editions: readonly Problem[][]): boolean {
  return editions.every((problems) => problems.some((other) => other.place?.offset === place?.offset));
}
