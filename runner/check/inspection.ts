import type { Value } from '../../modules/values/value.ts';
import type { Findings } from './findings.ts';
import type { ManifestCheck } from './manifests/manifests.ts';
import type { Names } from './names.ts';

/** What one check gathers as it goes. */
export interface Inspection {
  readonly findings: Findings;
  readonly names: Names;
  /** Every `vars` met on the way, to be checked once it is known which are used. */
  readonly variables: Set<Value>;
  /** The text of every file met on the way, by its path. */
  readonly texts: Map<string, string>;
  /** Judgements that must wait until every definition is known. */
  readonly postponed: (() => void)[];
  /** The schemas are read only if a task needs them. */
  manifests(): ManifestCheck;
}
