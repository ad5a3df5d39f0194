/** Makes a workspace's charges older, as if that much time had passed. */
export function passTime(workspace, seconds) {
  return workspace.sql(
    `UPDATE executor.quota_charges SET charged_at = charged_at - $2 * interval '1 second' WHERE workspace = $1`,
    [workspace.id, seconds],
  );
}
