import { execa } from 'execa';
import { expect, test } from 'vitest';
import { PLAYSHIFT, scratch } from '../support/playshift.ts';
import { needPrograms } from '../support/programs.ts';

const OFFER = 'Press C to continue';

test.for([
  ['C cuts a wait short', ['{seconds: 600}', 'continue early', '\x03', OFFER, 'xC'], /"msg": "after "/, 0],
  ['C skips a question', ['{prompt: Who}', 'Who:', 'half\x03', OFFER, 'c'], /"msg": "after "/, 0],
  ['an answer is kept', ['{prompt: Who}', 'Who:', 'me\r'], /"msg": "after me"/, 0],
  ['A fails the task', ['{seconds: 600}', 'continue early', '\x03', OFFER, 'a'], /user requested abort!/, 2],
  ['a second Ctrl-C ends the run', ['{seconds: 600}', 'continue early', '\x03', OFFER, '\x03'], /by SIGINT/, 99],
])('during pause at a terminal, %s', async ([, [args, ...dialogue], shown, code], context) => {
  needPrograms(context, 'script', 'ps');
  if (process.platform !== 'linux') context.skip();
  const cwd = scratch({ 'main.yml': `- {pause: ${args}, register: r}\n- debug: msg="after {{ r.user_input }}"` });
  const command = `exec '${process.execPath}' '${PLAYSHIFT}' run main.yml`;
  const terminal = execa('script', ['-qec', command, '/dev/null'], { cwd, reject: false });
  let seen = '';
  terminal.stdout.on('data', (text) => {
    seen += text;
    if (dialogue.length > 0 && seen.includes(dialogue[0])) terminal.stdin.write(dialogue.splice(0, 2)[1]);
  });
  const { stdout, exitCode } = await terminal;
  expect([stdout, exitCode]).toEqual([expect.stringMatching(shown), code]);
});
