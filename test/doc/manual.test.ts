import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { loadYamlDocuments } from '../../modules/values/yaml/load.ts';
import { check } from '../../runner/check/check.ts';
import { playshift, ROOT, scratch } from '../support/playshift.ts';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const blocks = (language) =>
  PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(/^```(\w+)\n([\s\S]*?)^```/gm))
      .filter((match) => match[1] === language)
      .map((match) => [page, match[2]]),
  );

test.each(blocks('yaml'))('an example in %s is valid', async (page, text) => {
  const [document] = loadYamlDocuments({ name: page, text }, { vault: (sealed) => sealed });
  expect(document).not.toBeNull();
  if (!Array.isArray(document)) return;
  const found = await check({ playbooks: ['main.yml'], cwd: scratch({ 'main.yml': text }) });
  // The files, roles and plugins that an example names are the reader's, unless they look like a misspelling of ours.
  const theirs =
    /^(Could not find|the role|No handler|Nothing in the project defines|(couldn't resolve|No \w+ named)(?!.*Did you mean))/;
  expect(
    found
      .sorted()
      .map(({ message }) => message)
      .filter((message) => !theirs.test(message)),
  ).toEqual([]);
});

test('every command in the manual exists, with its flags', async () => {
  const uses = new Map();
  for (const [, text] of blocks('sh')) {
    for (const [, name, rest] of text.matchAll(/(?:^|[ (])playshift ([a-z]+)([^#|\n]*)/gm)) {
      const own = name === 'wrap' ? '' : rest.split(' -- ')[0];
      uses.set(name, [...(uses.get(name) ?? []), ...(own.match(/(?<= )--?[a-z][a-z-]*/gi) ?? [])]);
    }
  }
  expect(uses.size).toBeGreaterThan(5);
  for (const [name, flags] of uses) {
    const { stdout, exitCode } = await playshift([name, '--help']);
    expect(exitCode, name).toBe(0);
    for (const flag of flags) expect(stdout, name).toContain(flag.replace(/^-v+$/, '-v'));
  }
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const targets = Array.from(read(page).matchAll(/\]\((?!https?:|#)([^)#\s]+)/g), (match) => match[1]);
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});
