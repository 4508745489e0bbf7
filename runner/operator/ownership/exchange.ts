import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { Api, Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { ApiError, ignoreStatus } from '../../../modules/kubernetes/client/errors.ts';
import { isKubeObject, type KubeObject, objectsAt } from '../../../modules/kubernetes/model/object.ts';
import { describeError } from '../../../modules/values/errors.ts';
import { isJsonObject, type Json, toJson } from '../../../modules/values/json.ts';
import { stringifyJson } from '../../../modules/values/json-dump.ts';
import { parseJson } from '../../../modules/values/json-parse.ts';
import { loadYaml } from '../../../modules/values/yaml/load.ts';
import { readRequest } from '../serve/http.ts';
import type { Attempt, Claim } from './claim.ts';
import { type Marks, withMarks } from './marks.ts';
import { protobufWithMarks } from './protobuf.ts';
import { type Changes, passOn, relay } from './relay.ts';

/** The run that a request comes from. */
export interface Caller {
  readonly claim: Claim;
  /** Told of each Secret that passes, so that its data can be masked. */
  sawSecret(secret: Json): void;
}

interface Addressed {
  readonly api: Api;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly subresource: string | undefined;
  readonly query: URLSearchParams;
}

const RESOURCE_PATH =
  /^\/(?:api\/(v1)|apis\/([^/]+\/[^/]+))(?:\/namespaces\/([^/]+)(?!\/(?:status|finalize)$))?\/([^/]+)(?:\/([^/]+)(?:\/(.+))?)?\/?$/;
/** Above the API server's own limit, since YAML is longer than what it stands for. */
const MAX_BODY_BYTES = 16 * 1024 * 1024;
const UNCOMPRESSED = { 'accept-encoding': 'identity' };

/** Serves one request of a run's program. Only a write's body is ever changed. */
export async function exchange(
  cluster: Cluster,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const addressed = await addressOf(cluster, request.url ?? '');
  const forward = async (changes: Changes): Promise<Json> => {
    const { answer } = await relay(cluster, request, signal, changes);
    const body = await buffer(answer);
    const isJson = answer.headers['content-type']?.startsWith('application/json') && body.length > 0;
    const object = isJson && Number(answer.statusCode) < 300 ? parseJson(body.toString()) : null;
    if (addressed?.api.type.kind === 'Secret') {
      for (const secret of [object, ...objectsAt(object, 'items')]) caller.sawSecret(secret);
    }
    // The program's next step may end the run, so the claim hears of the answer first.
    setImmediate(() => passOn(answer, response, body));
    return object;
  };
  const plain = addressed && !/^(proxy|exec|attach|portforward)\b/.test(addressed.subresource ?? '');
  if (plain && !['GET', 'HEAD', 'OPTIONS'].includes(request.method ?? ''))
    return write(addressed, caller, request, forward);
  if (plain) {
    const { api, name, namespace, subresource, query } = addressed;
    const object = name && !subresource && caller.claim.isCurious(api.type, namespace) && (await peek(addressed));
    if (object) caller.claim.read(api.type, object);
    if (api.type.kind === 'Secret' && !query.has('watch')) return void (await forward({ headers: UNCOMPRESSED }));
  }
  passOn((await relay(cluster, request, signal)).answer, response);
}

async function write(
  addressed: Addressed,
  { claim }: Caller,
  request: IncomingMessage,
  forward: (changes: Changes) => Promise<Json>,
): Promise<void> {
  const { api, namespace, name, subresource, query } = addressed;
  const {
    method,
    headers: { 'content-type': format = 'application/json' },
  } = request;
  const body = await readRequest(request, MAX_BODY_BYTES);
  const whole = method === 'POST' || method === 'PUT' || format.includes('apply-patch');
  const removes = method === 'DELETE' || subresource === 'eviction';
  const before = whole && name && !subresource ? await peek(addressed) : undefined;
  // What cannot be read may exist, and an object that exists is never adopted.
  const verb: Attempt['verb'] = removes ? 'delete' : whole && before !== false ? 'state' : 'patch';
  const attempt = {
    type: api.type,
    namespace,
    verb,
    subresource,
    before: before || undefined,
    dryRun: query.has('dryRun'),
  };
  await claim.write(attempt, async (marks) => {
    const answer = await forward({
      body: marks ? marked(body, format, marks, Boolean(before)) : body,
      headers: { ...UNCOMPRESSED, accept: 'application/json' },
    });
    return isKubeObject(answer) ? answer : undefined;
  });
}

/** JSON is YAML too, so the content type stays. */
function marked(body: Buffer, format: string, marks: Marks, exists: boolean): Buffer {
  if (!/json|yaml|protobuf/.test(format)) throw new ApiError('The proxy cannot add an owner', 415, { message: format });
  try {
    if (format.includes('protobuf')) return protobufWithMarks(body, marks);
    const text = body.toString();
    const object = format.includes('json')
      ? parseJson(text)
      : toJson(loadYaml({ name: 'body', text }, { manifest: true }));
    return isJsonObject(object) ? Buffer.from(stringifyJson(withMarks(object, marks, exists))) : body;
  } catch (error) {
    throw new ApiError('The proxy cannot add an owner', 400, { message: describeError(error) });
  }
}

/** The object, nothing if there is none, or `false` if the operator may not read it. */
async function peek({ api, name, namespace }: Addressed): Promise<KubeObject | undefined | false> {
  const reading = api.cluster.request({ path: api.path({ name, namespace }) }).catch(ignoreStatus(404));
  const object = await reading.catch((error: unknown) => ignoreStatus(403, 405)(error) ?? false);
  return object === undefined || isKubeObject(object) ? object : false;
}

async function addressOf(cluster: Cluster, url: string): Promise<Addressed | undefined> {
  const { pathname, searchParams: query } = new URL(`http://proxy${url}`);
  const parts = RESOURCE_PATH.exec(pathname)?.map((part) => part && decodeURIComponent(part));
  const [, core, apiVersion = core, namespace, plural, name, subresource] = parts ?? [];
  const api = plural ? await cluster.findApi(plural, apiVersion) : undefined;
  if (!api || api.type.apiVersion !== apiVersion) return undefined;
  return { api, namespace: api.type.namespaced ? namespace : undefined, name, subresource, query };
}
