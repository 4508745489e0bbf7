import { expect, test } from 'vitest';
import { requirePrograms } from '../support/ansible.ts';
import { scratch } from '../support/playshift.ts';
import { run } from './support.ts';

requirePrograms('ansible-playbook');

const FILTERS = `seen = []
def copies(value):
    """How many different objects it has been given."""
    if not any(value is other for other in seen): seen.append(value)
    return len(seen)
def reset(_): seen.clear()
def spoil(value, how):
    if how == "pop": value.pop("k0")
    if how == "retype": value["k1"]["port"] = True
    if how == "reorder": value["k0"] = value.pop("k0")
    return how
class FilterModule:
    def filters(self):
        return {"copies": copies, "reset": reset, "spoil": spoil, "same": lambda value: value, "apart": lambda a, b: a is not b}
`;
const LOOKUP = `from ansible.plugins.lookup import LookupBase
seen = []
class LookupModule(LookupBase):
    def run(self, terms, variables, **named):
        seen.append(variables["big"])
        return [len({id(value) for value in seen})]
`;

test('a large value crosses to Python once, and again whenever either side has changed it', async () => {
  const big = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`k${index}`, { port: index }]));
  const check = (template, expected, rest = {}) => [
    { set_fact: { got: template, forgotten: '{{ 0 | reset }}' }, ...rest },
    { assert: { that: 'got == expected' }, vars: { expected } },
  ];
  const tasks = [
    check('{% for key in big %}{{ big | copies }}{% endfor %}', '1'.repeat(100)),
    check(
      '{% set all = [] %}{% for key in big %}{{ all.append(mixed | copies) or "" }}{% endfor %}{{ all | max }}.',
      '1.',
    ),
    { set_fact: { count: '{{ big | copies }}' }, loop: [1, 2, 3] },
    check('{{ count }}', 1),
    check("{{ [lookup('count'), lookup('count')] }}", [1, 1]),
    ['pop', 'retype', 'reorder'].flatMap((how) => [
      { debug: { msg: `{{ big | spoil('${how}') }}` } },
      check('{{ big | same | to_json == big | to_json }}', true),
    ]),
    ['big', 'mixed'].map((name) =>
      check(
        `{% set all = [] %}{% for port in [7, 8] %}{% set _ = all.append((${name} | same).k1.port) %}{% set _ = ${name}.k1.update(port=port) %}{% endfor %}{{ all + [(${name} | same).k1.port] }}`,
        [1, 7, 8],
      ),
    ),
    ['one', 'two'].map((word) => check('{{ (mixed | same).said }}', word, { vars: { word } })),
    check('{{ big | apart(big) }}', true),
  ].flat(3);
  const vars = { big, mixed: { ...big, said: '{{ word | default(0) }}' } };
  const folder = scratch({
    'filter_plugins/own.py': FILTERS,
    'lookup_plugins/count.py': LOOKUP,
    'site.yml': JSON.stringify([{ hosts: 'localhost', gather_facts: false, vars, tasks }]),
  });
  const { exitCode, all } = await run(folder, ['site.yml']);
  expect(exitCode, all).toBe(0);
});
