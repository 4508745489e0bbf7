import type { Follower, Write } from '../../../modules/kubernetes/client/change-set.ts';
import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { ApiError } from '../../../modules/kubernetes/client/errors.ts';
import { predictWrite } from '../../../modules/kubernetes/client/predict.ts';
import type { ReleaseWrite, Revision } from '../../../modules/kubernetes/client/release.ts';
import { type KubeObject, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import { readiness } from '../../../modules/kubernetes/objects/readiness.ts';
import type { ModuleCall, ModuleContext, Origin } from '../../../modules/sdk/module.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { describePlace } from '../../../modules/values/place.ts';
import type { Dict } from '../../../modules/values/value.ts';
import { isSet } from '../../execute/outcome.ts';
import type { ActionCall, Mode, Overseer } from '../../execute/overseer.ts';
import type { Clusters } from '../clusters.ts';
import { actsOnClusters, claimsNoChange, isCommand } from '../overseers.ts';
import { describe, referTo, referToRelease } from '../reference.ts';
import { isInstalled, setupOf } from '../releases.ts';
import { investigate, snapshotOf } from './doubts.ts';
import type { Intent, Line, Result } from './format.ts';
import type { Log } from './log.ts';

/** A result waits this long for the next write's entry, so that the two share a request. */
const LINGER_MS = 200;
/** Deleting one of these does not take back what it has done. */
const RUN_ONCE = ['Job', 'Pod'];

/** Notes each write before it is sent, and what came of it. With a log, the notes outlive a killed run. */
export class Journal implements Follower, Overseer {
  readonly lines: Line[] = [];
  private readonly noted = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly clusters: Clusters,
    /** For looking into a write whose answer was lost. */
    private readonly context: ModuleContext,
    private readonly log?: Log,
    private readonly siteOf: (origin: Origin | undefined) => string = () => '',
  ) {}

  async write(write: Write, next: (write: Write) => Promise<KubeObject>): Promise<KubeObject> {
    const { api, verb, target, before, subresource } = write;
    const { cluster, type } = api;
    if (cluster.context.checkMode) return next(write);
    const reference = referTo(this.nameOf(cluster), api, target);
    // A post to a subresource, or of a kind such as ImageStreamImport, is acted on and not stored.
    const isStored = reference.kind === 'Project' || (type.verbs.includes('get') && (before || !subresource));
    if (verb === 'evict' || !isStored) {
      const what = `${verb === 'evict' ? 'the eviction of' : 'the request'} ${describe(reference)}`;
      const answer = await next(write).catch(async (error: unknown) => {
        // It may have been carried out, though its answer was lost.
        if (!isRefusal(error)) await this.last(what, cluster.context.origin);
        throw error;
      });
      await this.last(what, cluster.context.origin);
      return answer;
    }
    if (!before && RUN_ONCE.includes(type.kind))
      await this.last(`the work of ${describe(reference)}`, cluster.context.origin);
    const snapshot = (object: KubeObject | undefined): KubeObject | undefined =>
      object && snapshotOf(object, type, subresource);
    const intent = await this.intend(cluster, {
      ...reference,
      verb: verb === 'delete' ? verb : before ? 'update' : 'create',
      uid: before?.metadata.uid,
      subresource: subresource === 'status' ? subresource : undefined,
      before: snapshot(before),
      wanted: verb === 'delete' ? undefined : snapshot(await predictWrite(write).catch(() => undefined)),
      manager: write.patchType === 'apply' ? String(write.query?.fieldManager) : undefined,
      wasReady: before && isReady(before),
      wasFinished: before && RUN_ONCE.includes(type.kind) ? isFinished(before) : undefined,
    });
    try {
      const answer = await next(write);
      const uid = before?.metadata.uid ?? textAt(answer, 'metadata.uid');
      this.conclude({ result: intent.intent, uid, after: verb === 'delete' ? undefined : snapshot(answer) });
      return answer;
    } catch (error) {
      if (isRefusal(error)) this.conclude({ result: intent.intent });
      else await this.lookInto(intent, error instanceof ApiError);
      throw error;
    }
  }

  async writeRelease(write: ReleaseWrite, next: () => Promise<Revision | undefined>): Promise<Revision | undefined> {
    const { release, verb, before, keepsHistory } = write;
    const { cluster } = release;
    if (cluster.context.checkMode) return next();
    if (write.createsNamespace)
      await this.last(`the namespace ${release.namespace}, which helm created`, cluster.context.origin);
    const intent = await this.intend(cluster, {
      ...referToRelease(this.nameOf(cluster), release),
      verb: verb === 'uninstall' ? 'delete' : isInstalled(before) ? 'update' : 'create',
      uid: before?.firstDeployed,
      helm: setupOf(release),
      revision: before && { number: before.number, installed: isInstalled(before), kept: keepsHistory },
    });
    try {
      const after = await next();
      const uid = (verb === 'uninstall' ? before : after)?.firstDeployed;
      this.conclude({ result: intent.intent, uid, revision: isInstalled(after) ? after.number : undefined });
      return after;
    } catch (error) {
      await this.lookInto(intent, true);
      throw error;
    }
  }

  async irreversible(description: string, { checkMode, origin }: ModuleCall): Promise<void> {
    if (!checkMode) await this.last(description, origin);
  }

  async call(call: ActionCall, run: (args: Dict, mode: Mode) => Promise<Dict>): Promise<Dict> {
    const { task, action, args, mode, origin, isApart } = call;
    const isFollowed = !isApart && (actsOnClusters(action) || action.name === 'k8s_exec');
    const isHarmless = action.family === 'action' || action.name === 'tempfile' || claimsNoChange(task);
    if (mode !== 'real' || isFollowed || isHarmless) return run(args, mode);
    const posts = action.name === 'uri' && !/^(?:GET|HEAD)$/i.test(String(args.get('method') ?? 'GET'));
    const surely = posts || (isCommand(action) && !args.has('creates') && !args.has('removes'));
    if (surely) await this.last(action.name, origin);
    const result = await run(args, mode);
    if (isSet(result, 'changed')) await this.last(action.name, origin);
    return result;
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await this.log?.close();
  }

  private nameOf(cluster: Cluster): string {
    const server = this.clusters.nameOf(cluster);
    const address = this.clusters.addresses[server];
    if (address && !this.noted.has(server)) this.add({ server, address });
    this.noted.add(server);
    return server;
  }

  private async intend(cluster: Cluster, fields: Omit<Intent, 'intent' | 'time' | 'site' | 'task'>): Promise<Intent> {
    const { origin } = cluster.context;
    const intent = {
      ...fields,
      intent: this.lines.length,
      time: Date.now(),
      site: this.siteOf(origin),
      task: origin?.name ?? '',
    };
    this.add(intent);
    try {
      await this.log?.flush();
    } catch (error) {
      this.add({ result: intent.intent });
      // A plain error, so that the module does not take the record's status for the object's.
      throw new Error(`${describe(intent)} was not written, since it could not be recorded first. ${messageOf(error)}`);
    }
    return intent;
  }

  private conclude(result: Result): void {
    this.add(result);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      // The next write tries again, and reports the fault.
      this.log?.flush().catch(() => {});
    }, LINGER_MS).unref();
  }

  /** If the cluster cannot say, or a write that was never answered may still land, it is asked again when the run ends. */
  private async lookInto(intent: Intent, isAnswered: boolean): Promise<void> {
    const result = await investigate(intent, this.clusters, this.context).catch(() => undefined);
    if (result && (result.uid || isAnswered)) this.conclude(result);
  }

  /** A run that has changed no object needs no journal, so until then this is only kept here. */
  private async last(what: string, origin: Origin | undefined): Promise<void> {
    const lasting = origin
      ? `${what}: '${origin.name}'${origin.place ? ` at ${describePlace(origin.place)}` : ''}`
      : what;
    if (this.noted.has(lasting)) return;
    this.noted.add(lasting);
    this.add({ lasting });
    if (this.log?.isOpen) await this.log.flush();
  }

  private add(line: Line): void {
    this.lines.push(line);
    this.log?.add(line);
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.status < 500 && error.status !== 408 && !error.repeated;
}

function isFinished(object: KubeObject): boolean {
  const ends = objectsAt(object, 'status.conditions').filter(({ type }) => type === 'Complete' || type === 'Failed');
  return (
    ends.some(({ status }) => status === 'True') || /^(?:Succeeded|Failed)$/.test(textAt(object, 'status.phase') ?? '')
  );
}

function isReady(object: KubeObject): boolean {
  try {
    return readiness(object) === undefined;
  } catch {
    // It has failed for good.
    return false;
  }
}
