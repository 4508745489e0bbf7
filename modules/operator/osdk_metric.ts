import { spec } from '#generated/specs/osdk_metric.js';
import { describeFailure, readBody, sendRequest, withoutCredentials } from '../sdk/http/request.ts';
import { defineModule, type ModuleContext, ModuleFailure } from '../sdk/module.ts';
import { messageOf } from '../values/errors.ts';
import type { JsonObject } from '../values/json.ts';
import { hostSlot } from './host.ts';

const TIMEOUT_SECONDS = 30;

export default defineModule(spec, async ({ address, ...order }, context) => {
  if (context.checkMode) return { changed: true };
  const { host } = hostSlot(context.session);
  if (!host || address !== spec.schema.properties?.address?.default) return post(address, order, context);
  try {
    host.recordMetric(order);
  } catch (error) {
    throw new ModuleFailure(messageOf(error), { status_code: 400 });
  }
  return { changed: true };
});

async function post(address: string, order: JsonObject, { env, signal }: ModuleContext): Promise<{ changed: true }> {
  const reply = await sendRequest(address, {
    env,
    signal,
    timeout: TIMEOUT_SECONDS,
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(order),
  }).catch((error: unknown) => {
    throw new ModuleFailure(`Failed to post the metric to ${withoutCredentials(address)}: ${describeFailure(error)}`);
  });
  const answer = (await readBody(reply)).toString();
  if (reply.status !== 200) throw new ModuleFailure(answer.trim(), { status_code: reply.status });
  return { changed: true };
}
