import { describeError } from '../../modules/values/place.ts';
import { dispatch } from './dispatch.ts';

dispatch(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error: unknown) => {
    process.stderr.write(`playshift: ${describeError(error)}\n`);
    process.exitCode = 1;
  },
);
