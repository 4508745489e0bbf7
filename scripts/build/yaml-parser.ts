import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { writeGenerated } from './output.ts';

// Ansible's parser takes some forms that the specification forbids, and real roles rely on them. js-yaml holds to the
// specification and has no option for this, so each such check is loosened. test/values/yaml-load.test.ts has examples.
const RELAXATIONS: readonly (readonly [strict: string, relaxed: string])[] = [
  // The later lines of a quoted string or a [flow] collection may have any indentation.
  ['throwError(state, "deficient indentation");', '{}'],
  ['if (state.lineIndent >= nodeIndent) {', 'if (inFlow || state.lineIndent >= nodeIndent) {'],
  // A comment may touch the quote, bracket or `|` before it.
  ['allowComments && hasSeparation && ch === 35', 'allowComments && ch === 35'],
  ['if (hadWhitespace && state.input', 'if (state.input'],
  // A `|` or `>` may stand right under its key.
  [
    'hasContent = allowBlockCollections && readBlockSequence(state, blockIndent, props);',
    'hasContent = allowBlockCollections && (readBlockSequence(state, blockIndent, props) || readBlockScalar(state, flowIndent, props));',
  ],
  // Or right under its dash.
  [
    'if (hadBreak && state.lineIndent <= nodeIndent) addEmptyScalarEvent(state);',
    'if (hadBreak && state.lineIndent <= nodeIndent) state.lineIndent === nodeIndent && readBlockScalar(state, nodeIndent + 1, emptyProperties()) || addEmptyScalarEvent(state);',
  ],
  // `[cat, -]`
  [
    'inFlow && isFlowIndicator(following)) return false;',
    'ch === 63 && inFlow && isFlowIndicator(following)) return false;',
  ],
  // `*alias: value`
  [
    '!isFlowIndicator(state.input.charCodeAt(state.position))) state.position++;',
    '!isFlowIndicator(state.input.charCodeAt(state.position)) && state.input[state.position] !== ":") state.position++;',
  ],
];

export function generateYamlParser(): void {
  let code = readFileSync(fileURLToPath(import.meta.resolve('js-yaml')), 'utf8');
  for (const [strict, relaxed] of RELAXATIONS) {
    if (!code.includes(strict)) throw new Error(`js-yaml no longer contains: ${strict}`);
    code = code.replaceAll(strict, relaxed);
  }
  writeGenerated('yaml-parser', code.replace(/\/\/# sourceMappingURL.*/, ''), "export * from 'js-yaml';\n");
}
