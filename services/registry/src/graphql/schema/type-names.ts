import { z } from 'zod';
import { accountPatchSchema, newAccountSchema } from '#admin/account.schema';
import {
  connectionStatusSchema,
  editPreviewSchema,
  riskPatchSchema,
  signInSchema,
} from '#admin/connection.schema';
import {
  connectionViewSchema,
  connectSchema,
  disconnectedSchema,
  grantStatusSchema,
  startedSchema,
} from '#admin/grant.schema';
import { savedInspectionSchema } from '#admin/inspection.schema';
import { issuedKeySchema, rotatedKeySchema } from '#admin/key.schema';
import { labelPatchSchema, labelsViewSchema } from '#admin/mark.schema';
import { ownCredentialViewSchema } from '#admin/own-credential.schema';
import { erasedPayloadsSchema, payloadSchema } from '#admin/payload.schema';
import { capabilityViewSchema, issuedInvitationSchema, personViewSchema } from '#admin/people.schema';
import { simulateSchema, simulationViewSchema } from '#admin/proposal.schema';
import { importResultSchema, providerChangeSchema, providerSummarySchema } from '#admin/provider.schema';
import { newRuleSchema, ruleViewSchema } from '#admin/rule.schema';
import {
  catalogueViewSchema,
  changeViewSchema,
  newServerSchema,
  serverPatchSchema,
} from '#admin/server.schema';
import { shapeInputSchema, shapeViewSchema } from '#admin/shape.schema';
import { invitationTokenSchema, signInLinkSchema } from '#admin/sign-in.schema';
import { createdWebhookSchema, newWebhookSchema } from '#admin/webhook.schema';
import { natsAccessSchema } from '#admin/workspace.schema';
import {
  answerSchema,
  approvalDetailSchema,
  approvalStatusSchema,
  askingRuleSchema,
  callStateSchema,
  quorumSchema,
  verdictSchema,
} from '#contracts/approvals';
import { auditFilterSchema, auditItemSchema, decidedBySchema, outcomeSchema } from '#contracts/audit';
import { healthSchema } from '#contracts/catalogue';
import { assertionAudienceSchema, clientAuthSchema, signingAlgorithmSchema } from '#contracts/client-keys';
import { explanationSchema } from '#contracts/decisions';
import {
  binaryHandlingSchema,
  findingSchema,
  inspectedSideSchema,
  inspectionActionSchema,
} from '#contracts/inspections';
import { markedCallerSchema, markSchema } from '#contracts/marks';
import { definitionFieldsSchema } from '#contracts/provider';
import * as state from '#contracts/state';
import { exchangeFlowSchema, subjectTokenTypeSchema } from '#contracts/token-exchange';
import { fingerprintOf, type JsonSchema, type Shape, slotOf } from '../rest/json-shape.js';

// A type is named after the first field that has it. These are shared by several, or would get a poor name that way.

const enums = {
  AccountAuthType: z.enum(newAccountSchema.shape.auth.options.map(({ shape }) => shape.type.value)),
  AgentKind: state.agentKindSchema,
  ApprovalStatus: approvalStatusSchema,
  Approver: state.approverSchema,
  AuditKind: auditItemSchema.shape.kind,
  Availability: state.availabilitySchema,
  BinaryHandling: binaryHandlingSchema,
  CallOutcome: outcomeSchema,
  CallState: callStateSchema,
  ChangeKind: changeViewSchema.shape.change,
  ConnectionKind: connectionViewSchema.shape.kind,
  ConnectionStatus: connectionStatusSchema,
  DecidedBy: decidedBySchema,
  Decision: verdictSchema.shape.decision,
  Effect: state.effectSchema,
  EventName: newWebhookSchema.shape.events.unwrap().element,
  AssertionAudience: assertionAudienceSchema,
  ClientAuth: clientAuthSchema,
  SigningAlgorithm: signingAlgorithmSchema,
  ExchangeFlow: exchangeFlowSchema,
  FinalOutcome: auditFilterSchema.shape.outcome,
  GrantKind: state.grantKindSchema,
  GrantStatus: grantStatusSchema.shape.status,
  InspectedSide: inspectedSideSchema,
  InspectionAction: inspectionActionSchema,
  ProviderCoverage: definitionFieldsSchema.shape.coverage,
  Risk: state.riskSchema,
  Role: state.roleSchema,
  ServerHealthStatus: healthSchema.shape.status,
};

const outputs = {
  ApprovalAnswer: answerSchema,
  ApprovalDetail: approvalDetailSchema,
  ApprovalQuorum: quorumSchema,
  AskingRule: askingRuleSchema,
  AuditItem: auditItemSchema,
  AuditPayload: payloadSchema,
  Capability: capabilityViewSchema,
  Catalogue: catalogueViewSchema,
  CreatedWebhook: createdWebhookSchema,
  DefinitionChange: changeViewSchema,
  Disconnection: disconnectedSchema,
  EditPreview: editPreviewSchema,
  ErasedPayloads: erasedPayloadsSchema,
  Explanation: explanationSchema,
  Finding: findingSchema,
  Grant: connectionViewSchema,
  ImportedProvider: importResultSchema,
  IssuedInvitation: issuedInvitationSchema,
  IssuedKey: issuedKeySchema,
  RotatedKey: rotatedKeySchema,
  LabelEntry: labelsViewSchema,
  ListedGrant: grantStatusSchema,
  Mark: markSchema,
  MarkedCaller: markedCallerSchema,
  OwnCredential: ownCredentialViewSchema,
  NatsAccess: natsAccessSchema,
  Person: personViewSchema,
  Provider: definitionFieldsSchema,
  ProviderEndpoint: definitionFieldsSchema.shape.endpoints.valueType,
  ProviderScope: definitionFieldsSchema.shape.scopes.valueType,
  ProviderChange: providerChangeSchema,
  ProviderSummary: providerSummarySchema,
  ProviderTenant: definitionFieldsSchema.shape.tenant,
  SavedInspection: savedInspectionSchema,
  ServerHealthError: healthSchema.shape.error,
  SignIn: signInSchema,
  SignInLink: signInLinkSchema,
  Simulation: simulationViewSchema,
  StartedConnection: startedSchema,
  SubjectList: natsAccessSchema.shape.permissions.shape.publish,
  SuggestedRule: ruleViewSchema.shape.suggestedRule,
  SubjectTokenType: subjectTokenTypeSchema,
  ToolShape: shapeViewSchema,
};

/** Each of these names gets "Input" added. */
const inputs = {
  AccountAuth: newAccountSchema.shape.auth,
  Connect: connectSchema,
  CreateRule: newRuleSchema,
  LabelEntry: labelPatchSchema,
  Provider: definitionFieldsSchema,
  ProviderEndpoint: definitionFieldsSchema.shape.endpoints.valueType,
  ProviderScope: definitionFieldsSchema.shape.scopes.valueType,
  RiskEntry: riskPatchSchema,
  ServerAuth: newServerSchema.shape.auth,
  SimulatedServer: simulateSchema.shape.servers.unwrap().valueType,
  Token: invitationTokenSchema,
  ToolShape: shapeInputSchema,
  UpdateAccount: accountPatchSchema,
  UpdateServer: serverPatchSchema,
};

export type Direction = 'input' | 'output';

export function shapeOfZod(schema: z.ZodType, io: Direction): Shape {
  return slotOf(z.toJSONSchema(schema, { target: 'openapi-3.0', io }) as JsonSchema).shape;
}

/** The names above, by the fingerprint of their shapes. */
export function chosenNames(direction: Direction): Map<string, string> {
  const named = {
    ...enums,
    ...(direction === 'input' ? inputs : outputs),
    StringEntry: z.record(z.string(), z.string()),
  };
  return new Map(
    Object.entries(named).map(([name, schema]) => {
      const shape = shapeOfZod(schema, direction);
      return [fingerprintOf(shape.kind === 'map' ? shape.entry : shape), name];
    }),
  );
}
