import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeError } from '../../modules/values/errors.ts';
import { describePlace } from '../../modules/values/place.ts';
import { repr } from '../../modules/values/text.ts';
import { authored, Deferred, DeferredDict } from '../../runner/template/authored.ts';
import { locateInFile, parse } from '../../runner/template/syntax/parse.ts';
import { scratch } from '../support/playshift.ts';
import { templarWith } from '../support/templar.ts';

const render = (text, vars, more) => templarWith(vars, more).render(authored(text));
const failure = (promise) => promise.then((value) => `no error, but ${repr(value ?? null)}`, describeError);

class Hosts extends DeferredDict {
  constructor(read) {
    super();
    this.get = read;
  }

  keys() {
    return ['a', 'b'];
  }
}

describe('errors', () => {
  test.for([
    ['{{ nope }}', "'nope' is undefined"],
    ['{{ {}.port }}', "object of type 'dict' has no attribute 'port'"],
    ['{{ 1 | uper }}', "No filter named 'uper'. Did you mean 'upper'?"],
    ['{{ 1 | length }}', "The filter plugin 'length' failed: object of type 'int' has no len()"],
    ["{{ 'a'.split(sepp=1) }}", "str.split(): got an unexpected keyword argument 'sepp'. Did you mean 'sep'?"],
    ['{% if 1 %}', "Jinja was looking for the following tags: 'elif' or 'else' or 'endif'"],
    ['{{ lipsum(max=3) }}', 'needs a max that is greater than its min'],
  ])('%s says why', async ([text, message]) => {
    expect(await failure(render(text))).toContain(message);
  });

  test('point at the variable that holds the mistake', async () => {
    expect(await failure(render('{{ a }}', 'a: "{{ b.x }}"\nb:\n  x: "{{ nope }}"'))).toBe(
      "vars.yml:3:6: 'nope' is undefined",
    );
  });

  test.for([
    ['one\r\n  {{ 1 / 0 }}', 'main.j2:2:3: division by zero'],
    ['#jinja2: trim_blocks: False\n\n{{ 1 + }}', 'main.j2:3:8: Syntax error'],
    ['{% if false %}\n{% elif nope %}{% endif %}', "main.j2:2:9: 'nope' is undefined"],
    ["{% from 'lib.j2' import m %}{{ m() }}", "lib.j2:2:4: 'nope' is undefined"],
    [Buffer.from([0xff, 0xfe, 0x61, 0]), 'main.j2 is not UTF-8 text: save it as UTF-8'],
  ])('in a file give its line and column: %j', async ([body, message]) => {
    const folder = scratch({ 'main.j2': body, 'lib.j2': '{% macro m() %}\n{{ nope }}{% endmacro %}' });
    expect(await failure(templarWith('', { folder }).renderFile(join(folder, 'main.j2')))).toContain(message);
  });
});

describe('limits', () => {
  test.for(
    [
      '{{ range(10 ** 12) | list }}',
      "{{ 'x' * 10 ** 12 }}",
      '{{ [0] * 10 ** 12 }}',
      '{{ 9 ** (9 ** 9) }}',
      "{{ 'x'.center(10 ** 12) }}",
      "{{ '%999999999999d' % 1 }}",
      "{{ ('x' * 10 ** 5) | replace('x', 'y' * 10 ** 5) }}",
      "{% set n = namespace(s='x') %}{% for i in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
      '{% set n = namespace(i=3) %}{% for i in range(99) %}{% set n.i = n.i * n.i %}{% endfor %}',
      '{% set n = namespace(l=[]) %}{% for i in range(99) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{ n.l }}',
      "{% for i in range(999) %}{{ 'x' * 10 ** 6 }}{% endfor %}",
      '{% for i in range(2 * 10 ** 6) %}{% for j in range(2 * 10 ** 6) %}{% endfor %}{% endfor %}',
      '{% set l = [] | list %}{% set _ = l.append(l) %}{{ l }}',
      '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}',
      `{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`,
      `{{ 1${'+1'.repeat(30_000)} }}`,
      '{% if 1 %}'.repeat(5000),
    ].map((text) => [text.slice(0, 100), text]),
  )('refuse %s', async ([, text]) => {
    expect(await failure(render(text))).toMatch(/^<template>:1:\d+: .*(limit|nests|deeper)/);
  });

  test('a variable that needs itself is named by its place', async () => {
    expect(await failure(render('{{ a }}', 'a: "{{ b }}"\nb: ["{{ a | string }}"]'))).toMatch(
      /^vars.yml:\d:\d: Recursive loop/,
    );
  });

  test('so is one that needs itself through another host', async () => {
    const templar = templarWith('a: "{{ hosts.a }}"').with({
      hosts: new Hosts((name) => templar.sharedVariable(name)),
    });
    expect(await failure(templar.variable('a'))).toMatch(/^vars.yml:1:4: Recursive loop/);
  });
});

describe('JavaScript', () => {
  const owners = [
    "''",
    '[]',
    '{}',
    '(1)',
    '1.5',
    'range',
    'now()',
    'namespace()',
    'cycler(1)',
    "''.encode()",
    'vars',
    'omit',
  ];
  test.for([
    'constructor',
    '__proto__',
    'toString',
    'valueOf',
    'call',
    'typeName',
    'buffer',
    'fields',
    'size',
    'hasOwnProperty',
  ])('shows no %s', async (name) => {
    const reads = [
      name,
      ...owners.flatMap((owner) => [`${owner}.${name}`, `${owner}['${name}']`, `${owner} | attr('${name}')`]),
    ];
    expect(await render(`{{ [${reads}] | select('defined') | length }}`)).toBe(0);
    expect(await render(`{{ '${name}' is filter or '${name}' is test }}`)).toBe(false);
  });
});

describe('variables', () => {
  test('a plain string is never rendered', async () => {
    const data = new Map([['out', ['{{ 1 + 1 }}']]]);
    expect(await render('{{ out }}{{ out[0] | trim }}', data)).toBe("['{{ 1 + 1 }}']{{ 1 + 1 }}");
  });

  test('a change does not outlive its template, nor show in a variable that shares the list', async () => {
    const shared = [1];
    const data = new Map(Object.entries({ a: shared, b: shared }));
    expect(await render('{% set _ = a.append(2) %}{{ [a, b] }}', data)).toEqual([[1, 2], [1]]);
    expect(shared).toEqual([1]);
  });

  test('a large value is walked at most once, and only when it is used whole', async () => {
    let walks = 0;
    const results = Array.from({ length: 100 }, (_, index) => index);
    results.values = () => {
      walks++;
      return Array.prototype.values.call(results);
    };
    const templar = templarWith(new Map([['big', new Map([['results', results]])]]));
    await templar.render(
      authored('{{ [big.results[3], big is defined, big.results | length, (big | d({})).results | last] }}'),
    );
    expect(walks).toBe(0);
    for (let round = 0; round < 3; round++) expect(await templar.render(authored('{{ big.results }}'))).toBe(results);
    expect(walks).toBe(1);
  });

  test('only the entries that a template reads are worked out', async () => {
    const read = [];
    const hosts = new Hosts(async (name) => read.push(name) && new Map([['port', 80]]));
    const text = "{{ [hosts.a.port, hosts | list, 'b' in hosts, ['a'] | map('extract', hosts, 'port')] }}";
    expect(await render(text, new Map([['hosts', hosts]]))).toEqual([80, ['a', 'b'], true, [80]]);
    expect(read).not.toContain('b');
  });

  test('statements keep their order when values have to be waited for', async () => {
    class Slow extends Deferred {
      resolve = () => new Promise((resolve) => setImmediate(resolve, 'x'));
    }
    const text =
      '{% macro m(v) %}<{{ v }}>{% endmacro %}{% for i in [0, 1, 2] if l[i] %}{{ m(l[i]) }}{{ i }}{% endfor %}';
    expect(await render(text, new Map([['l', [new Slow(), 'y', new Slow()]]]))).toBe('<x>0<y>1<x>2');
  });
});

describe('conditionals', () => {
  test.for([
    ['names', true],
    ['names[1:]', false],
    ['', true],
    [null, true],
    [0, false],
  ])('%j is refused, unless broken ones are allowed', async ([text, result]) => {
    expect(await failure(templarWith('names: [a]').condition(text))).toContain('ALLOW_BROKEN_CONDITIONALS');
    const warnings = [];
    const lenient = templarWith('names: [a]', {
      settings: { allowBrokenConditionals: true },
      warn: (text) => warnings.push(text),
    });
    expect(await lenient.condition(text)).toBe(result);
    expect(warnings).toHaveLength(1);
  });

  test('text that the author did not write is not evaluated', async () => {
    const templar = templarWith(new Map([['fetched', '41 < 42']]));
    expect(await failure(templar.condition(authored('{{ fetched }}')))).toContain('untrusted');
  });
});

describe('files', () => {
  test('take options, which a header overrides, also after a byte-order mark', async () => {
    const body = '\ufeff#jinja2: lstrip_blocks: True\r\n  {% if n %}\r\n<< n >> {{ n }}\r\n{% endif %}\r\n';
    const folder = scratch({ 'a.j2': body });
    const syntax = {
      lstrip_blocks: false,
      newline_sequence: '\r\n',
      variable_start_string: '<<',
      variable_end_string: '>>',
    };
    const text = await templarWith('n: 1').renderFile(join(folder, 'a.j2'), { syntax, variables: { n: 2 } });
    expect(text).toBe('2 {{ n }}\r\n');
  });
});

describe('references', () => {
  const brief = ({ kind, name, conditional, place }) =>
    `${describePlace(place)} ${kind} ${name}${conditional ? '?' : ''}`;
  const pluginsIn = (text, form) => {
    const locate = locateInFile('t.j2', text);
    return parse(text, form, locate).references.map((use) => ({ ...use, place: locate(use.offset) }));
  };

  test('list the plugins of a file with their places', () => {
    const text = "{{ a | b.c.d is e }}\n{% if q('f') %}{{ a | map('g') }}{% endif %}";
    expect(pluginsIn(text, 'file').map(brief)).toEqual([
      't.j2:1:8 filter b.c.d',
      't.j2:1:17 test e',
      't.j2:2:7 lookup f?',
      't.j2:2:23 filter map?',
      't.j2:2:23 filter g?',
    ]);
  });

  test('read a conditional', () => {
    expect(pluginsIn('a | bool', 'condition')).toMatchObject([{ name: 'bool' }]);
    expect(() => pluginsIn('a |', 'condition')).toThrow('Syntax error in expression');
  });
});
