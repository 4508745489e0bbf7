import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { Session } from '../../modules/sdk/session.ts';
import { listen } from '../kubernetes/front.ts';
import { unavailable } from '../support/ansible.ts';
import { callModule } from '../support/call.ts';
import { scratch } from '../support/playshift.ts';

export const VERSIONS = [3, 4];

/** The path of that version of helm. Without it the test is skipped, which in CI is a failure. */
export function helmBinary(version, { skip }) {
  const variable = `PLAYSHIFT_TEST_HELM_${version}`;
  return process.env[variable] ?? unavailable(skip, `${variable} is not set: source scripts/reference-tools.sh`);
}

/** The files of a small chart, under `name`. */
export function chart(name = 'lamp', more = {}, version = '0.1.0') {
  const files = {
    'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: ${version}\nappVersion: "1"\n`,
    'values.yaml': 'colour: white\n',
    'templates/settings.yaml': configMap(`{{ .Release.Name }}-${name}`, 'colour: {{ .Values.colour | quote }}'),
    ...more,
  };
  return under(name, files);
}

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

export const configMap = (name, ...data) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "${name}"\ndata:\n${data.map((line) => `  ${line}\n`).join('')}`;

/** A folder with `files`, a home for helm, and first on `PATH` a helm that logs its command lines. */
export function workshop(version, context, files = {}) {
  const binary = helmBinary(version, context);
  const folder = scratch({
    ...files,
    'bin/helm': `#!/bin/sh\necho "$*" >>"$0.log"\nexec '${binary}' "$@"\n`,
    'bin/helm.log': '',
  });
  mkdirSync(join(folder, 'tmp'));
  const env = {
    ...process.env,
    PATH: `${folder}/bin:${process.env.PATH}`,
    TMPDIR: join(folder, 'tmp'),
    HELM_CACHE_HOME: join(folder, 'home/cache'),
    HELM_CONFIG_HOME: join(folder, 'home/config'),
    HELM_DATA_HOME: join(folder, 'home/data'),
  };
  const session = new Session();
  onTestFinished(() => session.close());
  let read = 0;
  return {
    folder,
    env,
    session,
    helm: async (...args) => (await execa(binary, args, { cwd: folder, env })).stdout,
    /** The command lines since the last call. */
    commands() {
      const lines = readFileSync(join(folder, 'bin/helm.log'), 'utf8').split('\n').slice(0, -1);
      const fresh = lines.slice(read);
      read = lines.length;
      return fresh;
    },
    leftovers: () => readdirSync(env.TMPDIR),
    async call(name, args, call = {}) {
      const { default: module } = await import(`../../modules/helm/${name}.ts`);
      return callModule(module, args, { cwd: folder, session, ...call, env: { ...env, ...call.env } });
    },
  };
}

/**
 * Serves a folder of packed charts on loopback, as a chart repository and as an OCI registry.
 * While `login` is set, as `user:password`, it is asked for.
 */
export async function startShelf(folder, identity) {
  const shelf = { login: undefined };
  const answer = (request, response) => {
    const path = new URL(request.url, 'http://shelf').pathname;
    if (shelf.login && request.headers.authorization !== `Basic ${Buffer.from(shelf.login).toString('base64')}`) {
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="shelf"' }).end();
    }
    const file = join(folder, path.includes('.git/') ? path : basename(path));
    const { body, type = 'application/octet-stream' } = path.startsWith('/v2/')
      ? registryAnswer(folder, path)
      : { body: path !== '/' && existsSync(file) ? readFileSync(file) : undefined };
    if (body === undefined) return response.writeHead(404).end();
    const headers = { 'Content-Type': type, 'Content-Length': Buffer.byteLength(body) };
    response.writeHead(200, { ...headers, 'Docker-Content-Digest': digest(body) }).end(body);
  };
  const { port, close } = await listen(identity ? createTlsServer(identity, answer) : createServer(answer));
  onTestFinished(close);
  const host = `127.0.0.1:${port}`;
  return Object.assign(shelf, { host, url: `${identity ? 'https' : 'http'}://${host}` });
}

const digest = (body) => `sha256:${createHash('sha256').update(body).digest('hex')}`;
const MANIFEST = 'application/vnd.oci.image.manifest.v1+json';

/** The part of the OCI distribution API that a pull needs. */
function registryAnswer(folder, path) {
  const [, name, kind, wanted] = /([^/]+)\/(tags|manifests|blobs)\/([^/]+)$/.exec(path) ?? [];
  if (!name) return { body: '{}', type: 'application/json' };
  const tags = readdirSync(folder).flatMap((file) => new RegExp(`^${name}-(.*)\\.tgz$`).exec(file)?.[1] ?? []);
  if (kind === 'tags') return { body: JSON.stringify({ name, tags }), type: 'application/json' };
  const part = (mediaType, body) => ({ mediaType, digest: digest(body), size: Buffer.byteLength(body) });
  const contents = tags.flatMap((tag) => {
    const [config, archive] = [
      JSON.stringify({ name, version: tag, apiVersion: 'v2' }),
      readFileSync(join(folder, `${name}-${tag}.tgz`)),
    ];
    const manifest = JSON.stringify({
      schemaVersion: 2,
      mediaType: MANIFEST,
      config: part('application/vnd.cncf.helm.config.v1+json', config),
      layers: [part('application/vnd.cncf.helm.chart.content.v1.tar+gzip', archive)],
    });
    return [{ body: manifest, type: MANIFEST, tag }, { body: config }, { body: archive }];
  });
  return contents.find(({ body, tag }) => wanted === tag || wanted === digest(body)) ?? {};
}
