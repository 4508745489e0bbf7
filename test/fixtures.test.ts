import { testFixtures } from './support/fixtures.ts';

testFixtures((fixture) => !fixture.needsCluster);
