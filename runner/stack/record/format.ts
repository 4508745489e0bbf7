import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import type { Address } from '../clusters.ts';
import type { Reference } from '../reference.ts';

// What a stack stores. docs/stacks.md describes it, and any change that an earlier reader would misread needs a new FORMAT.

export const FORMAT = 1;

export interface StackName {
  readonly namespace: string;
  readonly name: string;
}

export interface StackRecord {
  /** Random. It sets this record's Secrets apart from those of a damaged one before it. */
  readonly id: string;
  readonly clusters: Record<string, Address>;
  /** In the order in which they came. */
  members: Member[];
  /** The sites of the last complete run. */
  sites: string[];
  /** The oldest first. */
  runs: RunRecord[];
  /** For each UID or revision that an undo has brought back, what it became. */
  readonly successors: Record<string, string>;
}

/** An object or release that the playbook states, or did. */
export interface Member extends Reference {
  /** For a release, when it was first deployed. */
  uid: string;
  /** The stack created or adopted it. Nothing else is ever pruned. */
  owned: boolean;
  /** The last complete run neither stated it nor skipped its task. */
  orphan?: true | undefined;
  /** The tasks that state it: see sites.ts. */
  sites: string[];
  task: string;
  /** As the last run left it. */
  content?: KubeObject | undefined;
  helm?: HelmSetup | undefined;
}

export interface HelmSetup {
  readonly binary?: string | undefined;
  readonly driver?: string | undefined;
}

export interface RunRecord {
  readonly number: number;
  readonly started: string;
  readonly by: string;
  /** A run that is `running` while nobody holds the Lease was killed. */
  status: 'running' | 'succeeded' | 'failed' | 'interrupted' | 'killed' | 'rolled back' | 'undone';
  summary: string;
  /** What it did that cannot go back. */
  lasting: string[];
  /** Where its effects are, for as long as it can be undone. */
  effects?: Stored | undefined;
}

/** Compressed JSON, in Secrets that are numbered from 0. */
export interface Stored {
  readonly parts: number;
  readonly sha256: string;
}

/** The net effect of one run on one object or release. */
export interface Effect extends Reference {
  readonly uid: string;
  /** The object as the run left it, if the run created it. */
  created?: KubeObject | undefined;
  readonly edits: Alteration[];
  /** The object, if the run deleted it. */
  deleted?: KubeObject | undefined;
  /** What it deleted was a Job or Pod that had run to its end. */
  wasFinished?: boolean | undefined;
  /** Its place in the stack, which a deleted object takes again. */
  member?: Member | undefined;
  /** It was ready before the run. */
  readonly wasReady?: boolean | undefined;
  readonly helm?: HelmSetup | undefined;
  /** Revisions of a release. One that was not installed has none. */
  revisions?:
    | { readonly before?: number | undefined; after?: number | undefined; kept?: boolean | undefined }
    | undefined;
}

export interface Alteration {
  readonly before: KubeObject;
  readonly after: KubeObject;
  readonly subresource?: string | undefined;
}

/** One line of a running run's journal. */
export type Line =
  Intent | Result | { readonly lasting: string } | { readonly server: string; readonly address: Address };

/** A write that is about to be sent. */
export interface Intent extends Reference {
  readonly intent: number;
  readonly verb: 'create' | 'update' | 'delete';
  readonly time: number;
  readonly site: string;
  readonly task: string;
  readonly uid?: string | undefined;
  readonly subresource?: string | undefined;
  readonly before?: KubeObject | undefined;
  /** The object that it should leave, worked out without the server. */
  readonly wanted?: KubeObject | undefined;
  /** The field manager of a server-side apply. */
  readonly manager?: string | undefined;
  readonly wasFinished?: boolean | undefined;
  readonly wasReady?: boolean | undefined;
  readonly helm?: HelmSetup | undefined;
  /** The release's latest revision, whether that was installed, and whether an uninstall keeps it. */
  readonly revision?: { readonly number: number; readonly installed: boolean; readonly kept: boolean } | undefined;
}

/** What came of the intent with that number. Without a `uid`, nothing. */
export interface Result {
  readonly result: number;
  readonly uid?: string | undefined;
  readonly after?: KubeObject | undefined;
  readonly revision?: number | undefined;
}

/** The record cannot be trusted. */
export class DamagedRecord extends Error {}

export function describeStack({ namespace, name }: StackName): string {
  return `${namespace}/${name}`;
}
