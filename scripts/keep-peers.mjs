// For the Docker image: makes every optional peer in ./package.json a plain dependency, so that pruning keeps the
// PostgreSQL drivers and the OpenTelemetry exporters at their locked versions.
import { readFileSync, writeFileSync } from 'node:fs';

const { peerDependencies, peerDependenciesMeta: _, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
for (const [name, range] of Object.entries(peerDependencies)) {
  manifest.dependencies[name] = range;
  delete manifest.devDependencies[name];
}
writeFileSync('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
