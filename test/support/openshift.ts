/**
 * The one stand-in for what openshift-apiserver answers with code of its own, written from that project's behaviour.
 * It stands before the sandbox: Projects are views of its Namespaces, tags of its ImageStreams, and the rest passes.
 */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { request as forward } from 'node:https';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { cluster, rawApi } from './cluster.ts';
import { scratch } from './playshift.ts';

export const PROJECT = 'project.openshift.io/v1';
export const IMAGE = 'image.openshift.io/v1';
/** An aggregated API that playshift knows nothing of. It stores a dry run. */
export const GADGET = 'gadgets.example.test/v1';

const KUBERNETES = { '3.11': 'v1.11.0+d4cacc0', '4.4': 'v1.17.1', '4.15': 'v1.28.9', '4.20': 'v1.33.5' };
const STORED = 'create delete get list patch update watch';
const GROUPS = {
  [PROJECT]: { projectrequests: ['ProjectRequest', 'create list'], projects: ['Project', STORED] },
  [IMAGE]: {
    imagestreamimports: ['ImageStreamImport', 'create'],
    imagestreams: ['ImageStream', STORED],
    imagestreamtags: ['ImageStreamTag', 'create delete get list patch update'],
  },
  [GADGET]: { gadgets: ['Gadget', STORED] },
};

const status = (code, reason, message, name) => ({
  status: code,
  body: {
    kind: 'Status',
    apiVersion: 'v1',
    status: code < 300 ? 'Success' : 'Failure',
    code,
    reason,
    message,
    details: name && { name },
  },
});
const missing = (name) => status(404, 'NotFound', `"${name}" not found`, name);
const exists = (name) => status(409, 'AlreadyExists', `"${name}" already exists`, name);
const forbidden = (why) => status(403, 'Forbidden', `forbidden: ${why}`);
const ok = (body) => ({ status: 200, body });

/**
 * Starts it for one test. `user` is an ordinary user; without one, the caller is an administrator. `registry` gives
 * the digest of each image that can be imported. `lacks` names API versions that are not served.
 * `writes` gets each write that arrives, as `METHOD plural`, with ` (dry run)` if it says so.
 */
export async function startOpenShift(options = {}) {
  const state = { release: '4.20', registry: {}, lacks: [], writes: [], gadgets: new Map(), ...options };
  const server = createServer(async (request, response) => {
    const payload = await text(request);
    const answer = await respond(state, request, payload ? JSON.parse(payload) : undefined);
    if (answer) return response.writeHead(answer.status).end(JSON.stringify(answer.body));
    const { server: upstream, token, ca } = cluster();
    const { host: _host, ...headers } = { ...request.headers, authorization: `Bearer ${token}` };
    const passed = forward(upstream + request.url, { method: request.method, headers, ca }, (reply) => {
      pipeline(reply, response.writeHead(reply.statusCode, reply.headers), () => {});
    });
    return passed.on('error', () => response.destroy()).end(payload);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const config = JSON.stringify({
    'current-context': 'openshift',
    contexts: [{ name: 'openshift', context: { cluster: 'openshift' } }],
    clusters: [{ name: 'openshift', cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
  });
  return Object.assign(state, { kubeconfig: join(scratch({ config }), 'config') });
}

/** Gives nothing for a request that the sandbox is to answer. */
async function respond(state, { method, url }, body) {
  const { pathname, searchParams } = new URL(url, 'http://stand-in');
  const path = decodeURIComponent(pathname);
  const [, apiVersion, namespace, plural, name] =
    /^\/api(?:s\/([^/]+\/[^/]+)|\/v1)(?:\/namespaces\/([^/]+)(?=\/))?(?:\/([^/]+))?(?:\/([^/]+))?/.exec(path) ?? [];
  const dry = searchParams.has('dryRun') || Boolean(body?.dryRun);
  if (method !== 'GET') state.writes.push(`${method} ${plural}${dry ? ' (dry run)' : ''}`);
  if (dry && state.release === '3.11') return status(400, 'BadRequest', 'dryRun is not supported yet');
  if (state.lacks.includes(apiVersion))
    return status(404, 'NotFound', 'the server could not find the requested resource');
  if (state.user && /^(?:namespaces|apiservices|clusterversions)$/.test(plural)) return forbidden(plural);
  const call = { ...state, method, namespace, name, body, dry, query: searchParams };
  if (GROUPS[apiVersion] && !plural) return discovery(apiVersion);
  return GROUPS[apiVersion] ? HANDLERS[plural]?.(call) : facts(state, path);
}

function facts({ release, history = [{ state: 'Completed', version: `${release}.2` }] }, path) {
  // Aggregated discovery would give the sandbox's kinds for these groups.
  if (path === '/apis') return rawApi('GET', path);
  if (path === '/version') return ok({ gitVersion: KUBERNETES[release] });
  if (path === '/version/openshift' && release === '3.11') return ok({ gitVersion: 'v3.11.43+abc-1' });
  if (path.endsWith('/clusterversions/version') && release !== '3.11') {
    return ok({ status: { desired: { version: history[0].version }, history } });
  }
  return path.endsWith('/apiservices/v1.gadgets.example.test')
    ? ok({ spec: { service: { name: 'gadgets' } } })
    : undefined;
}

function discovery(apiVersion) {
  const resources = Object.entries(GROUPS[apiVersion]).map(([name, [kind, verbs]]) => ({
    name,
    kind,
    verbs: verbs.split(' '),
    namespaced: apiVersion === IMAGE,
    storageVersionHash: verbs === STORED && kind !== 'Project' ? 'hash' : undefined,
  }));
  return ok({ resources });
}

const HANDLERS = {
  /** It ignores dryRun and all metadata but the name, and applies the project template. */
  async projectrequests({ name, body, user = 'kube:admin' }) {
    if (name) return status(405, 'MethodNotAllowed', 'the server does not allow this method');
    if (/^(?:openshift|kube)-/.test(body.metadata.name)) return forbidden('cannot request a project of that name');
    const annotations = {
      'openshift.io/display-name': body.displayName ?? '',
      'openshift.io/description': body.description ?? '',
      'openshift.io/requester': user,
    };
    return asProject(
      await rawApi('POST', '/api/v1/namespaces', { metadata: { name: body.metadata.name, annotations } }),
    );
  },

  /** A list ignores field selectors and has no version. A delete is answered at once. Before 4.5, dryRun is ignored. */
  async projects({ method, name, body, dry, release, user, query }) {
    const visible = ({ metadata }) => !user || metadata?.annotations?.['openshift.io/requester'] === user;
    const trial = dry && release !== '4.4' ? '?dryRun=All' : '';
    if (method === 'POST') {
      return user
        ? forbidden('projects')
        : asProject(await rawApi('POST', `/api/v1/namespaces${trial}`, { metadata: body.metadata }));
    }
    if (!name) {
      const selector = encodeURIComponent(query.get('labelSelector') ?? '');
      return ok({
        metadata: {},
        items: (await rawApi('GET', `/api/v1/namespaces?labelSelector=${selector}`)).body.items.filter(visible),
      });
    }
    const live = await rawApi('GET', `/api/v1/namespaces/${name}`);
    if (!visible(live.body)) return forbidden(`projects "${name}"`);
    if (method === 'GET' || live.status !== 200) return asProject(live);
    if (method === 'DELETE') return rawApi('DELETE', `/api/v1/namespaces/${name}${trial}`).then(() => status(200));
    const labels = Object.entries(body.metadata.labels ?? {});
    if (labels.some(([key, value]) => live.body.metadata.labels[key] !== value)) {
      return status(422, 'Invalid', 'metadata.labels: field is immutable, try updating the namespace');
    }
    return asProject(await rawApi('PATCH', `/api/v1/namespaces/${name}${trial}`, { metadata: body.metadata }));
  },

  /** It ignores dryRun, and stores the tag even if the image cannot be fetched. */
  async imagestreamimports({ namespace, body, registry, imports }) {
    imports?.push(body);
    const [{ from, to }] = body.spec.images;
    const image = registry[from.name];
    const event = image ? { items: [{ image }] } : { conditions: [{ type: 'ImportSuccess', status: 'False' }] };
    const stream = await putTag(namespace, `${body.metadata.name}:${to.name}`, { from }, event);
    const outcome = image ? { status: 'Success' } : { status: 'Failure', message: 'manifest unknown' };
    return ok({ ...body, status: { import: stream, images: [{ status: outcome }] } });
  },

  /** A tag can be read only once it has an image. A list tests its selector on streams. Before 4.16, dryRun is ignored. */
  async imagestreamtags({ method, namespace, name = '', body, dry, release, query }) {
    const id = name || body?.metadata.name;
    const selector = encodeURIComponent(query.get('fieldSelector') ?? '');
    const { items } = (await rawApi('GET', `${streamsIn(namespace)}?fieldSelector=${selector}`)).body;
    const tags = items.flatMap((stream) => stream.spec.tags.map((tag) => asTag(stream, tag)));
    if (!id) return ok({ metadata: {}, items: tags.filter(({ image }) => image) });
    const live = tags.find(({ metadata }) => metadata.name === id);
    if (method === 'GET') return live?.image ? ok(live) : missing(id);
    if (method === 'POST' ? live : !live) return live ? exists(id) : missing(id);
    const tag = method === 'DELETE' ? undefined : { ...live?.tag, from: { ...live?.tag.from, ...body.tag.from } };
    if (!dry || release !== '4.20') await putTag(namespace, id, tag);
    return tag ? ok({ ...(live ?? body), tag }) : status(200);
  },

  gadgets({ method, name, body, gadgets }) {
    if (method === 'POST') return ok(gadgets.set(body.metadata.name, body).get(body.metadata.name));
    if (!gadgets.has(name)) return missing(name);
    if (method === 'DELETE') return gadgets.delete(name) && status(200);
    return ok(gadgets.set(name, { ...gadgets.get(name), ...body }).get(name));
  },
};

const streamsIn = (namespace) => `/apis/${IMAGE}/namespaces/${namespace}/imagestreams`;

function asProject(answer) {
  return answer.status < 300 ? { ...answer, body: { ...answer.body, apiVersion: PROJECT, kind: 'Project' } } : answer;
}

function asTag({ metadata: { name, namespace, uid, resourceVersion }, status: streamStatus }, tag) {
  const image = streamStatus?.tags?.find((event) => event.tag === tag.name)?.items?.[0].image;
  const metadata = { name: `${name}:${tag.name}`, namespace, uid, resourceVersion };
  return { apiVersion: IMAGE, kind: 'ImageStreamTag', metadata, tag, image: image && { metadata: { name: image } } };
}

/** Sets `stream:tag`, or removes it, in a stream that is made if need be. `event` is its entry in the status. */
export async function putTag(namespace, id, tag, event) {
  const [name, tagName] = id.split(':');
  const path = `${streamsIn(namespace)}/${name}`;
  await rawApi('POST', streamsIn(namespace), {
    apiVersion: IMAGE,
    kind: 'ImageStream',
    metadata: { name },
    spec: { tags: [] },
  });
  const { spec, status: { tags: events = [] } = {} } = (await rawApi('GET', path)).body;
  const tags = [...spec.tags.filter((other) => other.name !== tagName), ...(tag ? [{ ...tag, name: tagName }] : [])];
  const patched = await rawApi('PATCH', path, { spec: { tags } });
  if (!event) return patched.body;
  const others = events.filter((other) => other.tag !== tagName);
  return (await rawApi('PATCH', `${path}/status`, { status: { tags: [...others, { tag: tagName, ...event }] } })).body;
}
