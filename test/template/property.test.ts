import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../modules/values/errors.ts';
import { TemplateText } from '../../runner/template/authored.ts';
import { filters } from '../../runner/template/filters/jinja.ts';
import { DICT_METHODS } from '../../runner/template/methods/dict.ts';
import { LIST_METHODS } from '../../runner/template/methods/list.ts';
import { STRING_METHODS } from '../../runner/template/methods/string.ts';
import { DATETIME_METHODS } from '../../runner/template/methods/time.ts';
import { tests } from '../../runner/template/tests/jinja.ts';
import { templarWith } from '../support/templar.ts';

const RUNS = { seed: 20, numRuns: 2000 };
const templar = templarWith(
  'l: [1, "{{ s }}", "{{ nope }}"]\nd: {a: [2], b: "{{ d.a }}"}\ns: a b\nt: 2024-01-02 03:04:05',
);

const words = (text) => fc.constantFrom(...text.split(' '));
const names = (...tables) => fc.constantFrom(...tables.flatMap(Object.keys).filter((name) => /^\w/.test(name)));
const fill = (parts, ...arbitraries) =>
  fc.tuple(...arbitraries).map((values) => values.reduce((text, value, at) => text + value + parts[at + 1], parts[0]));

const atom = words(
  "l d s t nope omit none true 0 1 -3 2.5 1e400 2**70 '' 'a' '%s{}' '%Y{0[a]:>5}' '😀' [] {} (1,2) range(3) s.encode() (t-t) vars dict",
);
const { expression } = fc.letrec((tie) => {
  const inner = tie('expression');
  const args = fc.array(inner, { maxLength: 3 });
  return {
    expression: fc.oneof(
      { maxDepth: 2 },
      atom,
      fill`(${inner} ${words('+ - * / // % ** ~ == < in and or if')} ${inner})`,
      fill`(${inner}) | ${names(filters)}(${args})`,
      fill`((${inner}) is ${names(tests)}(${args}))`,
      fill`(${inner}).${names(STRING_METHODS, LIST_METHODS, DICT_METHODS, DATETIME_METHODS)}(${args})`,
      fill`(${inner})[${inner}${words(' : ::-1')}]`,
      fill`{${inner}: [${args}]}`,
    ),
  };
});
const piece = words(
  '{{ }} {% %} {# #} - + if else endif for in endfor set = macro endmacro call block endblock raw endraw filter is not | . , : ( ) [ ] { } * \' " \\ \n \r x l 1 #jinja2:',
);

async function givesValueOrLocatedError(text) {
  await templar.render(new TemplateText(text)).catch((error) => {
    expect(error).toBeInstanceOf(InputError);
    expect(error.place, error.message).toBeDefined();
    // A fault of ours inside a filter would be reported as that filter's failure.
    expect(error.message).not.toMatch(
      /is not a function|Cannot read|Cannot convert|Cannot mix|cannot be converted|Invalid \w+ (length|value)/,
    );
  });
}

test('any run of tokens gives a value or a located error', async () => {
  const text = fc.array(
    fc.oneof(piece, fc.constant(' '), fill`{% ${piece} `, fc.string({ unit: 'binary', maxLength: 2 })),
  );
  await fc.assert(
    fc.asyncProperty(text, (pieces) => givesValueOrLocatedError(pieces.join(''))),
    RUNS,
  );
});

test('any expression gives a value or a located error', async () => {
  await fc.assert(fc.asyncProperty(fill`{{ ${expression} }}`, givesValueOrLocatedError), RUNS);
});

test('text in a raw block comes out as it went in', async () => {
  const text = fc.array(piece).map((pieces) => `<${pieces.join('').replace(/\r|endraw/g, '')}>`);
  const isKept = async (raw) => (await templar.render(new TemplateText(`{% raw %}${raw}{% endraw %}`))) === raw;
  await fc.assert(fc.asyncProperty(text, isKept), { ...RUNS, numRuns: 500 });
});
