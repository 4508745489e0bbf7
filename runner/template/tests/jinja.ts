import type { Test } from '../plugins.ts';

export const tests: Readonly<Record<string, Test>> = {};
