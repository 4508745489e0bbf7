import type { Filter } from '../plugins.ts';

export const filters: Readonly<Record<string, Filter>> = {};
