import { catalog } from '#generated/catalog.js';
import type { Module } from '../../modules/sdk/module.ts';
import { didYouMean } from '../../modules/sdk/suggest.ts';

/** One of playshift's modules, by any of its names. */
export async function moduleNamed(name: string): Promise<Module> {
  const entry = catalog.find(({ names }) => names.includes(name));
  if (entry) return entry.load();
  const known = catalog.flatMap(({ names }) => names);
  throw new Error(`there is no module named '${name}'.${didYouMean(name, known)}`);
}
