import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dumpJson } from '../../modules/values/json-dump.ts';
import { parseValue } from '../../modules/values/json-parse.ts';
import { dumpYaml } from '../../modules/values/yaml/dump.ts';
import { loadYaml } from '../../modules/values/yaml/load.ts';
import { getPath, putPath, removePath } from '../../modules/yedit/path.ts';
import { readDocument, rewrite } from '../../modules/yedit/text/document.ts';
import { anyValue } from '../support/values.ts';

const SEEDED = { seed: 5, numRuns: 1000 };
const load = (text) => loadYaml({ name: 'file', text });

// Each value as someone might have typed it, with the lines that follow the first.
const leaf = fc.constantFrom(
  ...['plain', "'single'", '"dou\\u0062le"', '0644', 'yes', '', '~', '[1,  2]', '{ x: 1 }', '[]'].map((head) => [head]),
  ['|', 'one', '# two'],
  ['>-', 'one', '', 'two'],
  ['[', '1,', '2]'],
);
const branch = (child) =>
  fc.record({
    list: fc.boolean(),
    step: fc.constantFrom(2, 4),
    entries: fc.array(
      fc.record({
        child,
        above: fc.constantFrom(undefined, undefined, '', '# note'),
        beside: fc.constantFrom('', '', '  # why'),
        anchored: fc.boolean(),
      }),
      { minLength: 1, maxLength: 4 },
    ),
  });
const tree = branch(fc.oneof(leaf, branch(fc.oneof(leaf, branch(leaf)))));

/** Adds a tree's lines, and notes which of them each entry covers. */
function type(node, path, column, lines, places) {
  node.entries.forEach(({ child, above, beside, anchored }, index) => {
    if (above !== undefined) lines.push(above);
    const own = [...path, node.list ? index : `k${index}`];
    const from = lines.length;
    const lead = `${' '.repeat(column)}${node.list ? '-' : `k${index}:`}${anchored ? ` &a${from}` : ''}`;
    if (Array.isArray(child)) {
      lines.push(
        `${lead} ${child[0]}${beside}`,
        ...child.slice(1).map((line) => line && `${' '.repeat(column + 2)}${line}`),
      );
    } else {
      lines.push(lead + beside);
      type(child, own, column + (child.list && !node.list ? child.step - 2 : child.step), lines, places);
    }
    places.push({ path: own, from, to: lines.length, only: node.entries.length === 1 });
  });
}

test('an edit gives the right data and leaves every other line byte for byte', () => {
  const action = fc.constantFrom('put', 'add', 'remove');
  const property = fc.property(
    tree,
    fc.nat(),
    action,
    anyValue(2),
    fc.constantFrom('\n', '\r\n'),
    (root, pick, verb, value, eol) => {
      const [lines, places] = [['# top'], []];
      type(root, [], 0, lines, places);
      const join = (some) => some.map((line) => line + eol).join('');
      const document = readDocument({ name: 'file', text: join([...lines, '# end']) }, false);
      let { path, from, to, only } = places[pick % places.length];
      const parent = path.slice(0, -1);
      let intended = putPath(document.data, path, value);
      if (verb === 'remove') {
        fc.pre(!only);
        intended = removePath(document.data, path);
      } else if (verb === 'add') {
        const holder = getPath(document.data, parent);
        intended = putPath(
          document.data,
          parent,
          Array.isArray(holder) ? [...holder, value] : new Map(holder).set('new', value),
        );
        to = places.findLast((place) => String(place.path.slice(0, -1)) === String(parent)).to;
        from = to;
      }
      const { text } = rewrite(
        document,
        intended,
        verb === 'put' ? path : parent,
        verb === 'remove' ? path : undefined,
      );
      expect(load(text)).toEqual(intended);
      const [above, below] = [join(lines.slice(0, from)), join([...lines.slice(to), '# end'])];
      expect(text.slice(0, above.length)).toBe(above);
      expect(text.slice(above.length).slice(-below.length)).toBe(below);
      expect(text.replaceAll(eol, '')).not.toMatch(/[\r\n]/);
    },
  );
  fc.assert(property, SEEDED);
});

test('YAML in any style can be rewritten to any data', () => {
  const style = fc.record({
    indent: fc.constantFrom(2, 4),
    width: fc.constantFrom(10, 80),
    defaultFlowStyle: fc.constantFrom(true, false, null),
    explicitStart: fc.boolean(),
  });
  const property = fc.property(anyValue(), anyValue(), style, (before, after, options) => {
    const document = readDocument({ name: 'file', text: dumpYaml([before], options) }, false);
    expect(load(rewrite(document, [after], []).text)).toEqual([after]);
  });
  fc.assert(property, SEEDED);
});

test('JSON stays JSON', () => {
  const property = fc.property(
    anyValue(),
    anyValue(),
    fc.constantFrom(undefined, 0, 2, '\t'),
    (before, after, indent) => {
      const document = readDocument({ name: 'file', text: dumpJson([before], { indent }) }, true);
      expect(parseValue(rewrite(document, [after], []).text)).toEqual([after]);
    },
  );
  fc.assert(property, SEEDED);
});
