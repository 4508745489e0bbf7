import { type KubeObject, textAt } from '../../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../../modules/kubernetes/model/resource-type.ts';
import type { Dependents, Owning } from '../control/dependents.ts';
import { type Echoes, STATES } from '../control/echoes.ts';
import { keyOf } from '../control/keys.ts';
import type { Watch } from '../watches/watches.ts';
import { type Marks, marksOf, marksOn } from './marks.ts';

/** A write, from a module or through the proxy. */
export interface Attempt {
  readonly type: ResourceType;
  readonly namespace: string | undefined;
  /** `state` sends a whole object: a create, a replacement or a server-side apply. */
  readonly verb: 'state' | 'patch' | 'delete';
  readonly subresource: string | undefined;
  readonly before: KubeObject | undefined;
  readonly dryRun: boolean;
}

export interface Estate {
  readonly watches: readonly Watch[];
  /** Nothing if owners are not injected. */
  readonly dependents: Dependents | undefined;
  /** Throws unless this process may still write. */
  fence(): void;
}

/** One run's hold on the cluster: it marks what the run makes, and notes what the run wrote and read. */
export class Claim {
  private readonly key: string;

  constructor(
    private readonly owner: KubeObject,
    private readonly owning: Owning,
    private readonly echoes: Echoes,
    private readonly estate: Estate,
  ) {
    this.key = keyOf(owner.metadata);
  }

  /** `send` writes the object with the marks, if there are any, and gives the server's answer if that is a success. */
  async write<Answer extends KubeObject | undefined>(
    attempt: Attempt,
    send: (marks: Marks | undefined) => Promise<Answer>,
  ): Promise<Answer> {
    const { type, namespace, before, dryRun } = attempt;
    const { dependents, watches } = this.estate;
    const stored = ['get', 'list', 'watch'].every((verb) => type.verbs.includes(verb));
    const marked = dependents && stored && attempt.verb === 'state' && !attempt.subresource;
    const creates = marked && !before && !dryRun;
    if (creates) await dependents.expect(this.owning, type, namespace);
    this.estate.fence();
    const marks = before ? marksOn(before, watches) : marksOf(this.owning.watch, this.owner, namespace);
    const answer = await send(marked ? marks : undefined);
    if (answer && creates) dependents.created(this.owning, type, answer);
    else if (answer && !dryRun) this.expectEcho(attempt, answer);
    return answer;
  }

  read(type: ResourceType, object: KubeObject): void {
    this.estate.dependents?.read(this.owning, type, object);
  }

  /** The run wants this object, so its end is news even if the run had asked for it. */
  stated(type: ResourceType, object: KubeObject): void {
    this.echoes.withdraw(this.key, STATES.deleted(object.metadata));
    this.read(type, object);
  }

  /** Whether reading an object of this kind could start a watch. */
  isCurious(type: ResourceType, namespace: string | undefined): boolean {
    return this.estate.dependents?.lacks(this.owning, type, namespace) ?? false;
  }

  private expectEcho({ type, verb, before }: Attempt, answer: KubeObject): void {
    const { uid = textAt(answer, 'details.uid'), resourceVersion } = answer.metadata;
    // A write that changed nothing answers with someone else's version.
    if (resourceVersion && resourceVersion !== before?.metadata.resourceVersion) {
      this.echoes.expect(this.key, STATES.version(answer.metadata));
    }
    if (verb === 'delete') this.echoes.expect(this.key, STATES.deleted(uid ? { uid } : (before?.metadata ?? {})));
    else this.stated(type, answer);
  }
}
