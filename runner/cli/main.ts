import { describeError } from '../../modules/values/errors.ts';
import { dispatch } from './dispatch.ts';

// A reader that leaves early, as `head` does, must not cut a run short between two changes.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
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
