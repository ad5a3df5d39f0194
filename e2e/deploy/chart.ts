import { parseAllDocuments } from 'yaml';
import { tools, type Workbench } from './workbench.js';

export const CHART = 'deploy/helm';
export const EXAMPLE = 'deploy/helm/examples/production.yaml';
export const TRIAL = { image: { repository: 'registry.example/toolgate' }, trial: { enabled: true } };
export const HOSTING = {
  runner: {
    enabled: true,
    mounts: [{ path: '/srv/share', volume: { persistentVolumeClaim: { claimName: 'share' } } }],
  },
};

export const valuesArguments = (bench: Workbench, layers: (object | string)[]): string[] =>
  layers.map(
    (values, index) =>
      `--values=${typeof values === 'string' ? values : bench.write(`values-${index}.json`, values)}`,
  );

/** A layer is values, or a file of them. */
export async function render(bench: Workbench, ...layers: (object | string)[]) {
  const command = [
    tools.helm,
    'template',
    'toolgate',
    CHART,
    '--namespace=gate',
    ...valuesArguments(bench, layers),
  ];
  return parseAllDocuments(await bench.run(command)).map((document) => document.toJS());
}

export const ofKind = (objects, kind: string) => objects.filter((object) => object?.kind === kind);

export const named = (objects, kind: string, name: string) =>
  ofKind(objects, kind).find((object) => object.metadata.name === `toolgate-${name}`);

/** As the kubelet makes it. */
export function environmentOf(container, secretValue: (reference) => string): Record<string, string> {
  const environment = {};
  for (const { name, value, valueFrom } of container.env ?? []) {
    environment[name] = valueFrom
      ? secretValue(valueFrom.secretKeyRef)
      : value.replace(/\$\((\w+)\)/g, (whole, other) => environment[other] ?? whole);
  }
  return environment;
}
