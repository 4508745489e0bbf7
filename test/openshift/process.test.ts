import { expect, test } from 'vitest';
import cases from '../cases/oc_process.json';
import { caller } from './call.ts';

/** With no kubeconfig in reach, since processing needs no cluster. */
function render(template, params) {
  const content = JSON.stringify({ kind: 'Template', ...template });
  return caller({}, { env: {} })('oc_process', { content, params, reconcile: false, kubeconfig: 'missing' });
}

async function generated(from) {
  const parameters = [{ name: 'A', generate: 'expression', from }];
  const result = await render({ parameters, objects: [{ kind: 'ConfigMap', data: { a: `\${A}`, b: `\${A}` } }] });
  return result.failed ? result.msg : result.module_results.results.items[0].data;
}

test.each(cases)('gives what oc process gives: $id', async ({ input, expected }) => {
  const { failed, module_results } = await render(input.template, input.params);
  const wanted = JSON.parse(JSON.stringify(expected), (_key, value) =>
    value?.$regex ? expect.stringMatching(value.$regex) : value,
  );
  expect({ failed, items: module_results?.results.items }).toEqual(wanted);
});

test('a generated value is the same within a run, and differs between runs', async () => {
  const [first, second] = [await generated('[a-z]{20}'), await generated('[a-z]{20}')];
  expect(first.a).toBe(first.b);
  expect(first.a).not.toBe(second.a);
});

test.each([
  ['[\\w]{200}', /^\w{200}$/],
  ['[\\a]{200}', /^[a-zA-Z0-9]{200}$/],
  ['[\\A]{200}', /^[^a-zA-Z0-9\s]{200}$/],
  ['0x[0-1]{255}-[A-C]{2}', /^0x(?=.*0)(?=.*1)[01]{255}-[A-C]{2}$/],
])('%s generates its characters', async (from, pattern) => {
  expect((await generated(from)).a).toMatch(pattern);
});

test.each(['[z-a]{4}', '[a-z]{0}', '[a-z]{256}', '[\\q]{4}'])('%s is refused', async (from) => {
  expect((await generated(from)).stderr).toContain(`parameter A: cannot generate ${from}`);
});

test('parameters keep their types in double braces, and stay out of cmd', async () => {
  const parameters = ['ON', 'LIST', 'WORD'].map((name) => ({ name }));
  const spec = { on: `\${{ON}}`, list: `\${{LIST}}`, text: `\${LIST}`, word: `\${WORD}` };
  const params = { ON: true, LIST: ['a'], WORD: `hunter2 \${ON}` };
  const { cmd, results } = (await render({ parameters, objects: [{ spec }] }, params)).module_results;
  expect(results.items[0].spec).toEqual({ on: true, list: ['a'], text: '["a"]', word: params.WORD });
  expect(cmd).not.toContain('hunter2');
});
