import { rmSync } from 'node:fs';
import { generatedPages } from '../runner/doc/pages.ts';
import { writeOutput } from './build/output.ts';

rmSync('docs/reference', { recursive: true, force: true });
for (const [path, text] of generatedPages()) writeOutput(path, text);
