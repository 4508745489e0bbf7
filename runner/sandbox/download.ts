import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { readArchive } from '../../modules/kubernetes/pods/archive.ts';
import {
  describeFailure,
  describeReply,
  fetchBytes,
  type HttpOptions,
  isSuccess,
  sendRequest,
  withoutCredentials,
} from '../../modules/sdk/http/request.ts';
import type { Environment } from '../../modules/sdk/module.ts';

/** A URL under which the release sites lie by their host names, or `none`. */
const MIRROR_VARIABLE = 'PLAYSHIFT_DOWNLOAD_MIRROR';
const KUBERNETES_RELEASE = 'v1.34.1';
const ETCD_RELEASE = 'v3.6.4';

const ARCHITECTURES = new Map([
  ['linux x64', 'amd64'],
  ['linux arm64', 'arm64'],
]);
const SILENCE_SECONDS = 60;
const PROGRESS_STEPS = 4;
const EXECUTABLE = { mode: 0o755 };

/** Where each project keeps its files for this machine. */
export interface Releases {
  readonly kubernetes: string;
  readonly etcd: string;
  readonly etcdArchive: string;
}

interface Download extends HttpOptions {
  readonly progress: (text: string) => void;
}

/** Nothing if downloads are turned off, or the projects publish no control plane for this system. */
export function releasesFor(env: Environment, system = `${process.platform} ${process.arch}`): Releases | undefined {
  const [mirror, architecture] = [env[MIRROR_VARIABLE], ARCHITECTURES.get(system)];
  if (mirror === 'none' || !architecture) return undefined;
  const root = mirror ? mirror.replace(/\/*$/, '/') : 'https://';
  return {
    kubernetes: `${root}dl.k8s.io/release/${KUBERNETES_RELEASE}/bin/linux/${architecture}`,
    etcd: `${root}github.com/etcd-io/etcd/releases/download/${ETCD_RELEASE}`,
    etcdArchive: `etcd-${ETCD_RELEASE}-linux-${architecture}.tar.gz`,
  };
}

/** Puts the three programs into `folder`. Each file must have the SHA-256 that its project publishes. */
export async function downloadPrograms(releases: Releases, folder: string, given: Download): Promise<void> {
  const download = { timeout: SILENCE_SECONDS, ...given };
  const { kubernetes, etcd, etcdArchive } = releases;
  const archive = join(folder, etcdArchive);
  await save(`${etcd}/${etcdArchive}`, `${etcd}/SHA256SUMS`, archive, download);
  await pipeline(createReadStream(archive), createGunzip(), (tar) =>
    readArchive(tar, async ({ name, type }, body) => {
      if (type !== 'file' || !/^[^/]+\/etcd$/.test(name)) return;
      await pipeline(body, createWriteStream(join(folder, 'etcd'), EXECUTABLE));
    }),
  );
  rmSync(archive);
  for (const name of ['kube-apiserver', 'kube-controller-manager']) {
    await save(`${kubernetes}/${name}`, `${kubernetes}/${name}.sha256`, join(folder, name), download);
  }
}

async function save(url: string, sumsUrl: string, path: string, download: Download): Promise<void> {
  const name = posix.basename(url);
  const expected = checksumIn(String(await fetchBytes(sumsUrl, download)), name);
  if (!expected) throw new Error(`${withoutCredentials(sumsUrl)} has no SHA-256 for ${name}`);
  download.progress(`downloading ${withoutCredentials(url)}`);
  const hash = createHash('sha256');
  try {
    const reply = await sendRequest(url, download);
    if (!isSuccess(reply)) {
      reply.body.destroy();
      throw new Error(describeReply(reply));
    }
    const count = counter(name, Number(reply.headers['content-length']), download.progress);
    const weigh = async function* (chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const chunk of chunks) {
        hash.update(chunk);
        count(chunk.length);
        yield chunk;
      }
    };
    await pipeline(reply.body, weigh, createWriteStream(path, EXECUTABLE), { signal: download.signal });
  } catch (error) {
    throw new Error(`Failed to fetch ${withoutCredentials(url)}: ${describeFailure(error)}`);
  }
  const found = hash.digest('hex');
  if (found !== expected) throw new Error(`${withoutCredentials(url)} has the SHA-256 ${found}, expected ${expected}`);
}

/** Kubernetes publishes the bare sum, and etcd the output of sha256sum for all its files. */
function checksumIn(text: string, name: string): string | undefined {
  const lines = text.split('\n').map((line) => line.trim().split(/\s+\*?/));
  const line = lines.find(([sum = '', file = name]) => /^[\da-f]{64}$/i.test(sum) && posix.basename(file) === name);
  return line?.[0]?.toLowerCase();
}

/** Tells each quarter of a file, as lines that suit a log too. */
function counter(name: string, total: number, progress: (text: string) => void): (bytes: number) => void {
  let received = 0;
  const step = (): number => Math.floor((received / total) * PROGRESS_STEPS);
  return (bytes) => {
    const before = step();
    received += bytes;
    if (step() > before) progress(`${name}: ${(step() * 100) / PROGRESS_STEPS}% of ${Math.ceil(total / 1e6)} MB`);
  };
}
