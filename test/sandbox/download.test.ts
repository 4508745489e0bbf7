import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MissingBinariesError, obtainBinaries } from '../../runner/sandbox/binaries.ts';
import { releasesFor } from '../../runner/sandbox/download.ts';
import { scratch } from '../support/playshift.ts';

const sha256 = (content) => createHash('sha256').update(content).digest('hex');

test("without a mirror, the addresses are the projects' own", () => {
  expect(releasesFor({}, 'linux arm64')).toEqual({
    kubernetes: 'https://dl.k8s.io/release/v1.34.1/bin/linux/arm64',
    etcd: 'https://github.com/etcd-io/etcd/releases/download/v3.6.4',
    etcdArchive: 'etcd-v3.6.4-linux-arm64.tar.gz',
  });
  expect(releasesFor({}, 'darwin arm64')).toBeUndefined();
});

test('no test downloads anything, unless it names a mirror', () => {
  expect(releasesFor(process.env, 'linux x64')).toBeUndefined();
});

describe.runIf(process.platform === 'linux' || process.env.CI === 'true')('from a mirror', () => {
  /** Serves a release of three texts. `faults` answers for a file in its place. Each download is redirected, as GitHub's are. */
  async function mirror(faults = {}) {
    const { etcdArchive } = releasesFor({});
    const tar = pack();
    for (const name of ['etcdctl', 'etcd', 'Documentation/etcd']) {
      tar.entry({ name: `${etcdArchive.replace('.tar.gz', '')}/${name}` }, `the ${name}`);
    }
    tar.finalize();
    const archive = gzipSync(await buffer(tar));
    const files = {
      [etcdArchive]: archive,
      SHA256SUMS: `${sha256('')}  etcd-darwin.zip\r\n${sha256(archive)}  ${etcdArchive}\r\n`,
    };
    for (const name of ['kube-apiserver', 'kube-controller-manager']) {
      Object.assign(files, { [name]: `the ${name}`, [`${name}.sha256`]: sha256(`the ${name}`) });
    }
    const asked = [];
    const server = createServer(({ url }, response) => {
      const name = url.split('/').at(-1);
      if (url.startsWith('/assets/')) return (faults[name] ?? (() => response.end(files[name])))(response);
      asked.push(url);
      return response.writeHead(302, { location: `/assets/${name}` }).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const [HOME, told] = [scratch(), []];
    const env = { HOME, PLAYSHIFT_DOWNLOAD_MIRROR: `http://me:hunter2@127.0.0.1:${server.address().port}/files/` };
    return {
      asked,
      told,
      left: () => readdirSync(join(HOME, '.cache/playshift'), { recursive: true }).sort(),
      obtain: (signal = new AbortController().signal) => obtainBinaries(env, (text) => told.push(text), signal),
    };
  }

  test('the programs are downloaded once, with progress', async () => {
    const { asked, told, left, obtain } = await mirror();
    await obtain();
    const programs = Object.values(await obtain()).map((path) => readFileSync(path, 'utf8'));
    expect(programs).toEqual(['the etcd', 'the kube-apiserver', 'the kube-controller-manager']);
    expect(left()).toHaveLength(5);
    expect(asked).toHaveLength(6);
    expect(asked[0]).toBe('/files/github.com/etcd-io/etcd/releases/download/v3.6.4/SHA256SUMS');
    expect(asked[3]).toMatch(/^\/files\/dl\.k8s\.io\/release\/v1\.34\.1\/bin\/linux\/\w+\/kube-apiserver$/);
    expect(told).toContain('kube-apiserver: 100% of 1 MB');
    expect(told.join()).not.toContain('hunter2');
  });

  const cutShort = (response) =>
    response.writeHead(200, { 'content-length': 99 }).write('the', () => response.destroy());

  test.each([
    [
      'another content',
      'kube-controller-manager',
      (response) => response.end('else'),
      /manager has the SHA-256 .* expected/,
    ],
    ['a page for a checksum', 'SHA256SUMS', (response) => response.end('<html>'), /SHA256SUMS has no SHA-256 for etcd/],
    ['a missing file', 'kube-apiserver', (response) => response.writeHead(404).end(), /kube-apiserver: .*404/],
    ['a file that is cut short', 'kube-apiserver', cutShort, /Failed to fetch .*kube-apiserver/],
  ])('%s is refused, and leaves nothing', async (_case, name, fault, message) => {
    const { left, obtain } = await mirror({ [name]: fault });
    const error = await obtain().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(MissingBinariesError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('hunter2');
    expect(left()).toEqual([]);
  });

  test('a cancelled download leaves nothing', async () => {
    const cancel = new AbortController();
    const { left, obtain } = await mirror({
      'kube-apiserver': (response) => response.write('the', () => cancel.abort()),
    });
    await expect(obtain(cancel.signal)).rejects.toThrow('aborted');
    expect(left()).toEqual([]);
  });
});
