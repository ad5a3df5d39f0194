import { readFileSync } from 'node:fs';
import { describedOperations } from '../formats/openapi.mjs';
import { allBut, byName } from './shared/rules.mjs';

// Each file is the OpenAPI description or the introspection of the GraphQL schema.
export const operations = (files) =>
  files.flatMap((file) => {
    const document = JSON.parse(readFileSync(file, 'utf8'));
    if (document.paths)
      return describedOperations(document).map((operation) => withSpans(operation, document));
    const { fields } = (document.data ?? document).__schema.types.find(({ name }) => name === 'Mutation');
    return fields.map(({ name }) => ({ method: 'MUTATION', path: name, name }));
  });

// File paths, branches and refs have slashes in them.
function withSpans(operation, { components }) {
  const spanning = (operation.definition.parameters ?? [])
    .map((parameter) => components.parameters[parameter.$ref?.split('/').pop()] ?? parameter)
    .find((parameter) => parameter.in === 'path' && parameter['x-multi-segment'])?.name;
  return { ...operation, path: operation.path.replace(`{${spanning}}`, `{+${spanning}}`) };
}

export const additions = {
  // What Octokit asks for when the path or ref is empty.
  'GET /repos/{owner}/{repo}/contents': { scope: 'contents:read', name: 'repos/get-content' },
  'GET /repos/{owner}/{repo}/tarball': { scope: 'contents:read', name: 'repos/download-tarball-archive' },
  'GET /repos/{owner}/{repo}/zipball': { scope: 'contents:read', name: 'repos/download-zipball-archive' },
  'QUERY *': { scope: 'graphql:read' },
};

// These answer with a token, a private key, recovery codes, or a secret that scanning found.
const CREDENTIALS = [
  /^apps\/(create-from-manifest|(create-installation-access|check|reset|scope)-token)$/,
  /^actions\/(create-(registration|remove)-token|generate-runner-jitconfig)/,
  /^secret-scanning\/(list-alerts|get-alert|update-alert)/,
  /^regenerate|^setEnterpriseIdentityProvider$/,
];
const READS_BY_POST = /^markdown\/|\/list-attestations-bulk$|^repos\/generate-release-notes$/;

const ofRead = byName([
  // The answer can hold a download token. Left unmapped, the path would match that of a runner and count as a read.
  ['keys:write', /list-runner-applications/],
  ['webhooks:read', /webhook/],
  ['search:read', / search\//],
  ['issues:read', / issues\//, / reactions\//],
  ['pull_requests:read', / (pulls|pull-request-stacks)\//],
  [
    'actions:read',
    / (actions|checks|oidc)\//,
    / repos\/.*(deployment|environment|pages|status(es)?-for-ref)/,
  ],
  [
    'security_events:read',
    / (code-s\w+|code-quality|secret-scanning|security-advisories|depend[\w-]+|campaigns)\//,
  ],
  [
    'contents:read',
    / git\//,
    / repos\/.*(content$|readme|commit(?!.*protection)|archive|release(?!s$)|list-releases)/,
  ],
  // A migration archive holds whole repositories.
  ['contents:read', / migrations\/.*archive/],
  ['gists:read', / gists\//],
  ['projects:read', / projects\//],
  ['notifications:read', / activity\/.*(notifications|thread)/],
  ['users:read', / (users|activity)\//],
  [
    'organization:read',
    / (orgs|teams|billing|api-insights|migrations|interactions|classroom|hosted-compute|private-registries)\//,
  ],
  ['copilot:read', / (copilot|copilot-spaces|agents|agent-tasks)\//],
  ['metadata:read', /^/],
]);

const ofChange = byName([
  ['webhooks:write', /webhook/],
  ['keys:write', /-(deploy|gpg|ssh|signing)-key/, / (credentials|apps)\//],
  ['secrets:write', /-(secret|variable)(-|$)/, / private-registries\//],
  ['billing:write', / billing\//, /copilot-seat/],
  [
    'members:write',
    / teams\//,
    /collaborator|invitation/,
    / orgs\/.*(member|role|-pat-|block-user|security-manager)/,
  ],
  ['migrations:write', / migrations\//],
  ['repos:delete', / repos\/(delete|transfer)$/],
  ['repos:create', / repos\/create-(in-org|for-authenticated-user|using-template|fork)$/],
  ['pull_requests:merge', / pulls\/merge/, / repos\/merge$/],
  ['refs:update', / git\/update-ref$/],
  // Renaming a branch takes its old name away.
  ['contents:delete', / (git\/delete-ref|repos\/(delete-file|rename-branch))$/],
  [
    'contents:write',
    / git\//,
    / repos\/(create-or-update-file-contents|merge-upstream)$/,
    /\/commit-autofix$/,
  ],
  ['releases:delete', /^DELETE repos\/delete-release/, /^DELETE packages\//],
  ['releases:write', / repos\/(create|update|upload)-release/, / packages\//],
  ['reactions:delete', /^DELETE reactions\//],
  ['reactions:write', / reactions\//],
  ['issues:delete', /^DELETE issues\/delete-(comment|label|milestone)$/, / repos\/delete-commit-comment$/],
  ['issues:remove', /^DELETE issues\//, / pulls\/remove-requested-reviewers$/],
  ['issues:write', / issues\//, / repos\/\w+-commit-comment$/],
  ['pull_requests:delete', /^DELETE pulls\//],
  ['pull_requests:review', / pulls\/(create|submit|update|dismiss)-review$/],
  ['pull_requests:write', / (pulls|pull-request-stacks)\//],
  ['actions:delete', / actions\/delete-(artifact|actions-cache|workflow-run)/, / repos\/delete-deployment$/],
  [
    'deployments:write',
    / actions\/review-/,
    / repos\/(create-deployment(-status)?|\w+-pages-(build|deployment))$/,
  ],
  [
    'actions:write',
    / actions\/(re-run|approve|cancel|force-cancel|create-workflow|\w+able-workflow$)/,
    /-dispatch-event$/,
  ],
  [
    'checks:write',
    / checks\//,
    / repos\/create-(commit-status|attestation)$/,
    / orgs\/.*-(deployment|storage)-record/,
  ],
  [
    'security_events:write',
    /^(?!DELETE).* (security-advisories|campaigns|dependency-graph)\//,
    /\/(update-alert|upload-sarif|create-autofix|create-variant-analysis)$/,
  ],
  ['gists:delete', /^DELETE gists\/delete/],
  ['activity:delete', /^DELETE (activity|gists)\//, / users\/unfollow$/],
  ['activity:write', / activity\//, / (gists\/star|users\/follow)$/],
  ['gists:write', / gists\//],
  ['projects:delete', /^DELETE projects\//],
  ['projects:write', / projects\//],
  ['codespaces:write', / codespaces\//],
  ['copilot:write', /^(?!DELETE).* (agent-tasks|copilot-spaces)\//],
  ['user:write', / users\//],
  // What is left are settings of repositories, organizations and enterprises.
  ['administration:write', / (repos|orgs|actions|oidc|copilot[\w-]*|interactions|hosted-compute)\//],
  ['administration:write', / (code-s\w+|code-quality|secret-scanning|dependabot|campaigns)\//],
]);

// A mutation has the scope of the REST endpoint that does the same, so that neither is a way round the other.
const ofMutation = byName([
  ['billing:write', /Sponsor/],
  [
    'members:write',
    /Invitation|Collaborator|MigratorRole|TeamsRepository|ProjectV2(To|From)Team|accessUserNamespace/,
  ],
  ['members:write', /Enterprise(Admin|Member$|OrganizationMember|OwnerOrganizationRole|SupportEntitlement)/],
  ['migrations:write', /Migration/],
  ['repos:delete', / (transfer|remove)EnterpriseOrganization$/],
  [
    'administration:write',
    /Enterprise|IpAllowList|VerifiableDomain|Setting|InteractionLimit|CreationCap|Environment/,
  ],
  [
    'administration:write',
    /BranchProtection|Ruleset|CustomProperty|Topic|Organization\w*Copilot|TeamReviewAssignment/,
  ],
  [
    'administration:write',
    / (archive|unarchive|update)Repository$/,
    / (create|update|delete)Issue(Type|Field)$/,
  ],
  ['repos:create', / (create|cloneTemplate)Repository$/],
  ['pull_requests:merge', / (mergeBranch|(merge|enqueue)PullRequest|enablePullRequestAutoMerge)$/],
  ['refs:update', / updateRef$/],
  // updateRefs deletes a ref that is given a null id.
  ['contents:delete', / (deleteRef|updateRefs)$/],
  ['contents:write', / create(Ref|CommitOnBranch|LinkedBranch)$/],
  ['releases:delete', / deletePackageVersion$/],
  ['projects:delete', / deleteProject/],
  ['issues:write', / convertProject\w+ToIssue$/],
  ['projects:write', /Project/],
  ['reactions:delete', / remove(Reaction|Upvote)$/],
  ['reactions:write', / add(Reaction|Upvote)$/],
  ['discussions:delete', / deleteDiscussion/],
  ['discussions:write', /Discussion/],
  ['pull_requests:delete', / (delete|archive)PullRequest/],
  ['pull_requests:review', /PullRequestReview$/],
  ['pull_requests:write', /PullRequest|Review|FileAsViewed/],
  ['issues:delete', / delete(Issue|IssueComment|Label)$/],
  ['issues:remove', / (remove|clear)\w*(Assignable|Labelable|BlockedBy|RelatesTo|Issue|References)$/],
  ['issues:remove', / (deleteIssueFieldValue|deleteLinkedBranch|unlockLockable|unpinIssueComment)$/],
  ['issues:write', /Issue|Comment$|Label|Assignable|Lockable|BlockedBy|RelatesTo/],
  ['actions:delete', / deleteDeployment$/],
  ['deployments:write', /Deployment/],
  ['checks:write', /Check(Run|Suite)/],
  ['security_events:write', /VulnerabilityAlert/],
  ['activity:delete', / (removeStar|unfollow\w+|deleteUserList)$/],
  ['activity:write', / (addStar|follow\w+|updateSubscription|changeUserStatus)$/, /UserList/],
]);

export function classify(operation) {
  const { method, name } = operation;
  if (CREDENTIALS.some((pattern) => pattern.test(name))) return undefined;
  if (method === 'MUTATION') return ofMutation(operation);
  return (method === 'GET' || READS_BY_POST.test(name) ? ofRead : ofChange)(operation);
}

export const typed = allBut();
