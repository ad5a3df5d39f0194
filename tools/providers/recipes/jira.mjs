import { bodyOf, BYTES, MULTIPART, objectSchema, parametersOf, STRING } from '../formats/parts.mjs';
import { gatewayOperations } from './shared/atlassian.mjs';
import { allBut, always, areaKinds, destructive, read, requestOf, scopeOf, write } from './shared/rules.mjs';

const { content, guarded } = areaKinds((area, action) => `${action}:${area}:jira`);
const issues = content('issue', 'issues and service requests with their links, watchers and properties');
const access = guarded('permission', 'permissions, roles, security levels, sharing and portal customers');
const configuration = guarded('configuration', 'fields, screens, workflows, schemes and site settings');

const areas = [
  // Only for Connect and Forge apps, or internal.
  [/ (atlassian-connect|forge|internal|app|uiModifications)\b| jql\/function/, always()],
  [
    /accessible-resources$/,
    always(read('read:site:jira', 'List the sites of the account and their cloud ids')),
  ],
  [/ webhook/, guarded('webhook', 'webhooks')],
  [/ auditing/, content('audit-log', 'the audit log')],
  [
    / redact$/,
    always(destructive('redact:issue:jira', 'Remove text from issues and their history for good')),
  ],
  [/\/notify$/, always(write('send:notification:jira', 'Send an email about an issue'))],
  [
    /^POST .*\/approval\//,
    always(write('write:request.approval:jira', 'Approve or decline a service request')),
  ],
  [/ (my)?permission|\/permission(scheme)?(\/\*)?$|securit(y|ylevel)scheme|securitylevel/, access],
  [/ (project\/\*\/)?role|applicationrole|defaultShareScope|\/owner$|classification/, access],
  // Besides single changes, this one gives dashboards to another owner or audience.
  [/ dashboard\/bulk/, access],
  [/ (servicedesk\/\*\/)?(customer|organization)/, access],
  // A participant can see the request.
  [/^(POST|DELETE) request\/\*\/participant$/, access],
  [
    / notificationscheme|project\/\*\/(email|notificationscheme)/,
    guarded('notification-scheme', 'who is emailed about what'),
  ],
  [
    / (mypreferences|myself|user\/(columns|properties))/,
    content('preference', 'profiles and preferences of users'),
  ],
  [/ (user|group)/, guarded('user', 'users and groups')],
  [/attach/, content('attachment', 'attachments')],
  [/\bcomment\b/, content('comment', 'comments')],
  [/worklog/, content('issue-worklog', 'logged work')],
  [/ (issues?|issueLink|bulk|changelog|search|jql|expression|label|request|epic|backlog|redact)\b/, issues],
  // Boards, sprints and queues give whole issues too.
  [/^GET .*\/(issue|backlog)(\/approximate-count)?$/, issues],
  [/sprint/, content('sprint', 'sprints')],
  [/ board/, content('board', 'boards')],
  [/ (filter|dashboard)/, content('dashboard', 'dashboards and saved filters')],
  [/ plans/, content('plan', 'plans')],
  [/ (version|component)/, content('project-version', 'versions and components of projects')],
  [/ (project|servicedesk|requesttype|knowledgebase)/, content('project', 'projects and service desks')],
  [
    / (devinfo|featureflags|deployments|builds|remotelinks|security|operations|devopscomponents)\//,
    content('dev-info', 'what development and operations tools report'),
  ],
  [/./, configuration],
];

// Jira takes many queries by POST; their operation ids tell.
const QUERY =
  /^(get|search|read|list|count|match|parse|analyse|evaluate|validate|suggested|sanitise|bulkFetch|migrateQueries)/;
const deletes = /\/(delete|trash|removeAndSwap|mergeto\/\*)$|\/archive$/;

// The three descriptions use some ids for several things.
const RENAMED = [
  [/\/board\//, /^(get)(Configuration)$/, '$1Board$2'],
  [/\/sprint\//, /^(get|set|delete)(Property|PropertiesKeys)$/, '$1Sprint$2'],
  [/\/organization\//, /^(get|set|delete)(Property|PropertiesKeys)$/, '$1Organization$2'],
  [/\/requesttype\//, /^(get|set|delete)(Property|PropertiesKeys)$/, '$1RequestType$2'],
  [/\/servicedesk\//, /^(get)(Articles|Organizations)$/, '$1ServiceDesk$2'],
];

// The description has a Java class in place of the form, and the header only in its text.
const UPLOAD = {
  parameters: parametersOf(
    'header',
    objectSchema({ 'X-Atlassian-Token': { ...STRING, enum: ['no-check'] } }, ['X-Atlassian-Token']),
  ),
  requestBody: bodyOf(MULTIPART, objectSchema({ file: BYTES }, ['file'])),
};

export const operations = (files) =>
  gatewayOperations('jira', files).map((each) => {
    const [, id, renamed] = RENAMED.find(([path, id]) => path.test(each.path) && id.test(each.name)) ?? [];
    if (id) return { ...each, name: each.name.replace(id, renamed) };
    if (/^(addAttachment|attachTemporaryFile)$/.test(each.name))
      return { ...each, describe: () => ({ definition: UPLOAD }) };
    // The description calls a JSON Patch an object.
    const patch = each.definition?.requestBody?.content?.['application/json-patch+json'];
    if (patch)
      patch.schema = {
        type: 'array',
        items: objectSchema({ op: STRING, path: STRING, value: {} }, ['op', 'path']),
      };
    return each;
  });

export function classify({ method, path, name }) {
  const short = path.replace(/.*?\/rest\/((api|agile|software)\/[\d.]+\/|servicedeskapi\/)?/, '');
  const request = requestOf(method, short);
  return scopeOf(request, { areas, deletes, reads: QUERY.test(name) ? /^POST / : undefined });
}

// These do what an operation of the platform does. They keep its name, so that a rule for it holds on both.
export const typed = allBut(/^GET .*\/(agile\/1\.0\/issue\/\*|request\/\*\/attachment\/\*(\/thumbnail)?)$/);
