import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type EntityManager, IsNull, Not } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { SlackCode, SlackLink } from '#admin/slack.schema';
import type { Viewer } from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import type { Input } from '#contracts/rpc/operations';
import { slackCommandOf } from '#contracts/slack';
import { Database } from '#infrastructure/postgres/database';
import { type Actor, asAsker, forbidden, ownMemberId, suspensionNotice, viewerOf } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { KeyEntity, liveKey } from '../tables/key.entity.js';
import { findMember, MemberEntity, memberNames } from '../tables/member.entity.js';
import { findOrRefuse, findPage } from '../tables/queries.js';
import { SlackLinkEntity } from '../tables/slack.entity.js';
import { requireSlackApp } from './slack.service.js';

const CODE_MS = 10 * 60_000;
const HOW_TO_LINK = "Get a code in Toolgate's console, under My capabilities, Slack.";

type NewLink = Pick<SlackLinkEntity, 'teamId' | 'vouchedBy' | 'ownerId' | 'parentId'> & { userId: string };

/**
 * A link takes an admin's word, or a code that goes from Toolgate to Slack. The other way round, a stranger could send
 * somebody an address to open, and become them.
 */
@Injectable()
export class SlackLinkService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  async list(actor: Actor, query: PageQuery): Promise<Page<SlackLink>> {
    const { workspace, memberId } = actor;
    const seesAll = asAsker(actor).role === 'admin';
    if (!seesAll && !memberId) return { items: [], nextCursor: null };
    return this.database.inWorkspace(workspace, async (manager) => {
      const where = { workspace, userId: Not(IsNull()), ...(!seesAll && { memberId }) };
      const page = await findPage(manager, SlackLinkEntity, where, query);
      const people = await memberNames.lookUp(
        manager,
        page.items.map((link) => link.memberId),
      );
      return { ...page, items: page.items.map((link) => viewOf(link, people.one(link.memberId)!)) };
    });
  }

  vouch(actor: Actor, person: string, userId: string): Promise<SlackLink> {
    return this.changes.write(actor, async (manager) => {
      const { teamId } = await requireSlackApp(manager, actor.workspace);
      const origin = {
        vouchedBy: actor.name,
        ownerId: actor.memberId ?? null,
        parentId: actor.keyId ?? null,
      };
      return saveLink(manager, await findPerson(manager, actor, person), { teamId, userId, ...origin });
    });
  }

  remove(actor: Actor, person: string): Promise<void> {
    const isOwn = ['me', actor.memberId, actor.memberId && actor.name].includes(person.toLowerCase());
    if (!isOwn && actor.role !== 'admin') throw forbidden("Only an admin can end another person's link.");
    return this.changes.write(actor, async (manager) => {
      const { id: memberId, email } = await findPerson(manager, actor, person);
      const where = { memberId, userId: Not(IsNull()) };
      const { teamId, userId } = await findOrRefuse(
        manager,
        SlackLinkEntity,
        where,
        `Slack link of ${email}`,
      );
      await manager.delete(SlackLinkEntity, { memberId });
      return {
        value: undefined,
        change: {},
        action: 'slack.unlinked',
        subject: email,
        details: { teamId, userId },
      };
    });
  }

  issueCode(actor: Actor): Promise<SlackCode> {
    const [{ workspace }, memberId] = [actor, ownMemberId(actor)];
    const code = randomBytes(16).toString('hex');
    return this.changes.write(actor, async (manager) => {
      const { teamId } = await requireSlackApp(manager, workspace);
      await manager.delete(SlackLinkEntity, { memberId, userId: IsNull() });
      const row = {
        id: randomUUID(),
        workspace,
        memberId,
        teamId,
        codeHash: hashOf(code),
        parentId: actor.keyId,
      };
      const { createdAt } = await manager.save(manager.create(SlackLinkEntity, row));
      const expiresAt = new Date(createdAt.getTime() + CODE_MS).toISOString();
      const value = { command: `${slackCommandOf(workspace)} link ${code}`, expiresAt };
      return { value, change: {}, action: 'slack.code_issued', subject: actor.name };
    });
  }

  async redeem({ workspace, teamId, userId, code }: Input<'registry.redeemSlackCode'>): Promise<SlackLink> {
    const find = async (manager: EntityManager): Promise<[SlackLinkEntity, MemberEntity]> => {
      const row = await manager.findOneBy(SlackLinkEntity, { workspace, teamId, codeHash: hashOf(code) });
      if (!row || row.createdAt.getTime() + CODE_MS < Date.now())
        throw forbidden(`This code is wrong, used or too old. ${HOW_TO_LINK}`);
      return [row, await activeMemberOf(manager, row)];
    };
    // Anybody in Slack can send a code, and a wrong one must not take the lock that all writes share.
    const [, { email }] = await this.database.inWorkspace(workspace, find);
    return this.changes.write({ workspace, name: email }, async (manager) => {
      const [{ parentId }, member] = await find(manager);
      return saveLink(manager, member, { teamId, userId, vouchedBy: null, ownerId: null, parentId });
    });
  }

  viewerOf({ workspace, teamId, userId }: Input<'registry.slackViewer'>): Promise<Viewer> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const link = await manager.findOneBy(SlackLinkEntity, { workspace, teamId, userId });
      if (!link) throw forbidden(`Your Slack account is not linked to a person in Toolgate. ${HOW_TO_LINK}`);
      const { id: memberId, email: name, role, heldSince } = await activeMemberOf(manager, link);
      return viewerOf({ workspace, name, role, memberId, heldSince: heldSince?.toISOString() });
    });
  }
}

async function activeMemberOf(
  manager: EntityManager,
  { memberId, parentId }: SlackLinkEntity,
): Promise<MemberEntity> {
  if (parentId && !(await manager.existsBy(KeyEntity, { id: parentId, ...liveKey() })))
    throw forbidden(`This came from a management key that has expired. ${HOW_TO_LINK}`);
  const member = await manager.findOneByOrFail(MemberEntity, { id: memberId });
  if (member.suspended) throw forbidden(suspensionNotice(member.workspace));
  return member;
}

function findPerson(manager: EntityManager, actor: Actor, person: string): Promise<MemberEntity> {
  return findMember(manager, actor.workspace, person === 'me' ? ownMemberId(actor) : person);
}

/** A person has one Slack user and a Slack user one person, so nobody counts as two approvers. */
async function saveLink(
  manager: EntityManager,
  { id: memberId, workspace, email }: MemberEntity,
  link: NewLink,
): Promise<Written<SlackLink>> {
  const { teamId, userId, vouchedBy } = link;
  if (await manager.existsBy(SlackLinkEntity, { workspace, teamId, userId, memberId: Not(memberId) }))
    throw new ToolgateError('conflict', 'This Slack user is linked to another person. End that link first.');
  const cascade = new Cascade(manager);
  await cascade.endSlackLinks({ memberId }, 'another link took its place');
  const saved = await manager.save(
    manager.create(SlackLinkEntity, { id: randomUUID(), workspace, memberId, ...link }),
  );
  const entry = { action: 'slack.linked', subject: email, details: { teamId, userId, vouchedBy } };
  return cascade.addTo({ value: viewOf(saved, email), change: {}, ...entry });
}

function viewOf({ teamId, userId, vouchedBy, createdAt }: SlackLinkEntity, person: string): SlackLink {
  return { person, teamId, userId: userId!, vouchedBy, createdAt: createdAt.toISOString() };
}

function hashOf(code: string): string {
  return createHash('sha256').update(code).digest('hex');
}
