import { spec } from '#generated/specs/k8s_cluster_info.js';
import { defineModule } from '../sdk/module.ts';
import type { JsonObject } from '../values/json.ts';
import { connect } from './client/cluster.ts';
import { MASK } from './model/redact.ts';
import { describeApis } from './objects/apis.ts';

export default defineModule(spec, async (args, context) => {
  const cluster = connect(args, context);
  if (args.invalidate_cache) cluster.forgetKinds();
  const { server, verify, proxy, login } = cluster.connection;
  const kubernetes = await cluster.request({ path: '/version', what: "Failed to read the cluster's version" });
  const connection: JsonObject = {
    cert_file: args.client_cert ?? null,
    host: server,
    password: login.password ? MASK : null,
    proxy: proxy ? new URL(proxy.url).origin : null,
    ssl_ca_cert: args.ca_cert ?? null,
    username: login.username ?? null,
    verify_ssl: verify,
  };
  return { apis: await describeApis(cluster), connection, version: { client: 'playshift', server: { kubernetes } } };
});
