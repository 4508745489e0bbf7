import type { Lookup } from '../plugins.ts';

export const lookups: Readonly<Record<string, Lookup>> = {};
