import { equals } from '../../values/equality.ts';
import { InputError } from '../../values/errors.ts';
import type { Value } from '../../values/value.ts';
import type { HeatFunction, Scope } from '../scope.ts';
import { asArguments, asText } from '../shapes.ts';
import { RELEASE, type Version } from '../versions.ts';
import { fnMemberListToMap, fnReplace, fnSelect, fnSplit } from './cloudformation.ts';
import { contains, filter, listConcat, listConcatUnique, mapMerge, mapReplace } from './collections.ts';
import { getAttr, getFile, getParam, getResource, ref, resourceFacade } from './references.ts';
import { repeat } from './repeat.ts';
import { strReplace } from './replace.ts';
import { digest, listJoin, makeUrl, strSplit } from './strings.ts';

export interface Definition {
  /** Absent for a function that cannot be evaluated here. */
  readonly apply?: HeatFunction;
  /** Before this version, its name is an ordinary key. */
  readonly since?: Version;
  /** From this version on, it is an error. */
  readonly removed?: Version;
  /** Whether it may be used in a condition. Elsewhere, the name of one that is `only` is an ordinary key. */
  readonly inConditions?: 'also' | 'only';
  /** Whether another function may supply all of its arguments at once. */
  readonly computed?: boolean;
}

const { juno, kilo, liberty, mitaka, newton, ocata, pike } = RELEASE;

export const FUNCTIONS: ReadonlyMap<Value, Definition> = new Map(
  Object.entries<Definition>({
    get_param: { apply: getParam, inConditions: 'also', computed: true },
    get_resource: { apply: getResource, computed: true },
    get_attr: { apply: getAttr },
    get_file: { apply: getFile, computed: true },
    resource_facade: { apply: resourceFacade() },
    list_join: { apply: listJoin },
    str_replace: { apply: strReplace },
    repeat: { apply: repeat, since: kilo },
    digest: { apply: digest, since: kilo, computed: true },
    str_split: { apply: strSplit, since: liberty, computed: true },
    map_merge: { apply: mapMerge, since: mitaka, computed: true },
    map_replace: { apply: mapReplace, since: newton, computed: true },
    yaql: { since: newton, inConditions: 'also' },
    // The evaluator applies this one itself, since only one branch is resolved.
    if: { since: newton },
    filter: { apply: filter, since: ocata },
    str_replace_strict: { apply: (args, scope) => strReplace(args, scope, 'strict'), since: ocata },
    str_replace_vstrict: { apply: (args, scope) => strReplace(args, scope, 'vstrict'), since: pike },
    list_concat: { apply: listConcat, since: pike, computed: true },
    list_concat_unique: { apply: listConcatUnique, since: pike, computed: true },
    make_url: { apply: makeUrl, since: pike },
    contains: { apply: contains, since: pike, inConditions: 'also' },

    equals: { apply: areEqual, inConditions: 'only' },
    not: { apply: not, inConditions: 'only', computed: true },
    and: { apply: (args, scope) => operands(args).every(scope.holds), inConditions: 'only' },
    or: { apply: (args, scope) => operands(args).some(scope.holds), inConditions: 'only' },

    Ref: { apply: ref, removed: juno, computed: true },
    'Fn::GetAZs': { removed: juno },
    'Fn::Join': { apply: listJoin, removed: juno },
    'Fn::Split': { apply: fnSplit, removed: juno },
    'Fn::Replace': { apply: fnReplace, removed: juno },
    'Fn::Base64': { apply: (args) => asText(args, 'the argument'), removed: juno, computed: true },
    'Fn::MemberListToMap': { apply: fnMemberListToMap, removed: juno },
    'Fn::ResourceFacade': { apply: resourceFacade(['Metadata', 'DeletionPolicy', 'UpdatePolicy']), removed: juno },
    'Fn::Select': { apply: fnSelect, removed: liberty },
  }),
);

function areEqual(args: Value): boolean {
  const [left = null, right = null] = asArguments(args, '[value, value]', 2);
  return equals(left, right);
}

function not(args: Value, scope: Scope): boolean {
  if (args === null) throw new InputError('the condition is missing');
  return !scope.holds(args);
}

function operands(args: Value): Value[] {
  return asArguments(args, '[condition, condition...]', 2, Infinity);
}
