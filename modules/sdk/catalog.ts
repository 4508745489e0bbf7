import type { Module } from './module.ts';

/** One module in `#generated/catalog.js`, which the build makes from schemas/. */
export interface CatalogEntry {
  readonly name: string;
  /** Its folder under modules/. */
  readonly family: string;
  /** Every name that it answers to, short and fully qualified. */
  readonly names: readonly string[];
  load(): Promise<Module>;
}
