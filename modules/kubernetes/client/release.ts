import type { JsonObject } from '../../values/json.ts';
import type { Change } from './change-set.ts';
import type { Cluster } from './cluster.ts';

// What the change set knows of Helm releases. modules/helm makes these, and can take them back.

/** Names one release. */
export interface Release {
  /** `cluster.connection.server` names it, and `cluster.context` is the task's. */
  readonly cluster: Cluster;
  readonly namespace: string;
  readonly name: string;
  /** The task's `binary_path`. */
  readonly binary: string | undefined;
  /** The task's `HELM_DRIVER`. */
  readonly driver: string | undefined;
}

/** One revision of a release. Its values, manifest, hooks and notes may hold secrets. */
export interface Revision {
  readonly number: number;
  /** Such as `deployed`, `failed`, `pending-install` or `uninstalled`. */
  readonly status: string;
  /** When revision 1 was deployed, which tells a release from a later one of its name. */
  readonly firstDeployed: string;
  readonly lastDeployed: string;
  /** As Helm stores it: `metadata`, and where the storage gives them `templates`, `files`, `values` and `schema`. */
  readonly chart: JsonObject;
  /** Those that the user gave. */
  readonly values: JsonObject;
  readonly manifest: string;
  readonly hooks: readonly string[];
  readonly notes: string;
  readonly labels: JsonObject;
}

/** What helm is about to do or, in check mode, to predict. */
export interface ReleaseWrite {
  readonly release: Release;
  readonly verb: 'install' | 'upgrade' | 'uninstall';
  /** The latest revision. An install has one only if an uninstall kept the history. */
  readonly before: Revision | undefined;
  /** An uninstall without it leaves no revision to go back to. */
  readonly keepsHistory: boolean;
  /** The release's namespace is missing, and helm will create it. No uninstall removes it. */
  readonly createsNamespace: boolean;
}

/** One entry of the change set: what helm did to a release or, in check mode, would do. */
export interface ReleaseChange extends ReleaseWrite {
  /** Nothing if the release is gone. Its status is `failed` if helm failed after it had made the revision. */
  readonly after: Revision | undefined;
  /** Each object that differs between the two manifests, unmasked. No follower hears these as `changed`. */
  readonly objects: readonly Change[];
}
