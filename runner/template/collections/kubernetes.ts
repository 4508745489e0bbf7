import type { Filter, Lookup } from '../plugins.ts';

export const filters: Readonly<Record<string, Filter>> = {};

export const lookups: Readonly<Record<string, Lookup>> = {};
