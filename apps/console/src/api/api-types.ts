import type { paths } from './generated-schema.js';
import type { Answer, Body, Item, Json } from './route-types.js';

type Read<Path extends keyof paths> = paths[Path] extends { get: { responses: { 200: infer Found } } }
  ? Json<Found>
  : never;
type Sent<Operation> = Operation extends { requestBody: infer Request } ? Json<Request> : never;

export type Session = Read<'/api/v1/session'>;
export type SignInMethods = Read<'/api/v1/session/methods'>;
export type Credentials = Sent<paths['/api/v1/session']['post']>;
export type Invitation = Json<paths['/api/v1/invitations/inspect']['post']['responses'][200]>;
export type Acceptance = Sent<paths['/api/v1/invitations/accept']['post']>;
export type OperatorKey = Read<'/api/v1/operator-keys'>['items'][number];
export type Sso = Read<'/api/v1/sso'>;
export type SsoInput = Sent<paths['/api/v1/sso']['put']>;
export type SsoPreview = Json<paths['/api/v1/sso/preview']['post']['responses'][200]>;

export type Membership = Session['workspaces'][number];
export type Role = Membership['role'];
export type ApprovalSummary = Item<'GET /approvals'>;
export type Approval = Answer<'GET /approvals/{id}'>;
export type Decision = Body<'POST /approvals/{id}/decision'>;
export type Grant = Answer<'GET /servers/{label}/grant'>;
export type Server = Item<'GET /servers'>;
export type Catalogue = Answer<'GET /servers/{label}/catalogue'>;
export type Shape = Answer<'GET /servers/{label}/tools/{name}'>;
export type Tool = Catalogue['tools'][number];
export type Account = Item<'GET /accounts'>;
export type Connection = Server | Account;
export type GrantKind = NonNullable<Grant['grant']>;
export type Provider = Item<'GET /providers'>;
export type Agent = Item<'GET /agents'>;
export type Key = Item<'GET /keys'>;
export type Identity = Item<'GET /identities'>;
export type Rule = Item<'GET /rules'>;
export type NewRule = Body<'POST /rules'>;
export type Quota = Item<'GET /quotas'>;
export type NewQuota = Body<'POST /quotas'>;
export type Effect = Rule['effect'];
export type Risk = Tool['suggestedRisk'];
export type AuditItem = Item<'GET /audit'>;
export type Activity = Answer<'GET /activity'>;
export type Person = Item<'GET /people'>;
export type EventName = NonNullable<Body<'POST /webhooks'>['events']>[number];
