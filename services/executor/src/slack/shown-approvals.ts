import { Injectable } from '@nestjs/common';
import type { Viewer } from '#contracts/approvals';
import { StateFollower } from '#infrastructure/state/state-follower';
import { ApprovalService } from '../approvals/approval.service.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import type { ShownApproval } from './approval-message.js';

const CHANNEL: Viewer = { name: 'slack', isManager: true };

/** Approvals as a channel may see them. */
@Injectable()
export class ShownApprovals {
  constructor(
    private readonly state: StateFollower,
    private readonly approvals: ApprovalService,
    private readonly store: StoredCallRepository,
  ) {}

  async get(workspace: string, id: string): Promise<ShownApproval> {
    // The row is read first: if the approval lapses in between, the buttons are then those that no longer count.
    const call = await this.store.find(workspace, { id });
    const { approval } = await this.approvals.get({ workspace, viewer: CHANNEL, id });
    // A workspace may share personal arguments with its managers, but a channel has other readers too.
    const isPersonal =
      call!.isPersonal || Boolean(this.state.index.connections.get(approval.connectionId)?.ownerId);
    return { ...approval, isPersonal, reviewId: call!.reviewId };
  }
}
