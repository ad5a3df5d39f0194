import type { InspectionView } from '#admin/inspection.schema';
import type { KeyView } from '#admin/key.schema';
import type { InvitationView } from '#admin/people.schema';
import type { SinkView } from '#admin/sink.schema';
import type { SlackLink } from '#admin/slack.schema';
import type { WebhookView } from '#admin/webhook.schema';
import type { AdminApi } from '../api/admin-api.js';
import { titleOfInspection } from '../api/inspection-title.js';
import { naming } from '../terminal/output.js';

const TRANSFERABLE: KeyView['kind'][] = ['agent', 'webhook', 'platform'];

/** Sentences that name what ends when a person is removed, or stops being an admin. What an heir gets does not end. */
export async function lossesOf(
  api: AdminApi,
  email: string,
  { isDemotion, heir }: { isDemotion?: boolean; heir?: string },
): Promise<string[]> {
  const [keys, webhooks, invitations, links, sinks, inspections] = await Promise.all([
    api.list<KeyView>('/keys'),
    api.list<WebhookView>('/webhooks'),
    api.list<InvitationView>('/invitations'),
    api.list<SlackLink>('/slack/links'),
    api.list<SinkView>('/audit/sinks'),
    api.list<InspectionView>('/inspections'),
  ]);
  const ending = keys
    .filter(({ revokedAt, expiresAt }) => !revokedAt && !(expiresAt && Date.parse(expiresAt) <= Date.now()))
    .filter(({ owner, kind }) => owner === email && (!isDemotion || kind === 'platform'));
  const transferable = ending.filter(({ kind }) => TRANSFERABLE.includes(kind));
  const hooks = heir ? [] : webhooks.filter(({ owner }) => owner === email);
  const served = heir ? [] : inspections.filter(({ service }) => service?.owner === email);
  return [
    ...naming(
      'Keys that are revoked',
      ending.filter((key) => !heir || !transferable.includes(key)).map(titleOfKey),
    ),
    ...naming(
      'Webhooks that are removed',
      hooks.map(({ name }) => name),
    ),
    ...namingServices(served),
    ...naming(
      'Invitations that end',
      invitations.filter(({ madeBy }) => madeBy === email).map((each) => each.email),
    ),
    ...naming(
      'Slack links that end, since they rest on their word',
      links.filter(({ vouchedBy }) => vouchedBy === email).map(({ person }) => person),
    ),
    ...naming(
      'Audit sinks that go on sending, and that an admin should adopt or remove',
      sinks.filter(({ owner }) => owner === email).map(({ name }) => name),
    ),
    ...(!heir && transferable.length + hooks.length + served.length > 0
      ? ['--hand-over-to keeps webhooks, outside services, and the keys of agents and platforms.']
      : []),
  ];
}

/** A sentence that names the outside services which end with some keys, or with one that they have made. */
export async function servicesLostWith(api: AdminApi, ids: string[], keys: KeyView[]): Promise<string[]> {
  const ending = new Set<string | null | undefined>(ids);
  for (const key of ending) for (const made of keys) if (made.madeWith === key) ending.add(made.id);
  const inspections = await api.list<InspectionView>('/inspections');
  return namingServices(inspections.filter(({ service }) => ending.has(service?.madeWith)));
}

function namingServices(inspections: InspectionView[]): string[] {
  const start =
    'Inspections whose outside service ends, so that their calls fail until its URL is given again';
  return naming(start, inspections.map(titleOfInspection));
}

export function titleOfKey({ name, prefix, agent }: KeyView): string {
  return `${name || prefix}${agent ? ` of the agent ${agent}` : ''}`;
}
