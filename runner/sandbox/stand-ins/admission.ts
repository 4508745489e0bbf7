import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { ApiError } from '../../../modules/kubernetes/client/errors.ts';
import { isKubeObject, type KubeObject, objectAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { isJsonObject, type JsonObject } from '../../../modules/values/json.ts';
import { type ControlPlane, LOOPBACK, listenOnLoopback } from '../control-plane.ts';
import { until } from '../until.ts';

/** A write that the API server holds until the sandbox has answered. */
export interface Admission {
  readonly object: KubeObject;
  readonly user: string;
  readonly dryRun: boolean;
}

export interface Hook {
  readonly operation: 'CREATE' | 'DELETE';
  readonly group: string;
  readonly resource: string;
  /** Gives a JSON patch for the object, or throws to refuse it. */
  admit(admission: Admission): Promise<JsonObject[] | undefined>;
}

const NAME = 'playshift-sandbox';
const REGISTRATION = 'admissionregistration.k8s.io/v1';

/** Runs hooks as one webhook, so that what a write brings about is there when the write is answered. */
export async function serveAdmission(plane: ControlPlane, hooks: readonly Hook[]): Promise<void> {
  const { cluster, tls } = plane;
  const { signal } = cluster.context;
  let heard = false;
  const server = createServer(tls, async (request, response) => {
    heard = true;
    const review = await json(request).catch(() => undefined);
    const asked = isJsonObject(review) ? objectAt(review, 'request') : {};
    const answer = { uid: asked.uid, ...(await decide(hooks, asked).catch(refusal)) };
    response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response: answer }));
  });
  // A connection that this side closed just as the API server reused it would fail a write.
  server.keepAliveTimeout = 0;
  const port = await listenOnLoopback(server.unref());
  signal.addEventListener('abort', () => server.close().closeAllConnections());

  const webhook = {
    name: 'stand-ins.sandbox.invalid',
    clientConfig: { url: `https://${LOOPBACK}:${port}`, caBundle: tls.cert.toString('base64') },
    rules: hooks.map(({ operation, group, resource }) => ({
      operations: [operation],
      apiGroups: [group],
      apiVersions: ['*'],
      resources: [resource],
    })),
    admissionReviewVersions: ['v1'],
    sideEffects: 'NoneOnDryRun',
    timeoutSeconds: 30,
  };
  const kind = 'MutatingWebhookConfiguration';
  const configurations = await cluster.api(kind, REGISTRATION);
  await configurations.create({ apiVersion: REGISTRATION, kind, metadata: { name: NAME }, webhooks: [webhook] });
  // A hook hears of every new CRD, and before the server finds this one invalid.
  const probe = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', metadata: { name: NAME } };
  const api = await cluster.api(probe.kind, probe.apiVersion);
  await until("the sandbox's webhook", signal, async () => {
    await api.create(probe, { query: { dryRun: 'All' } }).catch(() => undefined);
    return heard;
  });
}

async function decide(hooks: readonly Hook[], request: JsonObject): Promise<JsonObject> {
  const resource = textAt(request, 'resource.resource');
  const hook = hooks.find((one) => one.operation === request.operation && one.resource === resource);
  const object = request.object ?? request.oldObject;
  if (!hook || !isKubeObject(object)) return { allowed: true };
  const user = textAt(request, 'userInfo.username') ?? '';
  const patch = await hook.admit({ object, user, dryRun: request.dryRun === true });
  if (!patch) return { allowed: true };
  return { allowed: true, patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64') };
}

function refusal(error: unknown): JsonObject {
  const status = error instanceof ApiError ? { ...error.body, code: error.status } : { message: messageOf(error) };
  return { allowed: false, status };
}
