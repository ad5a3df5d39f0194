import { Column, Entity, PrimaryColumn } from 'typeorm';
import { codeOf } from '#admin/hosted-programs';
import { digestJson, sortedJson } from '#contracts/json';
import { originOf, type OwnCredential } from '#contracts/state';
import type { ConnectionEntity } from './connection.entity.js';

@Entity('own_credentials')
export class OwnCredentialEntity implements OwnCredential {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') workspace!: string;
  @Column('uuid') connectionId!: string;
  @Column('uuid') memberId!: string;
  @Column('text') origin!: string;
  /** The `ownVersionOf` its connection when it was entered. It ends when that changes. */
  @Column('text') version!: string;
  @Column('jsonb') secretIds!: Record<string, string>;
  @Column('boolean') isHosted!: boolean;
  @Column('text') enteredAt!: string;
}

/** Changes when what people have entered would go to another place, or in another form. */
export function ownVersionOf(
  connection: Pick<ConnectionEntity, 'url' | 'authType' | 'authGrant' | 'authHeaderNames' | 'program'>,
): string {
  const { authType, authGrant, authHeaderNames, program } = connection;
  const uses = program?.ownSecrets ?? {};
  // A program that holds a secret can send it to any host that it reaches.
  const holder = Object.values(uses).some(({ expose }) => expose) && [
    codeOf(program!),
    [
      ...new Set([
        ...program!.allowedHosts,
        ...Object.values(program!.secrets).flatMap(({ hosts }) => hosts),
      ]),
    ].sort(),
  ];
  const form = [authType, authGrant ?? null, authHeaderNames.toSorted()];
  return digestJson([originOf(connection), form, sortedJson(uses), holder]);
}
