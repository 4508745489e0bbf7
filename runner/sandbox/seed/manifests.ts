import { basename } from 'node:path';
import { definitionsIn, manifestsAt, readManifest } from '../../../modules/kubernetes/objects/load.ts';
import { InputError } from '../../../modules/values/errors.ts';
import type { Seed } from './seed.ts';

const KUSTOMIZE_FILE = /^kustomiz(?:ation|econfig)\.ya?ml$/;

/** The objects of a manifest, or of the manifests directly in a folder. */
export function seedsAt(path: string): Seed[] {
  const files = manifestsAt(path).filter((file) => !KUSTOMIZE_FILE.test(basename(file)));
  const seeds = files.flatMap(seedsIn);
  if (seeds.length > 0) return seeds;
  throw new InputError(`--with ${path} holds no objects: give a manifest, or a folder with manifests directly in it`);
}

function seedsIn(file: string): Seed[] {
  const documents = readManifest(file, { cwd: process.cwd() });
  try {
    return definitionsIn(documents).map((object) => ({ object, origin: file }));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`) : error;
  }
}
