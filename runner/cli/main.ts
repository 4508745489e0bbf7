import { describeError } from '../../modules/values/errors.ts';
import { dispatch } from './dispatch.ts';

// A reader that leaves early, as `head` does, or a full disk must not cut a run short between two changes.
let isOutputLost = false;
process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE' || isOutputLost) return;
  isOutputLost = true;
  process.stderr.write(`playshift: the output cannot be written: ${error.message.split(',')[0]}\n`);
  process.once('exit', () => {
    process.exitCode ||= 1;
  });
});

dispatch(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error: unknown) => {
    process.stderr.write(`playshift: ${describeError(error)}\n`);
    process.exitCode = 1;
  },
);
