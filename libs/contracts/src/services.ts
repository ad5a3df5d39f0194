/** Every installation has these. */
export const coreServiceNames = ['registry', 'discovery', 'executor', 'audit', 'mcp-edge'] as const;
/** The runner is needed only for hosted servers. */
export const serviceNames = [...coreServiceNames, 'runner'] as const;
export type ServiceName = (typeof serviceNames)[number];
