import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { writeGenerated } from './output.ts';

// Ansible's parser lets the later lines of a quoted string or a [flow] collection have any indentation, and real
// roles rely on that. js-yaml holds to the specification and has no option for it, so its checks are taken out.
const RELAXATIONS: readonly (readonly [string, string])[] = [['throwError(state, "deficient indentation");', '{}']];

export function generateYamlParser(): void {
  let code = readFileSync(fileURLToPath(import.meta.resolve('js-yaml')), 'utf8');
  for (const [strict, relaxed] of RELAXATIONS) {
    if (!code.includes(strict)) throw new Error(`js-yaml no longer contains: ${strict}`);
    code = code.replaceAll(strict, relaxed);
  }
  writeGenerated('yaml-parser', code.replace(/\/\/# sourceMappingURL.*/, ''), "export * from 'js-yaml';\n");
}
