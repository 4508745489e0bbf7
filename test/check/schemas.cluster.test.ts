import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readKubernetesTypes } from '../../scripts/openapi.ts';
import { unavailable } from '../support/ansible.ts';
import { api } from '../support/cluster.ts';
import { ROOT } from '../support/playshift.ts';

// The OpenAPI documents come as plain text.
const read = ({ path }) => api('GET', path).then((body) => (typeof body === 'string' ? JSON.parse(body) : body));

test("the committed schemas are those of the sandbox's API server", async ({ skip }) => {
  const committed = JSON.parse(readFileSync(join(ROOT, 'schemas/kubernetes/types.json'), 'utf8'));
  const served = JSON.parse(JSON.stringify(await readKubernetesTypes(read)));
  if (served.kubernetes !== committed.kubernetes) unavailable(skip, `the sandbox runs Kubernetes ${served.kubernetes}`);
  expect(served).toEqual(committed);
});
