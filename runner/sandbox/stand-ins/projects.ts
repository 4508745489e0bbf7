import type { Api, Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { ApiError, ignoreStatus } from '../../../modules/kubernetes/client/errors.ts';
import { type KubeObject, objectsAt, textAt, textsAt } from '../../../modules/kubernetes/model/object.ts';
import { isReservedProjectName, requestedProject } from '../../../modules/kubernetes/model/project.ts';
import { groupOf } from '../../../modules/kubernetes/model/resource-type.ts';
import type { JsonObject } from '../../../modules/values/json.ts';
import type { Admission, Hook } from './admission.ts';
import { AS_STAND_IN, control, ownedBy } from './control.ts';
import { PROJECT } from './kinds.ts';

/** Keeps a deleted Project until its Namespace has gone. */
const FINALIZER = 'sandbox.invalid/namespace';
const RBAC = 'rbac.authorization.k8s.io';

/** On OpenShift a Project is a view of a Namespace. Here they are two objects that come and go together. */
export class Projects {
  readonly hooks: readonly Hook[] = [
    { operation: 'CREATE', resource: 'projectrequests', admit: (asked: Admission) => this.request(asked) } as const,
    { operation: 'CREATE', resource: 'projects', admit: (asked: Admission) => this.create(asked) } as const,
    { operation: 'DELETE', resource: 'projects', admit: (asked: Admission) => this.delete(asked) } as const,
  ].map((hook) => ({ ...hook, group: groupOf(PROJECT) }));
  /** Namespaces that were made for a Project, which is about to be stored. */
  private readonly spokenFor = new Set<string | undefined>();

  constructor(
    private readonly cluster: Cluster,
    private readonly namespaces: Api,
  ) {}

  /** With `everyNamespace`, a Namespace that is made directly gets a Project too. */
  async follow(everyNamespace: boolean): Promise<void> {
    const { cluster, namespaces, spokenFor } = this;
    await control(cluster, 'ProjectRequest', PROJECT, async (request, api, deleted) => deleted || api.delete(request));
    await control(cluster, 'Project', PROJECT, async (project, api, deleted) => {
      if (deleted || !project.metadata.deletionTimestamp) return;
      if (!(await namespaces.get(project.metadata))?.metadata.deletionTimestamp) await release(api, project);
    });
    await control(cluster, 'Namespace', 'v1', async (namespace, _api, deleted) => {
      if (!deleted && (spokenFor.has(namespace.metadata.name) || !everyNamespace)) return;
      const api = await cluster.findApi('Project', PROJECT);
      const project = await api?.get(namespace.metadata);
      if (deleted) spokenFor.delete(namespace.metadata.name);
      if (deleted && api && project) await release(api, project);
      else if (!deleted && !namespace.metadata.deletionTimestamp && !project) await this.mirror(namespace);
    });
  }

  private async request({ object, user, dryRun }: Admission): Promise<undefined> {
    const { name = '' } = object.metadata;
    if (isReservedProjectName(name))
      throw refusal(403, 'Forbidden', `cannot request a project with the name "${name}"`);
    const taken = await this.namespaces.get({ name });
    if (taken && !dryRun) await this.mirror(taken);
    if (taken) throw refusal(409, 'AlreadyExists', `project.project.openshift.io "${name}" already exists`);
    if (dryRun) return;
    await (await this.cluster.api('Project', PROJECT)).create(requestedProject(object, user));
    await (await this.cluster.api('RoleBinding', `${RBAC}/v1`)).create({
      apiVersion: `${RBAC}/v1`,
      kind: 'RoleBinding',
      metadata: { name: 'admin', namespace: name },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'admin' },
      subjects: [{ apiGroup: RBAC, kind: 'User', name: user }],
    });
  }

  private async create({ object, dryRun }: Admission): Promise<JsonObject[]> {
    const { name, labels, annotations } = object.metadata;
    const status = { op: 'add', path: '/status', value: object.status ?? { phase: 'Active' } };
    if (dryRun || !name) return [status];
    let namespace = await this.namespaces.get({ name });
    if (!namespace) this.spokenFor.add(name);
    const metadata = { name, labels, annotations };
    namespace ??= await this.namespaces.create({ apiVersion: 'v1', kind: 'Namespace', metadata });
    const finalizers = [...new Set([...textsAt(object, 'metadata.finalizers'), FINALIZER])];
    return [
      status,
      { op: 'add', path: '/metadata/ownerReferences', value: ownedBy(namespace) },
      { op: 'add', path: '/metadata/finalizers', value: finalizers },
    ];
  }

  private async delete({ object, dryRun }: Admission): Promise<undefined> {
    const namespace = await this.namespaces.get(object.metadata);
    const uid = textAt(objectsAt(object, 'metadata.ownerReferences')[0], 'uid');
    if (!namespace || dryRun) return;
    await this.namespaces.delete(namespace, { preconditions: { uid } }).catch(ignoreStatus(404, 409));
  }

  private async mirror({ metadata: { name, labels, annotations } }: KubeObject): Promise<void> {
    const project = { apiVersion: PROJECT, kind: 'Project', metadata: { name, labels, annotations } };
    await (await this.cluster.findApi('Project', PROJECT))?.create(project, AS_STAND_IN).catch(ignoreStatus(409));
  }
}

async function release(api: Api, project: KubeObject): Promise<void> {
  const finalizers = textsAt(project, 'metadata.finalizers').filter((name) => name !== FINALIZER);
  await api.patch(project, { type: 'merge', body: { metadata: { finalizers } } }, AS_STAND_IN);
}

function refusal(code: number, reason: string, message: string): ApiError {
  return new ApiError('Refused', code, { reason, message });
}
