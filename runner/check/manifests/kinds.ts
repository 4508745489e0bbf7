import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { objectsAt, textAt, valueAt } from '../../../modules/kubernetes/model/object.ts';
import { isJsonObject, type Json, toJson } from '../../../modules/values/json.ts';
import { type Dict, isDict, type Value } from '../../../modules/values/value.ts';
import { DIST } from '../../installation.ts';
import type { ProjectFiles } from '../project.ts';
import { literalDocumentsOf } from './documents.ts';
import type { FieldSchema, Types } from './schema.ts';

/** schemas/kubernetes/types.json, which `npm run schemas` makes. */
interface KubernetesTypes {
  readonly kubernetes: string;
  /** The name of the type for each `APIVERSION KIND`. */
  readonly kinds: Readonly<Record<string, string>>;
  readonly types: Types;
}

const OBJECT_FIELDS = { apiVersion: {}, kind: {}, metadata: { $ref: 'meta.v1.ObjectMeta' } };

/** The schemas of Kubernetes's kinds and of the project's own CRDs. */
export class Kinds {
  readonly builtIn: KubernetesTypes = JSON.parse(readFileSync(join(DIST, '../schemas/kubernetes/types.json'), 'utf8'));
  private readonly custom = new Map<string, FieldSchema[]>();
  private readonly unread: Set<string>;
  private readonly sought = new Set<string>();

  constructor(private readonly project: ProjectFiles) {
    const files = project.matching(/\.(?:ya?ml|json|j2)$/);
    this.unread = new Set(files.filter((path) => project.text(path).includes('openAPIV3Schema')));
  }

  /** Several, where the project holds more than one edition of a CRD. */
  schemasOf(apiVersion: string, kind: string): FieldSchema[] {
    const key = `${apiVersion} ${kind}`;
    const own = this.builtIn.kinds[key];
    if (own) return [{ $ref: own }];
    // CRDs are large, so only those that may matter are parsed.
    for (const name of this.sought.has(key) ? [] : this.unread) {
      const text = this.project.text(name);
      if (!text.includes(kind) || !text.includes(apiVersion.split('/')[0] ?? '')) continue;
      this.unread.delete(name);
      for (const document of literalDocumentsOf({ name, text })) this.learn(document);
    }
    this.sought.add(key);
    return this.custom.get(key) ?? [];
  }

  /** The kinds that Kubernetes has in one of its own API versions. */
  namesIn(apiVersion: string): string[] {
    return Object.keys(this.builtIn.kinds).flatMap((key) =>
      key.startsWith(`${apiVersion} `) ? key.slice(apiVersion.length + 1) : [],
    );
  }

  /** Takes note of every CRD in a document, be it a manifest or a list of tasks. */
  private learn(value: Value): void {
    if (isDict(value) && value.get('kind') === 'CustomResourceDefinition' && value.has('spec')) this.define(value);
    else if (isDict(value) || Array.isArray(value)) for (const item of value.values()) this.learn(item);
  }

  private define(definition: Dict): void {
    const crd = toJson(definition);
    // Before v1, a CRD kept the fields that its schema does not name.
    if (textAt(crd, 'apiVersion') !== 'apiextensions.k8s.io/v1') return;
    for (const version of objectsAt(crd, 'spec.versions')) {
      const key = `${textAt(crd, 'spec.group')}/${version.name} ${textAt(crd, 'spec.names.kind')}`;
      this.custom.set(key, [...(this.custom.get(key) ?? []), objectSchema(valueAt(version, 'schema.openAPIV3Schema'))]);
    }
  }
}

function objectSchema(stated: Json | undefined): FieldSchema {
  // The API server has the last word on a CRD, and a part that is no schema only means that less is checked.
  const schema = (isJsonObject(stated) ? stated : {}) as FieldSchema;
  const open = schema['x-kubernetes-preserve-unknown-fields'] || !schema.properties;
  return { properties: { ...schema.properties, ...OBJECT_FIELDS }, additionalProperties: open };
}
