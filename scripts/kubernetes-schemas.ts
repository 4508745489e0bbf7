// Writes schemas/kubernetes/types.json from the sandbox's API server.
import { connect } from '../modules/kubernetes/client/cluster.ts';
import { Session } from '../modules/sdk/session.ts';
import { stringifyJson } from '../modules/values/json-dump.ts';
import { writeOutput } from './build/output.ts';
import { readKubernetesTypes } from './openapi.ts';

if (!process.env.PLAYSHIFT_SANDBOX_SERVER) throw new Error("This runs only inside a sandbox: use 'npm run schemas'.");
const session = new Session();
const call = { name: 'schemas', checkMode: false, diffMode: false, env: process.env, cwd: process.cwd(), session };
const context = { ...call, signal: new AbortController().signal, warn: console.error, hide: () => undefined };
const types = await readKubernetesTypes(connect({}, context).request);
writeOutput(
  'schemas/kubernetes/types.json',
  `${stringifyJson(types).replace(/,(?="[\w.]+":\{"type":"object","properties)/g, ',\n')}\n`,
);
await session.close();
