import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import { ANY_GROUP, type Mapping } from '#admin/sso.schema';
import { type Role, roleSchema } from '#contracts/state';

/** The instance's one identity provider. Users span workspaces, so no workspace can have its own. */
@Entity('sso')
export class SsoEntity {
  @PrimaryColumn('boolean') singleton!: boolean;
  @Column('text') name!: string;
  @Column('text') issuer!: string;
  @Column('text') clientId!: string;
  @Column('uuid') secretId!: string;
  @Column('text', { array: true }) scopes!: string[];
  @Column('jsonb') parameters!: Record<string, string>;
  @Column('text') groupsClaim!: string;
  @Column('boolean') trustEmails!: boolean;
  @Column('boolean') passwordSignIn!: boolean;
  @Column('jsonb') mappings!: Mapping[];
}

/** Settings that need not be saved. */
export type SsoSettings = Omit<SsoEntity, 'singleton' | 'secretId'>;

export function isSameClient(one: SsoSettings | null, other: SsoSettings | null): boolean {
  return one !== null && one.issuer === other?.issuer && one.clientId === other.clientId;
}

export function findSso(manager: EntityManager): Promise<SsoEntity | null> {
  return manager.findOneBy(SsoEntity, { singleton: true });
}

export function mappingsFor(sso: SsoSettings | null, groups: string[]): Mapping[] {
  return (
    sso?.mappings.filter(
      ({ providerGroup }) => providerGroup === ANY_GROUP || groups.includes(providerGroup),
    ) ?? []
  );
}

/** The highest that these mappings give. */
export function roleFrom(mappings: Mapping[]): Role {
  return roleSchema.options.find((role) => mappings.some((mapping) => mapping.role === role)) ?? 'member';
}

export function secretPathOf({ secretId }: Pick<SsoEntity, 'secretId'>): string {
  return `services/registry/sso/${secretId}`;
}
