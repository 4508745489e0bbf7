import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toDict } from '../../modules/values/json.ts';
import { kustomize } from '../../runner/template/collections/kustomize.ts';
import { scratch } from '../support/playshift.ts';

const ECHO = '#!/bin/sh\necho "$0 $* $A"\n';

function lookUp(files, named) {
  const folder = scratch(files);
  const surroundings = {
    env: { PATH: join(folder, 'bin') },
    cwd: folder,
    baseDirectory: '/',
    signal: new AbortController().signal,
  };
  return kustomize([], toDict(named), { surroundings });
}

test.each([
  [{ 'bin/kubectl': ECHO, 'bin/kustomize': ECHO }, {}, 'bin/kustomize build . \n'],
  [{ 'bin/kubectl': ECHO }, { dir: 'a b', enable_helm: 'yes' }, 'bin/kubectl kustomize a b --enable-helm \n'],
  [{ 'opt/kubectl': ECHO }, { opt_dirs: ['opt'], environment: 'B=1 A="x=y z"' }, 'opt/kubectl kustomize . x=y z\n'],
  [
    { 'kustomize-5': ECHO },
    { binary_path: './kustomize-5', dir: '-o', environment: { A: 1 } },
    'kustomize-5 build ./-o 1\n',
  ],
])('the tool and its arguments: %#', async (files, named, ending) => {
  expect(await lookUp(files, named)).toEqual([expect.stringContaining(ending)]);
});

test.each([
  [{}, {}, 'Failed to find required executable'],
  [{}, { binary_path: './nope' }, 'could not run ./nope'],
  [{}, { directory: 'a' }, "unexpected keyword argument 'directory'"],
  [{ 'bin/kubectl': '#!/bin/sh\necho bad base >&2; exit 1' }, {}, 'exit code: 1, error: bad base'],
])('a failure names its cause: %#', async (files, named, message) => {
  await expect(lookUp(files, named)).rejects.toThrow(message);
});
