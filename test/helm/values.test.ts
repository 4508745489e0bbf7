import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readMapping } from '../../modules/helm/values/read.ts';
import { chart, under, VERSIONS, workshop } from './support.ts';

const ECHO = chart('lamp', {
  'values.yaml': '',
  'templates/settings.yaml': 'all: {{ toJson .Values | b64enc }}\nid: "{{ .Values.id }}"\n',
});
const echoed = (stdout) => [
  JSON.parse(Buffer.from(/^all: (.*)/m.exec(stdout)[1], 'base64')),
  /^id: (.*)/m.exec(stdout)[1],
];
const FLAGS = { raw: '--set', string: '--set-string', json: '--set-json', file: '--set-file' };
const SET = [
  ['file', 'cert=note.txt,both={note.txt,note.txt}'],
  ['string', 'order=string,code=007,list={1,true},rows[2]=2'],
  ['raw', 'order=raw,a.b.c=1,on=TRUE,off=false,gone=null,zero=0,padded=010,minus=-5,plus=+5,float=1.5,empty='],
  ['raw', String.raw`dotted\.key=x\,y,back=a\\b,equals=a=b,spaced=it's "a b",id=1000680000,huge=99999999999999999999`],
  ['raw', 'rows[1].port=80,grid[1][1]=x,none={},some={a,2,null,3000000},after=list,shade.trim=ü😀,__proto__.x=1'],
  ['json', String.raw`order="json",shade={"cloth":"a,\"}"},deep.list=[1.5,{"a":null}] ,blank=`],
];

describe.each(VERSIONS)('with Helm %i', (version) => {
  test.for([
    ['is read here', 'shade: {old: 1}\nrows: [{name: a}, {name: b}]\n'],
    ['only helm can read', 'shade: {old: 1}\nrows: [{name: y, size: 1e3}, {name: 1:30}]\n'],
  ])("set_values give what helm's own flags give, over a file that %s", async ([, base], context) => {
    const shop = workshop(version, context, { ...ECHO, 'a, b.yml': base, 'note.txt': 'two\nlines\n' });
    const flags = SET.flatMap(([type, value]) => [FLAGS[type], value]);
    const set_values = SET.map(([value_type, value]) => ({ value, value_type }));
    const ours = await shop.call('helm_template', { chart_ref: 'lamp', values_files: ['a, b.yml'], set_values });
    expect(echoed(ours.stdout)).toEqual(echoed(await shop.helm('template', 'lamp', '-f', '"a, b.yml"', ...flags)));
    expect(shop.commands().join()).not.toMatch(/--set|1000680000/);
    expect(shop.leftovers()).toEqual([]);
  });

  test.for(['stand', 'stand-0.1.0.tgz'])(
    'a raw whole number is one in %s and its subcharts',
    async (chart_ref, context) => {
      const printed = 'all: {{ printf "%#v" (omit .Values "lamp") | quote }}\n';
      const files = { 'values.yaml': 'kept: 3\n', 'templates/settings.yaml': printed };
      const shop = workshop(version, context, {
        ...chart('stand', { ...files, ...under('charts', chart('lamp', files)) }),
        'base.yml': 'rows: [{port: 1}, {port: 2}]\n',
      });
      await shop.helm('package', 'stand');
      const value = String.raw`n=3,global.id=1000680000,lamp.n=9007199254740993,rows[1].port=80,grid[1][1]=5,a\."}}{{=-7`;
      const args = {
        chart_ref,
        values_files: ['base.yml'],
        set_values: [{ value }, { value: 'was=1' }, { value: 'was=x' }],
      };
      const { stdout } = await shop.call('helm_template', args);
      expect(stdout).toContain('9007199254740993');
      expect(stdout.trim()).toBe(
        (await shop.helm('template', chart_ref, '-f', 'base.yml', '--set', `${value},was=x`)).trim(),
      );
      expect(shop.commands().join()).not.toMatch(/--set|1000680000/);
      expect(shop.leftovers()).toEqual([]);
    },
  );

  test('text stays text, and reaches no command line', async (context) => {
    const shop = workshop(version, context, ECHO);
    const texts = [
      'y',
      'no',
      '1e3',
      '0o17',
      '1:30',
      '~',
      '',
      ' a ',
      `it's "x", $(y) {{ z }}`,
      '\t\r\n\0\x7f\x85\u2028\ufeff😀',
    ];
    const set_values = [
      { value: 'motto=slow, steady,and sure,next=1' },
      { value: 'hosts=a.test,b.test', value_type: 'string' },
    ];
    const { stdout } = await shop.call('helm_template', { chart_ref: 'lamp', values: { texts, y: 'n' }, set_values });
    expect(echoed(stdout)[0]).toEqual({
      texts,
      y: 'n',
      motto: 'slow, steady,and sure',
      next: 1,
      hosts: 'a.test,b.test',
    });
    expect(shop.commands().join()).not.toMatch(/steady|it's|a\.test/);
  });

  test('where a file is read here for sure, helm reads the same', async (context) => {
    const shop = workshop(version, context, ECHO);
    const forms =
      `y N yes Off null ~ 1 -1 +1 1.5 1. .5 -.5 1e3 1.0e+3 1.5e3 0 00 017 089 0o17 0x1F 0X1f 0b11 1_000 1:30 1:30.5 0.5
      00.5 -0 100m 1.2.3 2001-01-01 2001-01-01T10:00:00Z = 1__0 1_.5 -0x1F 0_1 1E3 .e3 0x 1,000 +.5 ._5`.split(/\s+/);
    const sure = forms.filter((form) => readMapping(Buffer.from(`a: ${form}`)).sure);
    expect(sure).toEqual(expect.arrayContaining(['yes', '1', '0', '0.5', '100m', '1.2.3', '2001-01-01']));
    const text = `list:\n${sure.map((form) => `- ${form}\n`).join('')}`;
    writeFileSync(join(shop.folder, 'forms.yml'), text);
    const [theirs] = echoed(await shop.helm('template', 'lamp', '-f', 'forms.yml'));
    const named = ({ list }) => list.map((value, at) => `${sure[at]} is ${JSON.stringify(value)}`);
    expect(named(readMapping(Buffer.from(text)).values)).toEqual(named(theirs));
  });
});

test.for([
  [
    { set_values: [{ value: 'a=1' }, { value: 'otter-5521' }] },
    'Item 2 of set_values: expected KEY=VALUE at character 1',
  ],
  [{ set_values: [{ value: 'a={otter-5521' }] }, 'Item 1 of set_values: the list at character 3 has no }'],
  [{ set_values: [{ value: 'a="otter-5521', value_type: 'json' }] }, 'the value at character 3 is not JSON'],
  [{ set_values: [{ value: 'a[70000]=otter-5521' }] }, 'an index may be 65536'],
  [{ values_files: ['none.yml'] }, 'none.yml: no such file'],
  [{ values_files: ['s3://me:otter-5521@127.0.0.1/a.yml'] }, 'of s3://127.0.0.1/a.yml would go on a command line'],
  [{ values_files: ['broken.yml'] }, 'broken.yml: '],
  [{ values_files: ['pasted.yml'] }, "Markdown's ``` line"],
  [{ chart_ref: 'loud', values_files: ['wide.yml'] }, 'bad ******** ********'],
  [{ chart_ref: './none' }, 'none was not found'],
  [{ chart_ref: 'loud', values: { phrase: 'otter-5521' } }, 'bad ******** ********'],
  [{ chart_ref: 'loud', values_files: ['secret.yml'] }, 'bad ******** ********'],
  [{ binary_path: '/none/helm' }, "binary_path '/none/helm' is not a program. Install Helm 3 or 4"],
])('%j fails with a message that quotes no value', async ([args, message], context) => {
  const shop = workshop(3, context, {
    ...ECHO,
    ...chart('loud', {
      'templates/settings.yaml': '{{ fail (print "bad " .Values.phrase " " (b64enc .Values.phrase)) }}',
    }),
    'broken.yml': 'a: [otter-5521\n',
    'pasted.yml': '```yaml\na: otter-5521\n```\n',
    'wide.yml': Buffer.from('\ufeffphrase: otter-5521', 'utf16le'),
    'secret.yml': 'phrase: otter-5521\n',
  });
  const result = await shop.call('helm_template', { chart_ref: 'lamp', ...args });
  expect(result).toMatchObject({ failed: true, msg: expect.stringContaining(message) });
  expect(JSON.stringify(result)).not.toContain('otter');
  expect(shop.leftovers()).toEqual([]);
});

test('without helm, the message says how to install it', async (context) => {
  const { msg } = await workshop(3, context).call('helm_plugin_info', {}, { env: { PATH: '/none' } });
  expect(msg).toMatch(/^There is no helm on PATH\. Install Helm 3 or 4, as https:\/\/helm\.sh/);
});
