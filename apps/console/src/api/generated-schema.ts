// Generated from the registry's OpenAPI document by `npm run generate`. Do not edit.

export interface paths {
  '/api/v1/audit': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List counts of attempts that belong to no workspace */
    get: operations['InstanceAuditController_search'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/audit/public-key': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get the public key that checkpoints are signed with */
    get: operations['InstanceAuditController_publicKey'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/instance': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get Toolgate's version and public URLs */
    get: operations['InstanceController_get'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/invitations/accept': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Accept an invitation, and sign in */
    post: operations['SignInController_accept'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/invitations/inspect': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** See what an invitation is for */
    post: operations['SignInController_inspect'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/oauth/callback': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** The page to which an upstream's authorization server sends the browser back */
    get: operations['CallbackController_callback'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/operator-keys': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List operator keys */
    get: operations['OperatorKeyController_list'];
    put?: never;
    /** Make a key that does all that the admin key does, except this */
    post: operations['OperatorKeyController_issue'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/operator-keys/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Revoke an operator key, and in every workspace what was made with it */
    delete: operations['OperatorKeyController_revoke'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/providers': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the providers that Toolgate ships */
    get: operations['BuiltInProviderController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/session': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Who is signed in, and their workspaces */
    get: operations['SignInController_current'];
    put?: never;
    /** Sign in with a password */
    post: operations['SignInController_signIn'];
    /** Sign out */
    delete: operations['SignInController_signOut'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/session/link': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Sign in with the token of a one-time link */
    post: operations['SignInController_signInByLink'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/session/methods': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** The ways in which people can sign in */
    get: operations['SsoController_methods'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/session/password': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** Set or change your password, which ends your other sessions */
    put: operations['SignInController_changePassword'];
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/session/second-factor': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Get a secret for your authenticator app. It counts once you confirm it */
    post: operations['SecondFactorController_begin'];
    /** Remove your second factor, which ends your other sessions */
    delete: operations['SecondFactorController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/session/second-factor/confirm': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Confirm your second factor by a code, which ends your other sessions */
    post: operations['SecondFactorController_confirm'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/session/second-factor/recovery-codes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Replace your recovery codes */
    post: operations['SecondFactorController_replaceRecoveryCodes'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/signing-keys/rotate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Rotate Toolgate's own signing keys */
    post: operations['SigningKeyController_rotate'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/sso': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get the settings of single sign-on */
    get: operations['SsoController_get'];
    /** Set up single sign-on, or replace its settings */
    put: operations['SsoController_set'];
    post?: never;
    /** End single sign-on, which suspends everybody who used it */
    delete: operations['SsoController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/sso/identities/{email}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Unlink an account, which is suspended until somebody signs in with its address */
    delete: operations['SsoController_unlink'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/sso/preview': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** See who would lose what by new settings of single sign-on, or by its end */
    post: operations['SsoController_preview'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/sso/test': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Begin a test sign-in with settings that are not saved. It changes nothing */
    post: operations['SsoController_test'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List workspaces */
    get: operations['WorkspaceController_list'];
    put?: never;
    /** Create a workspace */
    post: operations['WorkspaceController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a workspace */
    get: operations['WorkspaceController_get'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Change a workspace */
    patch: operations['WorkspaceController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List accounts */
    get: operations['AccountController_list'];
    put?: never;
    /** Add an account at a provider's API */
    post: operations['AccountController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get an account */
    get: operations['AccountController_get'];
    put?: never;
    post?: never;
    /** Remove an account with its tokens and rules */
    delete: operations['AccountController_remove'];
    options?: never;
    head?: never;
    /** Change an account; a missing or blank secret keeps the stored one */
    patch: operations['AccountController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/changes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the changes to an account's provider that wait to be accepted */
    get: operations['AccountController_listChanges'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/changes/accept': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Accept changes to an account's provider, for all of its accounts */
    post: operations['AccountController_acceptChanges'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/connect': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Start signing in at the authorization server */
    post: operations['AccountGrantController_connect'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/credential': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** See whether you have entered a token of your own */
    get: operations['AccountOwnCredentialController_view'];
    /** Enter your own token, in place of any earlier one */
    put: operations['AccountOwnCredentialController_enter'];
    post?: never;
    /** Remove your own token */
    delete: operations['AccountOwnCredentialController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/disconnect': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Revoke your OAuth grant, or the shared one */
    post: operations['AccountGrantController_disconnect'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/grant': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get the state of your OAuth grant, or of the shared one */
    get: operations['AccountGrantController_view'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/labels': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Set the labels of some scopes, or with "*" of all; null gives back the provider's */
    patch: operations['AccountController_setLabels'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/operations': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List an account's operations, which are its typed tools */
    get: operations['AccountController_listOperations'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/preview': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Say what a change to an account would end, without making it */
    post: operations['AccountController_preview'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/risks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Set the risk class of some scopes; null gives back the provider's */
    patch: operations['AccountController_setRisks'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/scopes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the scopes that an account's rules can name */
    get: operations['AccountController_scopes'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/shapes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the shapes of an account's tools */
    get: operations['AccountShapeController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/sign-ins': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List who has connected an account */
    get: operations['AccountController_signIns'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/accounts/{label}/tools/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a tool's shape */
    get: operations['AccountShapeController_get'];
    /** Give a tool another name or description, or fix some of its arguments */
    put: operations['AccountShapeController_set'];
    post?: never;
    /** Remove a tool's shape */
    delete: operations['AccountShapeController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/activity': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Count calls, errors, decisions and durations over time */
    get: operations['AuditController_activity'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/agents': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List agents */
    get: operations['AgentController_list'];
    put?: never;
    /** Create an agent */
    post: operations['AgentController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/agents/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get an agent */
    get: operations['AgentController_get'];
    put?: never;
    post?: never;
    /** Remove an agent with its keys and rules */
    delete: operations['AgentController_remove'];
    options?: never;
    head?: never;
    /** Change an agent; `servers` and `accounts` each replace that list */
    patch: operations['AgentController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/agents/{name}/accounts/{label}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** Map one account to a bound agent */
    put: operations['AgentController_mapAccount'];
    post?: never;
    /** Take one account away from an agent */
    delete: operations['AgentController_unmapAccount'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/agents/{name}/capabilities': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the tools and scopes of shared connections that an agent reaches, each with its effect */
    get: operations['AgentController_capabilities'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/agents/{name}/identities': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List an agent's workload identities */
    get: operations['WorkloadController_listOfAgent'];
    put?: never;
    /** Let a workload call as a bound agent with its own OIDC token, or give its identity another `ca` or `jwks` */
    post: operations['WorkloadController_add'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/agents/{name}/identities/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Remove a workload identity; its tokens stop working at once */
    delete: operations['WorkloadController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/agents/{name}/keys': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List an agent's keys */
    get: operations['KeyController_listOfAgent'];
    put?: never;
    /** Issue a key for a bound agent */
    post: operations['KeyController_issueForAgent'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/agents/{name}/servers/{label}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** Map one server to a bound agent */
    put: operations['AgentController_map'];
    post?: never;
    /** Take one server away from an agent */
    delete: operations['AgentController_unmap'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/approvals': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List approvals, newest first; members see their own, and those for their groups */
    get: operations['ApprovalController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/approvals/deny': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Deny many calls at once */
    post: operations['ApprovalController_denyMany'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/approvals/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get an approval with its exact arguments */
    get: operations['ApprovalController_get'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/approvals/{id}/decision': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Approve or deny a call */
    post: operations['ApprovalController_decide'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/audit': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Search a workspace's audit log, newest first; members see their own calls */
    get: operations['AuditController_search'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/audit/export': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Download the audit log as JSON Lines or CSV; members get their own calls */
    get: operations['AuditController_export'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/audit/sinks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the sinks of the audit log, each with its status and lag */
    get: operations['SinkController_list'];
    put?: never;
    /** Stream the audit log to a URL */
    post: operations['SinkController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/audit/sinks/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a sink */
    get: operations['SinkController_get'];
    put?: never;
    post?: never;
    /** Remove a sink */
    delete: operations['SinkController_remove'];
    options?: never;
    head?: never;
    /** Change a sink's name, URL or headers; it keeps its place in the log */
    patch: operations['SinkController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/audit/sinks/{id}/adopt': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Become the owner of a sink, and so vouch for where it sends */
    post: operations['SinkController_adopt'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/audit/sinks/{id}/test': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Send a sink its latest record again, and tell how that went */
    post: operations['SinkController_test'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/audit/verification': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get the result of the last check of the audit chain */
    get: operations['AuditController_verification'];
    put?: never;
    /** Check the whole audit chain; a long one is still running when this answers */
    post: operations['AuditController_verify'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/audit/{id}/payload': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a call's arguments and result; each reading is recorded */
    get: operations['PayloadController_get'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/calls': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Try a tool as the person who is signed in, under policy and audit */
    post: operations['TrialController_call'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/calls/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a call that you have tried */
    get: operations['TrialController_get'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/grants': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the state of every OAuth grant that you look after */
    get: operations['GrantListController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/groups': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List groups */
    get: operations['GroupController_list'];
    put?: never;
    /** Create a group */
    post: operations['GroupController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/groups/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Remove a group with its rules, unless a mapping of single sign-on names it */
    delete: operations['GroupController_remove'];
    options?: never;
    head?: never;
    /** Replace the servers that a group is granted */
    patch: operations['GroupController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/groups/{name}/uses': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** See what names a group, before removing it */
    get: operations['GroupController_uses'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/hosting': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Say whether servers can be hosted, and which folders they may mount */
    get: operations['HostingController_get'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/identities': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the workload identities of all agents */
    get: operations['WorkloadController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/inspections': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the inspections that you manage */
    get: operations['InspectionController_list'];
    put?: never;
    /** Add an inspection */
    post: operations['InspectionController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/inspections/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read an inspection */
    get: operations['InspectionController_get'];
    put?: never;
    post?: never;
    /** Remove an inspection */
    delete: operations['InspectionController_remove'];
    options?: never;
    head?: never;
    /** Change an inspection, except for what it covers */
    patch: operations['InspectionController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/invitations': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List open invitations */
    get: operations['PeopleController_listInvitations'];
    put?: never;
    /** Make a one-time link by which a person joins and signs in */
    post: operations['PeopleController_invite'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/invitations/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Withdraw an invitation */
    delete: operations['PeopleController_withdraw'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/keys': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the keys that you manage */
    get: operations['KeyController_list'];
    put?: never;
    /** Issue a key of any kind that your role permits */
    post: operations['KeyController_issue'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/keys/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Revoke a key that you manage */
    delete: operations['KeyController_revoke'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/keys/{id}/rotate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Replace a key that you could create; the old one works for an overlap */
    post: operations['KeyController_rotate'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/live': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Follow approvals, catalogues and changes as server-sent events */
    get: operations['LiveController_follow'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/marks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the callers that have marks; members see their own */
    get: operations['MarkController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/marks/clear': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Clear the marks of an agent or a person; members clear their own */
    post: operations['MarkController_clear'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/nats-access': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Give a new inbox, and the permissions block for one platform's NATS user */
    get: operations['WorkspaceController_natsAccess'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/people': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List people */
    get: operations['PeopleController_list'];
    put?: never;
    /** Add a person who does not sign in, such as a user of a platform */
    post: operations['PeopleController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/people/{person}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a person; members can get only "me" */
    get: operations['PeopleController_get'];
    put?: never;
    post?: never;
    /** Remove a person with their keys, invitations, rules and personal servers */
    delete: operations['PeopleController_remove'];
    options?: never;
    head?: never;
    /** Change a person's role or groups */
    patch: operations['PeopleController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/people/{person}/agents': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the agents that a personal key of yours may act through */
    get: operations['PeopleController_listAgents'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/people/{person}/payloads': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Erase the arguments and results of a person's calls so far, also if they have been removed */
    delete: operations['PayloadController_erase'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/people/{person}/second-factor': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Remove a person's lost second factor, for all their workspaces, and sign them out */
    delete: operations['SecondFactorController_reset'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/people/{person}/servers': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the servers that are available to you */
    get: operations['PeopleController_listServers'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/people/{person}/servers/{label}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** Switch a server on or off for yourself */
    put: operations['PeopleController_setSwitch'];
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/people/{person}/servers/{label}/tools': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the tools or scopes of a connection that you could call */
    get: operations['CallableController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/personal-connections': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List everybody's personal servers and accounts */
    get: operations['PersonalConnectionController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/personal-connections/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Switch a personal connection off so that its owner cannot enable it, or back on */
    patch: operations['PersonalConnectionController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/policy/apply': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Put a proposed change into force, all or nothing */
    post: operations['PolicyController_apply'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/policy/explain': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Give the effect and the deciding rule for a call that is not made */
    post: operations['PolicyController_explain'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/policy/simulate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Replay recent calls under a proposed change, and list those decided differently */
    post: operations['PolicyController_simulate'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/providers': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the workspace's own providers and those that Toolgate ships */
    get: operations['ProviderController_list'];
    put?: never;
    /** Add a provider */
    post: operations['ProviderController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/providers/import': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Add a provider from an OpenAPI document, or import one again */
    post: operations['ProviderController_import'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/providers/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a provider's whole definition */
    get: operations['ProviderController_get'];
    /** Replace one of the workspace's own providers */
    put: operations['ProviderController_replace'];
    post?: never;
    /** Remove one of the workspace's own providers */
    delete: operations['ProviderController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/providers/{id}/accounts': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List a provider's accounts, personal ones too */
    get: operations['ProviderController_accounts'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/providers/{id}/changes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the changes of a new import that wait to be accepted */
    get: operations['ProviderController_listChanges'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/providers/{id}/changes/accept': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Accept changes of a new import */
    post: operations['ProviderController_acceptChanges'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/quotas': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the quotas that you manage, with their use */
    get: operations['QuotaController_list'];
    put?: never;
    /** Add a quota */
    post: operations['QuotaController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/quotas/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a quota, with its use */
    get: operations['QuotaController_get'];
    put?: never;
    post?: never;
    /** Remove a quota */
    delete: operations['QuotaController_remove'];
    options?: never;
    head?: never;
    /** Change a quota, except for what and whom it covers. Its use stays */
    patch: operations['QuotaController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/removals': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the removed people whom single sign-on keeps out */
    get: operations['RemovalController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/removals/{email}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Lift a removal, so that the mappings of single sign-on apply to the person again */
    delete: operations['RemovalController_lift'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/rules': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the rules that you can change */
    get: operations['RuleController_list'];
    put?: never;
    /** Add a rule */
    post: operations['RuleController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/rules/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Remove a rule */
    delete: operations['RuleController_remove'];
    options?: never;
    head?: never;
    /** Change a rule, except for its connection, target and audience */
    patch: operations['RuleController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List servers */
    get: operations['ServerController_list'];
    put?: never;
    /** Register a server by its url, or host one by its command */
    post: operations['ServerController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a server */
    get: operations['ServerController_get'];
    put?: never;
    post?: never;
    /** Remove a server with its tools, grants, rules and secrets */
    delete: operations['ServerController_remove'];
    options?: never;
    head?: never;
    /** Change a server; a missing or blank token keeps the stored one */
    patch: operations['ServerController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/catalogue': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a server's stored catalogue */
    get: operations['ServerController_catalogue'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/changes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the new and changed tools that wait to be accepted */
    get: operations['ServerController_listChanges'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/changes/accept': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Accept new and changed tools */
    post: operations['ServerController_acceptChanges'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/connect': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Start signing in at the authorization server */
    post: operations['GrantController_connect'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/credential': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** See whether you have entered a token of your own */
    get: operations['OwnCredentialController_view'];
    /** Enter your own token, in place of any earlier one */
    put: operations['OwnCredentialController_enter'];
    post?: never;
    /** Remove your own token */
    delete: operations['OwnCredentialController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/disconnect': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Revoke your OAuth grant, or the shared one */
    post: operations['GrantController_disconnect'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/discover': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Connect to a server now and list what it offers */
    post: operations['ServerController_discover'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/grant': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get the state of your OAuth grant, or of the shared one */
    get: operations['GrantController_view'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/homes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Stop a hosted server's processes, and empty the homes of all its callers */
    delete: operations['ServerController_emptyHomes'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/labels': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Set the labels of some tools, or with "*" of all; null takes them away */
    patch: operations['ServerController_setLabels'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/logs': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a hosted server's log, and the hosts that it was refused */
    get: operations['ServerController_logs'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/preview': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Say what a change to a server would end, without making it */
    post: operations['ServerController_preview'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/risks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Set the risk class of some tools; null takes it away */
    patch: operations['ServerController_setRisks'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/shapes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the shapes of a server's tools */
    get: operations['ServerShapeController_list'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/sign-ins': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List who has connected a server */
    get: operations['ServerController_signIns'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/tools/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a tool's shape */
    get: operations['ServerShapeController_get'];
    /** Give a tool another name or description, or fix some of its arguments */
    put: operations['ServerShapeController_set'];
    post?: never;
    /** Remove a tool's shape */
    delete: operations['ServerShapeController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/servers/{label}/upgrade': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Have a hosted server's package installed anew, at the latest version that its arguments allow */
    post: operations['ServerController_upgrade'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/sign-in-links': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Make a link that signs a person in once, within an hour, without a password */
    post: operations['SignInController_issueLink'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/slack': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get the set-up for deciding in Slack, with its status */
    get: operations['SlackController_get'];
    /** Try the tokens and the channel, and save them if they work */
    put: operations['SlackController_set'];
    post?: never;
    /** Stop deciding in Slack, and delete the tokens and links */
    delete: operations['SlackController_remove'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/slack/codes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Get a command that links the Slack user who sends it to you */
    post: operations['SlackController_createCode'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/slack/links': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List who is linked to a Slack user; only admins and auditors see those of others */
    get: operations['SlackController_listLinks'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/slack/links/{person}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** Let a Slack user decide as a person, on your word */
    put: operations['SlackController_link'];
    post?: never;
    /** End your own link, or as an admin anybody's */
    delete: operations['SlackController_unlink'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/slack/manifest': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get the manifest from which Slack creates the app */
    get: operations['SlackController_manifest'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/webhooks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List webhooks, each with its status */
    get: operations['WebhookController_list'];
    put?: never;
    /** Add a webhook */
    post: operations['WebhookController_create'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/webhooks/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Get a webhook */
    get: operations['WebhookController_get'];
    put?: never;
    post?: never;
    /** Remove a webhook */
    delete: operations['WebhookController_remove'];
    options?: never;
    head?: never;
    /** Change a webhook's name, events or format */
    patch: operations['WebhookController_update'];
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/webhooks/{id}/deliveries': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List a webhook's latest 100 deliveries */
    get: operations['WebhookController_deliveries'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/v1/workspaces/{workspace}/webhooks/{id}/test': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Send a test event once, and tell how that went */
    post: operations['WebhookController_test'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/healthz': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: operations['HealthController_live'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/readyz': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: operations['HealthController_ready'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
}
export type webhooks = Record<string, never>;
export interface components {
  schemas: never;
  responses: never;
  parameters: never;
  requestBodies: never;
  headers: never;
  pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
  InstanceAuditController_search: {
    parameters: {
      query?: {
        kind?: 'call' | 'change' | 'count';
        /** @description The calls and changes that concern the connection with this label */
        connection?: string;
        /** @description Those that concern this agent */
        agent?: string;
        /** @description Those made by or for this person, or that concern them */
        person?: string;
        /** @description The calls of the workload whose token has this subject */
        subject?: string;
        tool?: string;
        decision?: 'allow' | 'review' | 'block';
        outcome?:
          | 'success'
          | 'error'
          | 'input_required'
          | 'task'
          | 'pending'
          | 'replayed'
          | 'denied'
          | 'expired'
          | 'refused'
          | 'withheld'
          | 'failed'
          | 'cancelled'
          | 'unknown';
        /** @description The calls that this observing rule or quota would have decided */
        observed?: string;
        /** @description Only the calls in which an inspection has found something */
        findings?: 'true';
        since?: string;
        until?: string;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List counts of attempts that belong to no workspace */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              /** @enum {string} */
              kind: 'call' | 'change' | 'count';
              workspace: string;
              /** Format: date-time */
              time: string;
              /** Format: uuid */
              keyId?: string;
              /** Format: uuid */
              agentId?: string;
              agent?: string;
              /** Format: uuid */
              personId?: string;
              person?: string;
              /** Format: uuid */
              connectionId?: string;
              connection?: string;
              /** @description MCP's, or for a request to an account HTTP's */
              method?: string;
              host?: string;
              /** @description Without the query */
              path?: string;
              /** @description The scope that decided, or "unmapped" */
              scope?: string;
              /** @description The id of the operation that decided, if it has one */
              operation?: string;
              /** @description Of the provider's answer */
              status?: number;
              /** @description The upstream's own name of the tool or prompt, or the resource's URI */
              tool?: string;
              /** @enum {string} */
              decision?: 'allow' | 'review' | 'block';
              /** @enum {string} */
              decidedBy?:
                | 'rule'
                | 'connection_default'
                | 'workspace_default'
                | 'reach'
                | 'changed_definition'
                | 'unmapped'
                | 'paused'
                | 'inspection';
              /** Format: uuid */
              approvalId?: string;
              approver?: string;
              /**
               * Format: uuid
               * @description Shared by the items of one MCP task
               */
              taskId?: string;
              /** @description JSON text, up to 64 KiB, for reviewed calls or all if the workspace asks. Kept beside the chain, for a time */
              arguments?: string;
              /** @description The call was to a personal server or account, so its arguments are the person's */
              personal?: boolean;
              /** @description Of a personal call: the workspace let managers read such arguments then */
              argumentsShared?: boolean;
              /** Format: uuid */
              ruleId?: string;
              ruleName?: string;
              /**
               * Format: uuid
               * @description The quota that refused the call
               */
              quotaId?: string;
              quotaName?: string;
              /** @description Rules that applied, and did not decide */
              alsoMatched?: string[];
              /** @description What the rules and quotas that only observe would have done */
              observed?: {
                /** Format: uuid */
                ruleId?: string;
                /** Format: uuid */
                quotaId?: string;
                /** @enum {string} */
                effect: 'allow' | 'review' | 'block';
              }[];
              /** @description What inspections have found, and where */
              findings?: {
                /** Format: uuid */
                inspectionId: string;
                /** @enum {string} */
                on: 'arguments' | 'results';
                /** @description Its name, or "unreadable" for content that could not be inspected */
                detector: string;
                /** @description Such as arguments.body or content[0].text. It never holds what was found */
                place: string;
                /** @description How often it was found there */
                count: number;
                /** @enum {string} */
                action: 'flag' | 'redact' | 'review' | 'block';
              }[];
              /** @description Those of its tool or scopes, as in call.labels */
              labels?: string[];
              /** @description The caller's marks, if they were read to decide it */
              seen?: string[];
              /** @description The labels with which its result has marked the caller */
              marked?: string[];
              argumentDigest?: string;
              /** @description Present if its result was kept beside the chain */
              resultDigest?: string;
              traceId?: string;
              /** @enum {string} */
              outcome?:
                | 'running'
                | 'success'
                | 'error'
                | 'input_required'
                | 'task'
                | 'pending'
                | 'replayed'
                | 'denied'
                | 'expired'
                | 'refused'
                | 'withheld'
                | 'failed'
                | 'cancelled'
                | 'unknown';
              /** @description Why Toolgate refused or failed the attempt */
              code?: string;
              durationMs?: number;
              actor?: string;
              action?: string;
              /** @description What was changed. Of a workload's call, the subject of its token */
              subject?: string;
              details?: {
                [key: string]: unknown;
              };
              count?: number;
              sequence: number;
              hash: string;
            }[];
            nextCursor: string | null;
            /** @description Recent records may be missing, because the audit service is behind. Ask again later */
            incomplete: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  InstanceAuditController_publicKey: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get the public key that checkpoints are signed with */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description One key for each version */
            pem: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  InstanceController_get: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get Toolgate's version and public URLs */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            version: string;
            adminUrl: string;
            edgeUrl: string;
            /** @description To register with a provider or an authorization server */
            redirectUri: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SignInController_accept: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          token: string;
          password: string;
          name?: string;
          /** @description Of an account with a second factor: the code of its app, or a recovery code */
          code?: string;
        };
      };
    };
    responses: {
      /** @description Accept an invitation, and sign in */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string;
            name: string;
            hasPassword: boolean;
            /** @description This session may set a password without giving the present one */
            canSetPassword: boolean;
            hasSecondFactor: boolean;
            recoveryCodesLeft: number;
            /** @description The ids of the workspaces that refuse this session until they have a second factor */
            needsSecondFactorIn: string[];
            workspaces: {
              id: string;
              name: string;
              /** @enum {string} */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
            }[];
            /** @description The workspaces in which they are suspended */
            suspendedIn: {
              id: string;
              name: string;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SignInController_inspect: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          token: string;
        };
      };
    };
    responses: {
      /** @description See what an invitation is for */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            workspace: string;
            workspaceName: string;
            email: string;
            /** @enum {string} */
            role: 'admin' | 'power_user' | 'auditor' | 'member';
            /** @description If so, accepting takes its password; otherwise it sets one */
            hasAccount: boolean;
            /** @description Accepting replaces an account's password, and ends its keys and sessions */
            resetsPassword: boolean;
            /** @description Why it cannot be accepted at present */
            obstacle: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  CallbackController_callback: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The page to which an upstream's authorization server sends the browser back */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  OperatorKeyController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List operator keys */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              name: string;
              prefix: string;
              /** @description How much was made with it, at any depth, and so ends when it is revoked or expires */
              dependents: {
                keys: number;
                invitations: number;
                webhooks: number;
                outsideServices: number;
              };
              /**
               * Format: date-time
               * @description Up to a few seconds behind. Null if no use is recorded
               */
              lastUsedAt: string | null;
              /** Format: date-time */
              createdAt: string;
              /** Format: date-time */
              expiresAt: string | null;
              /** Format: date-time */
              revokedAt: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  OperatorKeyController_issue: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Who or what has it. The audit log names it */
          name: string;
          /** Format: date-time */
          expiresAt?: string | null;
        };
      };
    };
    responses: {
      /** @description Make a key that does all that the admin key does, except this */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            prefix: string;
            /** @description How much was made with it, at any depth, and so ends when it is revoked or expires */
            dependents: {
              keys: number;
              invitations: number;
              webhooks: number;
              outsideServices: number;
            };
            /**
             * Format: date-time
             * @description Up to a few seconds behind. Null if no use is recorded
             */
            lastUsedAt: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string | null;
            /** Format: date-time */
            revokedAt: string | null;
            /** @description Shown this once */
            key: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  OperatorKeyController_revoke: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Revoke an operator key, and in every workspace what was made with it */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  BuiltInProviderController_list: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the providers that Toolgate ships */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              name: string;
              description?: string;
              /** @description The first is the default */
              hosts: string[];
              tenant?: {
                /** @description If the tenant is a host */
                suffixes?: string[];
                /** @description If it is a name in the path of the OAuth URLs */
                default?: string;
                example: string;
              };
              /**
               * @description From a machine-readable description; the main API from documentation; common endpoints
               * @enum {string}
               */
              coverage?: 'generated' | 'main' | 'common';
              /** @description The workspace's own */
              custom: boolean;
              /** @description Composio can connect any provider that it knows, and an account of the workspace's own may have none */
              authTypes: ('oauth' | 'api_key')[];
              apiKeyHint?: string;
              endpointCount: number;
              /** @description Of the workspace's own */
              operationCount?: number;
              /** @description Of the workspace's own: how many wait to be accepted */
              pendingChanges?: number;
              /** @description If it was imported */
              source?: {
                /** @description With "***" in place of what may be a secret. Null if a document was sent */
                url: string | null;
                /** @description The fields of the import, which the next one keeps */
                settings: {
                  [key: string]: unknown;
                };
                /** @description It has been replaced since */
                edited: boolean;
              };
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SignInController_current: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Who is signed in, and their workspaces */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string;
            name: string;
            hasPassword: boolean;
            /** @description This session may set a password without giving the present one */
            canSetPassword: boolean;
            hasSecondFactor: boolean;
            recoveryCodesLeft: number;
            /** @description The ids of the workspaces that refuse this session until they have a second factor */
            needsSecondFactorIn: string[];
            workspaces: {
              id: string;
              name: string;
              /** @enum {string} */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
            }[];
            /** @description The workspaces in which they are suspended */
            suspendedIn: {
              id: string;
              name: string;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SignInController_signIn: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          email: string;
          password: string;
          /** @description Of an account with a second factor: the code of its app, or a recovery code */
          code?: string;
        };
      };
    };
    responses: {
      /** @description Sign in with a password */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string;
            name: string;
            hasPassword: boolean;
            /** @description This session may set a password without giving the present one */
            canSetPassword: boolean;
            hasSecondFactor: boolean;
            recoveryCodesLeft: number;
            /** @description The ids of the workspaces that refuse this session until they have a second factor */
            needsSecondFactorIn: string[];
            workspaces: {
              id: string;
              name: string;
              /** @enum {string} */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
            }[];
            /** @description The workspaces in which they are suspended */
            suspendedIn: {
              id: string;
              name: string;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SignInController_signOut: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Sign out */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SignInController_signInByLink: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          token: string;
          /** @description Of an account with a second factor: the code of its app, or a recovery code */
          code?: string;
        };
      };
    };
    responses: {
      /** @description Sign in with the token of a one-time link */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string;
            name: string;
            hasPassword: boolean;
            /** @description This session may set a password without giving the present one */
            canSetPassword: boolean;
            hasSecondFactor: boolean;
            recoveryCodesLeft: number;
            /** @description The ids of the workspaces that refuse this session until they have a second factor */
            needsSecondFactorIn: string[];
            workspaces: {
              id: string;
              name: string;
              /** @enum {string} */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
            }[];
            /** @description The workspaces in which they are suspended */
            suspendedIn: {
              id: string;
              name: string;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SsoController_methods: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The ways in which people can sign in */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            password: boolean;
            sso: {
              name: string;
            } | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SignInController_changePassword: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description The present one. Not needed if the session has `canSetPassword` */
          password?: string;
          newPassword: string;
        };
      };
    };
    responses: {
      /** @description Set or change your password, which ends your other sessions */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string;
            name: string;
            hasPassword: boolean;
            /** @description This session may set a password without giving the present one */
            canSetPassword: boolean;
            hasSecondFactor: boolean;
            recoveryCodesLeft: number;
            /** @description The ids of the workspaces that refuse this session until they have a second factor */
            needsSecondFactorIn: string[];
            workspaces: {
              id: string;
              name: string;
              /** @enum {string} */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
            }[];
            /** @description The workspaces in which they are suspended */
            suspendedIn: {
              id: string;
              name: string;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SecondFactorController_begin: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          password: string;
        };
      };
    };
    responses: {
      /** @description Get a secret for your authenticator app. It counts once you confirm it */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description In Base32, to type into an authenticator app. Shown this once */
            secret: string;
            /** @description The same as an otpauth: URI */
            uri: string;
            /** @description That URI as a QR code: a data: URL of an SVG image */
            qrCode: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SecondFactorController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          password?: string;
          /** @description Of an account with a second factor: the code of its app, or a recovery code */
          code?: string;
        };
      };
    };
    responses: {
      /** @description Remove your second factor, which ends your other sessions */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SecondFactorController_confirm: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          code: string;
        };
      };
    };
    responses: {
      /** @description Confirm your second factor by a code, which ends your other sessions */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Each stands for a code once. Shown this once */
            recoveryCodes: string[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SecondFactorController_replaceRecoveryCodes: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          password?: string;
          /** @description Of an account with a second factor: the code of its app, or a recovery code */
          code?: string;
        };
      };
    };
    responses: {
      /** @description Replace your recovery codes */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Each stands for a code once. Shown this once */
            recoveryCodes: string[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SigningKeyController_rotate: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description All of them, unless given */
          only?: ('access_tokens' | 'identity_assertions' | 'audit')[];
          /** @description After a leak: the access tokens and statements that were signed before are refused at once */
          dropOld?: boolean;
        };
      };
    };
    responses: {
      /** @description Rotate Toolgate's own signing keys */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            keys: {
              keyId: string;
              /**
               * Format: date-time
               * @description Up to a minute ahead, if verifiers may not know the key yet
               */
              signsFrom: string;
              /** @enum {string} */
              purpose: 'access_tokens' | 'identity_assertions' | 'audit';
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SsoController_get: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get the settings of single sign-on */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /**
             * @description Shown on the button
             * @default single sign-on
             */
            name: string;
            issuer: string;
            clientId: string;
            /**
             * @default [
             *       "openid",
             *       "email",
             *       "profile",
             *       "offline_access"
             *     ]
             */
            scopes: string[];
            /**
             * @description Further parameters of the authorization request. An empty value leaves one out
             * @default {}
             */
            parameters: {
              [key: string]: string;
            };
            /** @default groups */
            groupsClaim: string;
            /**
             * @description Take an address as verified if `email_verified` is missing
             * @default false
             */
            trustEmails: boolean;
            /** @default true */
            passwordSignIn: boolean;
            mappings: {
              /** @description A value of the groups claim, or "*" for everybody */
              providerGroup: string;
              workspace: string;
              /**
               * @default member
               * @enum {string}
               */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
              /**
               * @description The workspace's groups that it gives
               * @default []
               */
              groups: string[];
            }[];
            /** @description Register these at the provider */
            redirectUris: string[];
            /** @description How many people with access the provider gave no refresh token for */
            withoutRefreshToken: number;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SsoController_set: {
    parameters: {
      query?: {
        /** @description Go ahead even if a workspace is left without an admin who can sign in */
        force?: 'true' | 'false';
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @description Shown on the button
           * @default single sign-on
           */
          name?: string;
          issuer: string;
          clientId: string;
          /**
           * @default [
           *       "openid",
           *       "email",
           *       "profile",
           *       "offline_access"
           *     ]
           */
          scopes?: string[];
          /**
           * @description Further parameters of the authorization request. An empty value leaves one out
           * @default {}
           */
          parameters?: {
            [key: string]: string;
          };
          /** @default groups */
          groupsClaim?: string;
          /**
           * @description Take an address as verified if `email_verified` is missing
           * @default false
           */
          trustEmails?: boolean;
          /** @default true */
          passwordSignIn?: boolean;
          mappings: {
            /** @description A value of the groups claim, or "*" for everybody */
            providerGroup: string;
            workspace: string;
            /**
             * @default member
             * @enum {string}
             */
            role?: 'admin' | 'power_user' | 'auditor' | 'member';
            /**
             * @description The workspace's groups that it gives
             * @default []
             */
            groups?: string[];
          }[];
          /** @description Missing or blank keeps the stored one, unless the issuer or the client id changes */
          clientSecret?: string;
        };
      };
    };
    responses: {
      /** @description Set up single sign-on, or replace its settings */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /**
             * @description Shown on the button
             * @default single sign-on
             */
            name: string;
            issuer: string;
            clientId: string;
            /**
             * @default [
             *       "openid",
             *       "email",
             *       "profile",
             *       "offline_access"
             *     ]
             */
            scopes: string[];
            /**
             * @description Further parameters of the authorization request. An empty value leaves one out
             * @default {}
             */
            parameters: {
              [key: string]: string;
            };
            /** @default groups */
            groupsClaim: string;
            /**
             * @description Take an address as verified if `email_verified` is missing
             * @default false
             */
            trustEmails: boolean;
            /** @default true */
            passwordSignIn: boolean;
            mappings: {
              /** @description A value of the groups claim, or "*" for everybody */
              providerGroup: string;
              workspace: string;
              /**
               * @default member
               * @enum {string}
               */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
              /**
               * @description The workspace's groups that it gives
               * @default []
               */
              groups: string[];
            }[];
            /** @description Register these at the provider */
            redirectUris: string[];
            /** @description How many people with access the provider gave no refresh token for */
            withoutRefreshToken: number;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SsoController_remove: {
    parameters: {
      query?: {
        /** @description Go ahead even if a workspace is left without an admin who can sign in */
        force?: 'true' | 'false';
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description End single sign-on, which suspends everybody who used it */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SsoController_unlink: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        email: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Unlink an account, which is suspended until somebody signs in with its address */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SsoController_preview: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description What would be saved. Without it, the end of single sign-on */
          settings?: {
            /**
             * @description Shown on the button
             * @default single sign-on
             */
            name?: string;
            issuer: string;
            clientId: string;
            /**
             * @default [
             *       "openid",
             *       "email",
             *       "profile",
             *       "offline_access"
             *     ]
             */
            scopes?: string[];
            /**
             * @description Further parameters of the authorization request. An empty value leaves one out
             * @default {}
             */
            parameters?: {
              [key: string]: string;
            };
            /** @default groups */
            groupsClaim?: string;
            /**
             * @description Take an address as verified if `email_verified` is missing
             * @default false
             */
            trustEmails?: boolean;
            /** @default true */
            passwordSignIn?: boolean;
            mappings: {
              /** @description A value of the groups claim, or "*" for everybody */
              providerGroup: string;
              workspace: string;
              /**
               * @default member
               * @enum {string}
               */
              role?: 'admin' | 'power_user' | 'auditor' | 'member';
              /**
               * @description The workspace's groups that it gives
               * @default []
               */
              groups?: string[];
            }[];
            /** @description Missing or blank keeps the stored one, unless the issuer or the client id changes */
            clientSecret?: string;
          } | null;
        };
      };
    };
    responses: {
      /** @description See who would lose what by new settings of single sign-on, or by its end */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Going by the groups that the provider last gave */
            suspended: {
              email: string;
              workspaces: string[];
            }[];
            /** @description Admins who get another role, which ends their invitations, webhooks and platform keys */
            demoted: {
              email: string;
              workspaces: string[];
            }[];
            /** @description Those whose password stops working, since passwords are turned off */
            signedOut: string[];
            /** @description Who loses their password or more when they first sign in through this provider */
            firstSignIns: {
              email: string;
              hasPassword: boolean;
              losses: string[];
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SsoController_test: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @description Shown on the button
           * @default single sign-on
           */
          name?: string;
          issuer: string;
          clientId: string;
          /**
           * @default [
           *       "openid",
           *       "email",
           *       "profile",
           *       "offline_access"
           *     ]
           */
          scopes?: string[];
          /**
           * @description Further parameters of the authorization request. An empty value leaves one out
           * @default {}
           */
          parameters?: {
            [key: string]: string;
          };
          /** @default groups */
          groupsClaim?: string;
          /**
           * @description Take an address as verified if `email_verified` is missing
           * @default false
           */
          trustEmails?: boolean;
          /** @default true */
          passwordSignIn?: boolean;
          mappings: {
            /** @description A value of the groups claim, or "*" for everybody */
            providerGroup: string;
            workspace: string;
            /**
             * @default member
             * @enum {string}
             */
            role?: 'admin' | 'power_user' | 'auditor' | 'member';
            /**
             * @description The workspace's groups that it gives
             * @default []
             */
            groups?: string[];
          }[];
          /** @description Missing or blank keeps the stored one, unless the issuer or the client id changes */
          clientSecret?: string;
        };
      };
    };
    responses: {
      /** @description Begin a test sign-in with settings that are not saved. It changes nothing */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Open it in a browser, once. The page that follows the sign-in shows the result */
            url: string;
            /** Format: date-time */
            expiresAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkspaceController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List workspaces */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
              paused: boolean;
              /** @description Told to its callers. It ends with the pause */
              pauseReason: string | null;
              name: string;
              /** @enum {string} */
              defaultEffect: 'allow' | 'review' | 'block';
              /** @description Keep the arguments of every call in the audit log, not only of reviewed ones */
              auditArguments: boolean;
              /** @description Keep the result of every call beside the audit log, for admins and auditors */
              auditResults: boolean;
              /** @description Let managers read the arguments of calls to personal servers and accounts, and admins their results. Members are told */
              sharePersonalArguments: boolean;
              /** @description Admins and power users who sign in by password can do nothing here until they have a second factor. Their keys go on working */
              requireSecondFactor: boolean;
              /** @description Where people's own tokens may be sent */
              tokenForwardingOrigins: string[];
              /** @description A caller's marks lapse when it has made no call for this long. An hour unless set */
              markQuietSeconds: number;
              /**
               * @description Who may have personal servers and accounts. "groups" means managers and the members of personalGroups
               * @enum {string}
               */
              personalConnections: 'everyone' | 'groups' | 'managers' | 'nobody';
              personalGroups: string[];
              /** @description The hosts that personal servers and accounts may have. ["*"] is any, and [] none */
              personalHosts: string[];
              /** @description The hosts of the outside services that inspect calls to personal servers and accounts too */
              personalCallsSentTo: string[];
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkspaceController_create: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
          paused?: boolean;
          /** @description Told to its callers. It ends with the pause */
          pauseReason?: string | null;
          name?: string;
          /** @enum {string} */
          defaultEffect?: 'allow' | 'review' | 'block';
          /** @description Keep the arguments of every call in the audit log, not only of reviewed ones */
          auditArguments?: boolean;
          /** @description Keep the result of every call beside the audit log, for admins and auditors */
          auditResults?: boolean;
          /** @description Let managers read the arguments of calls to personal servers and accounts, and admins their results. Members are told */
          sharePersonalArguments?: boolean;
          /** @description Admins and power users who sign in by password can do nothing here until they have a second factor. Their keys go on working */
          requireSecondFactor?: boolean;
          /** @description Where people's own tokens may be sent */
          tokenForwardingOrigins?: string[];
          /** @description A caller's marks lapse when it has made no call for this long. An hour unless set */
          markQuietSeconds?: number;
          /**
           * @description Who may have personal servers and accounts. "groups" means managers and the members of personalGroups
           * @enum {string}
           */
          personalConnections?: 'everyone' | 'groups' | 'managers' | 'nobody';
          personalGroups?: string[];
          /** @description The hosts that personal servers and accounts may have. ["*"] is any, and [] none */
          personalHosts?: string[];
          id: string;
        };
      };
    };
    responses: {
      /** @description Create a workspace */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            name: string;
            /** @enum {string} */
            defaultEffect: 'allow' | 'review' | 'block';
            /** @description Keep the arguments of every call in the audit log, not only of reviewed ones */
            auditArguments: boolean;
            /** @description Keep the result of every call beside the audit log, for admins and auditors */
            auditResults: boolean;
            /** @description Let managers read the arguments of calls to personal servers and accounts, and admins their results. Members are told */
            sharePersonalArguments: boolean;
            /** @description Admins and power users who sign in by password can do nothing here until they have a second factor. Their keys go on working */
            requireSecondFactor: boolean;
            /** @description Where people's own tokens may be sent */
            tokenForwardingOrigins: string[];
            /** @description A caller's marks lapse when it has made no call for this long. An hour unless set */
            markQuietSeconds: number;
            /**
             * @description Who may have personal servers and accounts. "groups" means managers and the members of personalGroups
             * @enum {string}
             */
            personalConnections: 'everyone' | 'groups' | 'managers' | 'nobody';
            personalGroups: string[];
            /** @description The hosts that personal servers and accounts may have. ["*"] is any, and [] none */
            personalHosts: string[];
            /** @description The hosts of the outside services that inspect calls to personal servers and accounts too */
            personalCallsSentTo: string[];
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkspaceController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a workspace */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            name: string;
            /** @enum {string} */
            defaultEffect: 'allow' | 'review' | 'block';
            /** @description Keep the arguments of every call in the audit log, not only of reviewed ones */
            auditArguments: boolean;
            /** @description Keep the result of every call beside the audit log, for admins and auditors */
            auditResults: boolean;
            /** @description Let managers read the arguments of calls to personal servers and accounts, and admins their results. Members are told */
            sharePersonalArguments: boolean;
            /** @description Admins and power users who sign in by password can do nothing here until they have a second factor. Their keys go on working */
            requireSecondFactor: boolean;
            /** @description Where people's own tokens may be sent */
            tokenForwardingOrigins: string[];
            /** @description A caller's marks lapse when it has made no call for this long. An hour unless set */
            markQuietSeconds: number;
            /**
             * @description Who may have personal servers and accounts. "groups" means managers and the members of personalGroups
             * @enum {string}
             */
            personalConnections: 'everyone' | 'groups' | 'managers' | 'nobody';
            personalGroups: string[];
            /** @description The hosts that personal servers and accounts may have. ["*"] is any, and [] none */
            personalHosts: string[];
            /** @description The hosts of the outside services that inspect calls to personal servers and accounts too */
            personalCallsSentTo: string[];
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkspaceController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
          paused?: boolean;
          /** @description Told to its callers. It ends with the pause */
          pauseReason?: string | null;
          name?: string;
          /** @enum {string} */
          defaultEffect?: 'allow' | 'review' | 'block';
          /** @description Keep the arguments of every call in the audit log, not only of reviewed ones */
          auditArguments?: boolean;
          /** @description Keep the result of every call beside the audit log, for admins and auditors */
          auditResults?: boolean;
          /** @description Let managers read the arguments of calls to personal servers and accounts, and admins their results. Members are told */
          sharePersonalArguments?: boolean;
          /** @description Admins and power users who sign in by password can do nothing here until they have a second factor. Their keys go on working */
          requireSecondFactor?: boolean;
          /** @description Where people's own tokens may be sent */
          tokenForwardingOrigins?: string[];
          /** @description A caller's marks lapse when it has made no call for this long. An hour unless set */
          markQuietSeconds?: number;
          /**
           * @description Who may have personal servers and accounts. "groups" means managers and the members of personalGroups
           * @enum {string}
           */
          personalConnections?: 'everyone' | 'groups' | 'managers' | 'nobody';
          personalGroups?: string[];
          /** @description The hosts that personal servers and accounts may have. ["*"] is any, and [] none */
          personalHosts?: string[];
        };
      };
    };
    responses: {
      /** @description Change a workspace */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            name: string;
            /** @enum {string} */
            defaultEffect: 'allow' | 'review' | 'block';
            /** @description Keep the arguments of every call in the audit log, not only of reviewed ones */
            auditArguments: boolean;
            /** @description Keep the result of every call beside the audit log, for admins and auditors */
            auditResults: boolean;
            /** @description Let managers read the arguments of calls to personal servers and accounts, and admins their results. Members are told */
            sharePersonalArguments: boolean;
            /** @description Admins and power users who sign in by password can do nothing here until they have a second factor. Their keys go on working */
            requireSecondFactor: boolean;
            /** @description Where people's own tokens may be sent */
            tokenForwardingOrigins: string[];
            /** @description A caller's marks lapse when it has made no call for this long. An hour unless set */
            markQuietSeconds: number;
            /**
             * @description Who may have personal servers and accounts. "groups" means managers and the members of personalGroups
             * @enum {string}
             */
            personalConnections: 'everyone' | 'groups' | 'managers' | 'nobody';
            personalGroups: string[];
            /** @description The hosts that personal servers and accounts may have. ["*"] is any, and [] none */
            personalHosts: string[];
            /** @description The hosts of the outside services that inspect calls to personal servers and accounts too */
            personalCallsSentTo: string[];
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List accounts */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              label: string;
              provider: string;
              tenant: string | null;
              personal: boolean;
              /** @description A shared connection has since taken its label. For its owner, the label still means this one */
              hidesShared: boolean;
              /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
              stopReason: string | null;
              name: string;
              /** @description Shown to the model in the instructions of the endpoint */
              description: string;
              enabled: boolean;
              /** @enum {string} */
              availability: 'granted' | 'opt_in' | 'everyone';
              /**
               * @description For calls that no rule matches; null for the workspace's
               * @enum {string|null}
               */
              defaultEffect: 'allow' | 'review' | 'block' | null;
              /** @description For all callers together; null for no limit */
              rateLimitPerSecond: number | null;
              callTimeoutSeconds: number | null;
              /** @description On each executor */
              maxConcurrentCalls: number | null;
              /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
              auditArguments: boolean | null;
              /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
              auditResults: boolean | null;
              /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
              assertIdentity: boolean;
              /** @description Up to 50 operations to list as tools. Null lists all of the workspace's own provider if it has no more, and otherwise none */
              listedOperations: {
                /** @default [] */
                tags: string[];
                /** @default [] */
                names: string[];
              } | null;
              auth: {
                /** @enum {string} */
                type: 'oauth' | 'api_key' | 'composio' | 'none';
                /** @enum {string} */
                grant?: 'shared' | 'per_person';
                clientId?: string;
                scope?: string;
                authConfigId?: string;
              };
              /** @description What the upstream must check the statement against. Null without assertIdentity */
              identityAssertion: {
                issuer: string;
                audience: string;
                jwksUrl: string;
              } | null;
              /** @description For mutual TLS */
              clientCertificate: {
                subject: string;
                issuer: string;
                /** Format: date-time */
                expiresAt: string;
                /** @description SHA-256 */
                fingerprint: string;
              } | null;
              /** @description The own names of the tools that have a shape */
              shapedTools: string[];
              /** @description The classes set in place of the provider's */
              risks: {
                [key: string]: 'read' | 'write' | 'destructive';
              };
              /** @description Set in place of the provider's, or on a personal account beside them */
              labels: {
                [key: string]: string[];
              };
              /** @description The base URL for each of the provider's hosts */
              proxyUrls: string[];
              /** Format: date-time */
              createdAt: string;
              /**
               * @description What real calls, sign-ins and discovery show. The reason is in health.error
               * @enum {string}
               */
              status:
                | 'unchecked'
                | 'healthy'
                | 'disabled'
                | 'not_connected'
                | 'needs_reconnect'
                | 'needs_scope'
                | 'needs_credential'
                | 'credential_refused'
                | 'unreachable'
                | 'failing';
              health: {
                /** @enum {string} */
                status: 'unknown' | 'healthy' | 'unhealthy';
                error: {
                  code: string;
                  message: string;
                } | null;
                pendingChanges: number;
              };
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          /** @description Shown to the model in the instructions of the endpoint */
          description?: string;
          enabled?: boolean;
          /** @enum {string} */
          availability?: 'granted' | 'opt_in' | 'everyone';
          /**
           * @description For calls that no rule matches; null for the workspace's
           * @enum {string|null}
           */
          defaultEffect?: 'allow' | 'review' | 'block' | null;
          /** @description For all callers together; null for no limit */
          rateLimitPerSecond?: number | null;
          callTimeoutSeconds?: number | null;
          /** @description On each executor */
          maxConcurrentCalls?: number | null;
          /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
          auditArguments?: boolean | null;
          /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
          auditResults?: boolean | null;
          /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
          assertIdentity?: boolean;
          auth:
            | {
                /** @enum {string} */
                type: 'oauth';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                /** @description Of the app that you have registered with the provider */
                clientId: string;
                /** @description Missing or blank keeps the stored one */
                clientSecret?: string;
                /** @description Asked for in place of the provider file's. Missing keeps the stored one; null removes it */
                scope?: string | null;
              }
            | {
                /** @enum {string} */
                type: 'api_key';
                /** @description Missing or blank keeps the stored one */
                key?: string;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              }
            | {
                /** @enum {string} */
                type: 'composio';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                authConfigId: string;
                /** @description Missing or blank keeps the stored one */
                apiKey?: string;
              }
            | {
                /** @enum {string} */
                type: 'none';
              };
          /** @description For an upstream that wants mutual TLS. Missing keeps the stored one; null removes it */
          clientCertificate?: {
            /** @description In PEM, with any intermediate certificates */
            certificate: string;
            /** @description In PEM, without a passphrase */
            privateKey: string;
          } | null;
          /** @description Up to 50 operations to list as tools. Null lists all of the workspace's own provider if it has no more, and otherwise none */
          listedOperations?: {
            /** @default [] */
            tags?: string[];
            /** @default [] */
            names?: string[];
          } | null;
          provider: string;
          label?: string;
          /** @description Your own host, for a provider that has one for each customer. At Microsoft, your tenant's id or domain */
          tenant?: string;
          /** @description For you alone */
          personal?: boolean;
        };
      };
    };
    responses: {
      /** @description Add an account at a provider's API */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            label: string;
            provider: string;
            tenant: string | null;
            personal: boolean;
            /** @description A shared connection has since taken its label. For its owner, the label still means this one */
            hidesShared: boolean;
            /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
            stopReason: string | null;
            name: string;
            /** @description Shown to the model in the instructions of the endpoint */
            description: string;
            enabled: boolean;
            /** @enum {string} */
            availability: 'granted' | 'opt_in' | 'everyone';
            /**
             * @description For calls that no rule matches; null for the workspace's
             * @enum {string|null}
             */
            defaultEffect: 'allow' | 'review' | 'block' | null;
            /** @description For all callers together; null for no limit */
            rateLimitPerSecond: number | null;
            callTimeoutSeconds: number | null;
            /** @description On each executor */
            maxConcurrentCalls: number | null;
            /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
            auditArguments: boolean | null;
            /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
            auditResults: boolean | null;
            /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
            assertIdentity: boolean;
            /** @description Up to 50 operations to list as tools. Null lists all of the workspace's own provider if it has no more, and otherwise none */
            listedOperations: {
              /** @default [] */
              tags: string[];
              /** @default [] */
              names: string[];
            } | null;
            auth: {
              /** @enum {string} */
              type: 'oauth' | 'api_key' | 'composio' | 'none';
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              authConfigId?: string;
            };
            /** @description What the upstream must check the statement against. Null without assertIdentity */
            identityAssertion: {
              issuer: string;
              audience: string;
              jwksUrl: string;
            } | null;
            /** @description For mutual TLS */
            clientCertificate: {
              subject: string;
              issuer: string;
              /** Format: date-time */
              expiresAt: string;
              /** @description SHA-256 */
              fingerprint: string;
            } | null;
            /** @description The own names of the tools that have a shape */
            shapedTools: string[];
            /** @description The classes set in place of the provider's */
            risks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description Set in place of the provider's, or on a personal account beside them */
            labels: {
              [key: string]: string[];
            };
            /** @description The base URL for each of the provider's hosts */
            proxyUrls: string[];
            /** Format: date-time */
            createdAt: string;
            /**
             * @description What real calls, sign-ins and discovery show. The reason is in health.error
             * @enum {string}
             */
            status:
              | 'unchecked'
              | 'healthy'
              | 'disabled'
              | 'not_connected'
              | 'needs_reconnect'
              | 'needs_scope'
              | 'needs_credential'
              | 'credential_refused'
              | 'unreachable'
              | 'failing';
            health: {
              /** @enum {string} */
              status: 'unknown' | 'healthy' | 'unhealthy';
              error: {
                code: string;
                message: string;
              } | null;
              pendingChanges: number;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get an account */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            label: string;
            provider: string;
            tenant: string | null;
            personal: boolean;
            /** @description A shared connection has since taken its label. For its owner, the label still means this one */
            hidesShared: boolean;
            /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
            stopReason: string | null;
            name: string;
            /** @description Shown to the model in the instructions of the endpoint */
            description: string;
            enabled: boolean;
            /** @enum {string} */
            availability: 'granted' | 'opt_in' | 'everyone';
            /**
             * @description For calls that no rule matches; null for the workspace's
             * @enum {string|null}
             */
            defaultEffect: 'allow' | 'review' | 'block' | null;
            /** @description For all callers together; null for no limit */
            rateLimitPerSecond: number | null;
            callTimeoutSeconds: number | null;
            /** @description On each executor */
            maxConcurrentCalls: number | null;
            /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
            auditArguments: boolean | null;
            /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
            auditResults: boolean | null;
            /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
            assertIdentity: boolean;
            /** @description Up to 50 operations to list as tools. Null lists all of the workspace's own provider if it has no more, and otherwise none */
            listedOperations: {
              /** @default [] */
              tags: string[];
              /** @default [] */
              names: string[];
            } | null;
            auth: {
              /** @enum {string} */
              type: 'oauth' | 'api_key' | 'composio' | 'none';
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              authConfigId?: string;
            };
            /** @description What the upstream must check the statement against. Null without assertIdentity */
            identityAssertion: {
              issuer: string;
              audience: string;
              jwksUrl: string;
            } | null;
            /** @description For mutual TLS */
            clientCertificate: {
              subject: string;
              issuer: string;
              /** Format: date-time */
              expiresAt: string;
              /** @description SHA-256 */
              fingerprint: string;
            } | null;
            /** @description The own names of the tools that have a shape */
            shapedTools: string[];
            /** @description The classes set in place of the provider's */
            risks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description Set in place of the provider's, or on a personal account beside them */
            labels: {
              [key: string]: string[];
            };
            /** @description The base URL for each of the provider's hosts */
            proxyUrls: string[];
            /** Format: date-time */
            createdAt: string;
            /**
             * @description What real calls, sign-ins and discovery show. The reason is in health.error
             * @enum {string}
             */
            status:
              | 'unchecked'
              | 'healthy'
              | 'disabled'
              | 'not_connected'
              | 'needs_reconnect'
              | 'needs_scope'
              | 'needs_credential'
              | 'credential_refused'
              | 'unreachable'
              | 'failing';
            health: {
              /** @enum {string} */
              status: 'unknown' | 'healthy' | 'unhealthy';
              error: {
                code: string;
                message: string;
              } | null;
              pendingChanges: number;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove an account with its tokens and rules */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          /** @description Shown to the model in the instructions of the endpoint */
          description?: string;
          enabled?: boolean;
          /** @enum {string} */
          availability?: 'granted' | 'opt_in' | 'everyone';
          /**
           * @description For calls that no rule matches; null for the workspace's
           * @enum {string|null}
           */
          defaultEffect?: 'allow' | 'review' | 'block' | null;
          /** @description For all callers together; null for no limit */
          rateLimitPerSecond?: number | null;
          callTimeoutSeconds?: number | null;
          /** @description On each executor */
          maxConcurrentCalls?: number | null;
          /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
          auditArguments?: boolean | null;
          /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
          auditResults?: boolean | null;
          /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
          assertIdentity?: boolean;
          auth?:
            | {
                /** @enum {string} */
                type: 'oauth';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                /** @description Of the app that you have registered with the provider */
                clientId: string;
                /** @description Missing or blank keeps the stored one */
                clientSecret?: string;
                /** @description Asked for in place of the provider file's. Missing keeps the stored one; null removes it */
                scope?: string | null;
              }
            | {
                /** @enum {string} */
                type: 'api_key';
                /** @description Missing or blank keeps the stored one */
                key?: string;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              }
            | {
                /** @enum {string} */
                type: 'composio';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                authConfigId: string;
                /** @description Missing or blank keeps the stored one */
                apiKey?: string;
              }
            | {
                /** @enum {string} */
                type: 'none';
              };
          /** @description For an upstream that wants mutual TLS. Missing keeps the stored one; null removes it */
          clientCertificate?: {
            /** @description In PEM, with any intermediate certificates */
            certificate: string;
            /** @description In PEM, without a passphrase */
            privateKey: string;
          } | null;
          /** @description Up to 50 operations to list as tools. Null lists all of the workspace's own provider if it has no more, and otherwise none */
          listedOperations?: {
            /** @default [] */
            tags?: string[];
            /** @default [] */
            names?: string[];
          } | null;
        };
      };
    };
    responses: {
      /** @description Change an account; a missing or blank secret keeps the stored one */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            label: string;
            provider: string;
            tenant: string | null;
            personal: boolean;
            /** @description A shared connection has since taken its label. For its owner, the label still means this one */
            hidesShared: boolean;
            /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
            stopReason: string | null;
            name: string;
            /** @description Shown to the model in the instructions of the endpoint */
            description: string;
            enabled: boolean;
            /** @enum {string} */
            availability: 'granted' | 'opt_in' | 'everyone';
            /**
             * @description For calls that no rule matches; null for the workspace's
             * @enum {string|null}
             */
            defaultEffect: 'allow' | 'review' | 'block' | null;
            /** @description For all callers together; null for no limit */
            rateLimitPerSecond: number | null;
            callTimeoutSeconds: number | null;
            /** @description On each executor */
            maxConcurrentCalls: number | null;
            /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
            auditArguments: boolean | null;
            /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
            auditResults: boolean | null;
            /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
            assertIdentity: boolean;
            /** @description Up to 50 operations to list as tools. Null lists all of the workspace's own provider if it has no more, and otherwise none */
            listedOperations: {
              /** @default [] */
              tags: string[];
              /** @default [] */
              names: string[];
            } | null;
            auth: {
              /** @enum {string} */
              type: 'oauth' | 'api_key' | 'composio' | 'none';
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              authConfigId?: string;
            };
            /** @description What the upstream must check the statement against. Null without assertIdentity */
            identityAssertion: {
              issuer: string;
              audience: string;
              jwksUrl: string;
            } | null;
            /** @description For mutual TLS */
            clientCertificate: {
              subject: string;
              issuer: string;
              /** Format: date-time */
              expiresAt: string;
              /** @description SHA-256 */
              fingerprint: string;
            } | null;
            /** @description The own names of the tools that have a shape */
            shapedTools: string[];
            /** @description The classes set in place of the provider's */
            risks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description Set in place of the provider's, or on a personal account beside them */
            labels: {
              [key: string]: string[];
            };
            /** @description The base URL for each of the provider's hosts */
            proxyUrls: string[];
            /** Format: date-time */
            createdAt: string;
            /**
             * @description What real calls, sign-ins and discovery show. The reason is in health.error
             * @enum {string}
             */
            status:
              | 'unchecked'
              | 'healthy'
              | 'disabled'
              | 'not_connected'
              | 'needs_reconnect'
              | 'needs_scope'
              | 'needs_credential'
              | 'credential_refused'
              | 'unreachable'
              | 'failing';
            health: {
              /** @enum {string} */
              status: 'unknown' | 'healthy' | 'unhealthy';
              error: {
                code: string;
                message: string;
              } | null;
              pendingChanges: number;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_listChanges: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the changes to an account's provider that wait to be accepted */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              /** @description The id of the operation, or "(provider)" for the provider's own fields */
              name: string;
              /** @enum {string} */
              change: 'added' | 'changed' | 'removed';
              /** @description Its endpoint, name, scope, risk and operation; or the provider's own fields */
              accepted: {
                [key: string]: unknown;
              } | null;
              /** @description Its endpoint, name, scope, risk and operation; or the provider's own fields */
              proposed: {
                [key: string]: unknown;
              } | null;
              diff: {
                path: string;
                before?: unknown;
                after?: unknown;
              }[];
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_acceptChanges: {
    parameters: {
      query?: {
        /** @description Replace it although an account would then permit more */
        force?: 'true' | 'false';
      };
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          ids: string[];
        };
      };
    };
    responses: {
      /** @description Accept changes to an account's provider, for all of its accounts */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountGrantController_connect: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @description For a server that does not use OAuth yet; shared unless given
           * @enum {string}
           */
          grant?: 'shared' | 'per_person';
          /**
           * Format: uuid
           * @description From a link to connect, which then works for that person alone
           */
          for?: string;
        };
      };
    };
    responses: {
      /** @description Start signing in at the authorization server */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description To be opened in a browser within 15 minutes */
            authorizationUrl: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountOwnCredentialController_view: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description See whether you have entered a token of your own */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            hasCredential: boolean;
            /**
             * @description It is needs_reconnect if the upstream last refused it
             * @enum {string}
             */
            status: 'not_connected' | 'connected' | 'needs_scope' | 'needs_reconnect';
            /** Format: date-time */
            enteredAt: string | null;
            /** @enum {string} */
            takes: 'token' | 'headers' | 'secrets';
            /** @description The headers to enter. If there are none, any are taken */
            headerNames: string[];
            /** @description The secrets to enter for a hosted server */
            secrets: {
              hosts: string[];
              headers: string[];
              expose: boolean;
              name: string;
            }[];
            /** @description Changes when what you enter would go somewhere else */
            version: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountOwnCredentialController_enter: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description A bearer token, an account's key, or the value of the one header or secret */
          token?: string;
          /** @description Another name for token */
          key?: string;
          headers?: {
            [key: string]: string;
          };
          /** @description Of a hosted server, by their variables' names */
          secrets?: {
            [key: string]: string;
          };
          /** @description As you have read it. If it has changed since, nothing is stored */
          version?: string;
        };
      };
    };
    responses: {
      /** @description Enter your own token, in place of any earlier one */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            hasCredential: boolean;
            /**
             * @description It is needs_reconnect if the upstream last refused it
             * @enum {string}
             */
            status: 'not_connected' | 'connected' | 'needs_scope' | 'needs_reconnect';
            /** Format: date-time */
            enteredAt: string | null;
            /** @enum {string} */
            takes: 'token' | 'headers' | 'secrets';
            /** @description The headers to enter. If there are none, any are taken */
            headerNames: string[];
            /** @description The secrets to enter for a hosted server */
            secrets: {
              hosts: string[];
              headers: string[];
              expose: boolean;
              name: string;
            }[];
            /** @description Changes when what you enter would go somewhere else */
            version: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountOwnCredentialController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove your own token */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountGrantController_disconnect: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Revoke your OAuth grant, or the shared one */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Whether the authorization server confirmed it. Toolgate forgets the tokens either way */
            revokedUpstream: boolean;
            /** @description Why Toolgate did not ask for that, and what to do */
            notice?: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountGrantController_view: {
    parameters: {
      query?: {
        for?: string;
      };
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get the state of your OAuth grant, or of the shared one */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @enum {string} */
            status: 'not_connected' | 'connected' | 'needs_scope' | 'needs_reconnect';
            scope: string | null;
            /** @description What a tool has since asked for */
            wantedScope: string | null;
            /** Format: date-time */
            connectedAt: string | null;
            /** @description Why calls with it fail, although it is connected */
            refusal?: string;
            /** @enum {string} */
            kind: 'server' | 'account';
            name: string;
            origin: string;
            personal: boolean;
            /**
             * @description Null while the server does not use OAuth
             * @enum {string|null}
             */
            grant: 'shared' | 'per_person' | null;
            /** @description True if you connect it by entering your own token at its /credential */
            takesCredential?: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_setLabels: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          [key: string]: string[] | null;
        };
      };
    };
    responses: {
      /** @description Set the labels of some scopes, or with "*" of all; null gives back the provider's */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_listOperations: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
        /** @description Words that its id, endpoint, summary or tags must all have */
        search?: string;
        tag?: string;
        listed?: 'true' | 'false';
      };
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List an account's operations, which are its typed tools */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              /** @description Its name on /mcp */
              tool: string;
              endpoint: string;
              summary?: string;
              tags: string[];
              scope: string;
              /** @enum {string} */
              risk: 'read' | 'write' | 'destructive';
              /**
               * @description What it is unless a manager has set another
               * @enum {string}
               */
              providerRisk: 'read' | 'write' | 'destructive';
              /** @description One that is not listed is found by search, and can be called all the same */
              listed: boolean;
              /** @description A change to it waits to be accepted */
              held: boolean;
            }[];
            nextCursor: string | null;
            /** @description On all pages */
            matchCount: number;
            /** @description This and what follows are of the whole account */
            operationCount: number;
            listedCount: number;
            tags: {
              name: string;
              operationCount: number;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_preview: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          /** @description Shown to the model in the instructions of the endpoint */
          description?: string;
          enabled?: boolean;
          /** @enum {string} */
          availability?: 'granted' | 'opt_in' | 'everyone';
          /**
           * @description For calls that no rule matches; null for the workspace's
           * @enum {string|null}
           */
          defaultEffect?: 'allow' | 'review' | 'block' | null;
          /** @description For all callers together; null for no limit */
          rateLimitPerSecond?: number | null;
          callTimeoutSeconds?: number | null;
          /** @description On each executor */
          maxConcurrentCalls?: number | null;
          /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
          auditArguments?: boolean | null;
          /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
          auditResults?: boolean | null;
          /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
          assertIdentity?: boolean;
          auth?:
            | {
                /** @enum {string} */
                type: 'oauth';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                /** @description Of the app that you have registered with the provider */
                clientId: string;
                /** @description Missing or blank keeps the stored one */
                clientSecret?: string;
                /** @description Asked for in place of the provider file's. Missing keeps the stored one; null removes it */
                scope?: string | null;
              }
            | {
                /** @enum {string} */
                type: 'api_key';
                /** @description Missing or blank keeps the stored one */
                key?: string;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              }
            | {
                /** @enum {string} */
                type: 'composio';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                authConfigId: string;
                /** @description Missing or blank keeps the stored one */
                apiKey?: string;
              }
            | {
                /** @enum {string} */
                type: 'none';
              };
          /** @description For an upstream that wants mutual TLS. Missing keeps the stored one; null removes it */
          clientCertificate?: {
            /** @description In PEM, with any intermediate certificates */
            certificate: string;
            /** @description In PEM, without a passphrase */
            privateKey: string;
          } | null;
          /** @description Up to 50 operations to list as tools. Null lists all of the workspace's own provider if it has no more, and otherwise none */
          listedOperations?: {
            /** @default [] */
            tags?: string[];
            /** @default [] */
            names?: string[];
          } | null;
        };
      };
    };
    responses: {
      /** @description Say what a change to an account would end, without making it */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Calls with these fail until they are connected again */
            endedSignIns: {
              /** @description Their address; null for the sign-in that serves everybody */
              person: string | null;
            }[];
            /** @description A stored secret is deleted, and no new one takes its place */
            dropsCredential: boolean;
            /** @description How many risk classes stop permitting, since the origin changes */
            lapsedRisks: number;
            /** @description A hosted server becomes another program, which gets homes of its own */
            leavesHomes?: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_setRisks: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          [key: string]: 'read' | 'write' | 'destructive' | null;
        };
      };
    };
    responses: {
      /** @description Set the risk class of some scopes; null gives back the provider's */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_scopes: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the scopes that an account's rules can name */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              name: string;
              description?: string;
              /** @enum {string} */
              risk: 'read' | 'write' | 'destructive';
              /**
               * @description What it is unless a manager has set another
               * @enum {string}
               */
              providerRisk: 'read' | 'write' | 'destructive';
              /** @description All that it has */
              labels: string[];
              providerLabels: string[];
              endpointCount: number;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountShapeController_list: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the shapes of an account's tools */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** @description The upstream's own name, or the id of the operation */
              tool: string;
              exposedName: string;
              name: string | null;
              description: string | null;
              /** @description They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge */
              fixedArguments: {
                [key: string]: unknown;
              };
              /** @description Why it may not do what it seems to, as when the tool has gone */
              warnings: string[];
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountController_signIns: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List who has connected an account */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** @description Their address; null for the sign-in that serves everybody */
              person: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountShapeController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a tool's shape */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description The upstream's own name, or the id of the operation */
            tool: string;
            exposedName: string;
            name: string | null;
            description: string | null;
            /** @description They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge */
            fixedArguments: {
              [key: string]: unknown;
            };
            /** @description Why it may not do what it seems to, as when the tool has gone */
            warnings: string[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountShapeController_set: {
    parameters: {
      query?: {
        /** @description Also for a tool or an argument that the upstream does not list */
        force?: 'true' | 'false';
      };
      header?: never;
      path: {
        label: string;
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description What models call it, without the label. Rules and the audit log keep the upstream's own name */
          name?: string | null;
          /** @description In place of the upstream's */
          description?: string | null;
          /** @description They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge */
          fixedArguments?: {
            [key: string]: unknown;
          } | null;
        };
      };
    };
    responses: {
      /** @description Give a tool another name or description, or fix some of its arguments */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description The upstream's own name, or the id of the operation */
            tool: string;
            exposedName: string;
            name: string | null;
            description: string | null;
            /** @description They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge */
            fixedArguments: {
              [key: string]: unknown;
            };
            /** @description Why it may not do what it seems to, as when the tool has gone */
            warnings: string[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AccountShapeController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a tool's shape */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AuditController_activity: {
    parameters: {
      query?: {
        range?: '1h' | '24h' | '7d' | '30d';
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Count calls, errors, decisions and durations over time */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            stepMinutes: number;
            total: {
              /** @description A reviewed call counts once, however often its caller asks after it */
              calls: number;
              /** @description Calls that ended as error, failed or unknown */
              errors: number;
              allowed: number;
              reviewed: number;
              blocked: number;
              /** @description Of the calls that ran, with any wait for a person; within a tenth */
              medianMs: number | null;
              p95Ms: number | null;
            };
            steps: {
              /** Format: date-time */
              time: string;
              /** @description A reviewed call counts once, however often its caller asks after it */
              calls: number;
              /** @description Calls that ended as error, failed or unknown */
              errors: number;
              allowed: number;
              reviewed: number;
              blocked: number;
              /** @description Of the calls that ran, with any wait for a person; within a tenth */
              medianMs: number | null;
              p95Ms: number | null;
            }[];
            /** @description Recent records may be missing, because the audit service is behind. Ask again later */
            incomplete: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List agents */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              name: string;
              /** @enum {string} */
              kind: 'bound' | 'base' | 'portable';
              /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
              paused: boolean;
              /** @description Told to its callers. It ends with the pause */
              pauseReason: string | null;
              /** @description Labels of shared servers */
              servers: string[];
              /** @description Labels of shared accounts */
              accounts: string[];
              /** @description By label: when each of those is taken away again. The others last */
              until: {
                [key: string]: string;
              };
              /** @description Of a base agent: every member may act through it with a personal key */
              everyone: boolean;
              /** @description Of a base agent: the groups whose members may */
              groups: string[];
              /** @description Of a base agent: the people who may. Managers always may */
              people: string[];
              /**
               * @description With "search", /mcp lists only a search tool and a call tool
               * @enum {string}
               */
              toolMode: 'all' | 'search';
              /** @description For each key; null for the default */
              rateLimitPerSecond: number | null;
              /** @description How long a caller is held for a decision */
              holdSeconds: number | null;
              /** @description How long an approval lasts */
              approvalExpirySeconds: number | null;
              /** @description Of a portable agent: the person who alone can change it */
              owner: string | null;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
          paused?: boolean;
          /** @description Told to its callers. It ends with the pause */
          pauseReason?: string | null;
          /** @description Labels of shared servers */
          servers?: string[];
          /** @description Labels of shared accounts */
          accounts?: string[];
          /** @description By label: when each of those is taken away again. The others last */
          until?: {
            [key: string]: string;
          };
          /** @description Of a base agent: every member may act through it with a personal key */
          everyone?: boolean;
          /** @description Of a base agent: the groups whose members may */
          groups?: string[];
          /** @description Of a base agent: the people who may. Managers always may */
          people?: string[];
          /**
           * @description With "search", /mcp lists only a search tool and a call tool
           * @enum {string}
           */
          toolMode?: 'all' | 'search';
          /** @description For each key; null for the default */
          rateLimitPerSecond?: number | null;
          /** @description How long a caller is held for a decision */
          holdSeconds?: number | null;
          /** @description How long an approval lasts */
          approvalExpirySeconds?: number | null;
          /**
           * @default bound
           * @enum {string}
           */
          kind?: 'bound' | 'base' | 'portable';
          name: string;
        };
      };
    };
    responses: {
      /** @description Create an agent */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            kind: 'bound' | 'base' | 'portable';
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** @description Of a base agent: every member may act through it with a personal key */
            everyone: boolean;
            /** @description Of a base agent: the groups whose members may */
            groups: string[];
            /** @description Of a base agent: the people who may. Managers always may */
            people: string[];
            /**
             * @description With "search", /mcp lists only a search tool and a call tool
             * @enum {string}
             */
            toolMode: 'all' | 'search';
            /** @description For each key; null for the default */
            rateLimitPerSecond: number | null;
            /** @description How long a caller is held for a decision */
            holdSeconds: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds: number | null;
            /** @description Of a portable agent: the person who alone can change it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get an agent */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            kind: 'bound' | 'base' | 'portable';
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** @description Of a base agent: every member may act through it with a personal key */
            everyone: boolean;
            /** @description Of a base agent: the groups whose members may */
            groups: string[];
            /** @description Of a base agent: the people who may. Managers always may */
            people: string[];
            /**
             * @description With "search", /mcp lists only a search tool and a call tool
             * @enum {string}
             */
            toolMode: 'all' | 'search';
            /** @description For each key; null for the default */
            rateLimitPerSecond: number | null;
            /** @description How long a caller is held for a decision */
            holdSeconds: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds: number | null;
            /** @description Of a portable agent: the person who alone can change it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove an agent with its keys and rules */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
          paused?: boolean;
          /** @description Told to its callers. It ends with the pause */
          pauseReason?: string | null;
          /** @description Labels of shared servers */
          servers?: string[];
          /** @description Labels of shared accounts */
          accounts?: string[];
          /** @description By label: when each of those is taken away again. The others last */
          until?: {
            [key: string]: string;
          };
          /** @description Of a base agent: every member may act through it with a personal key */
          everyone?: boolean;
          /** @description Of a base agent: the groups whose members may */
          groups?: string[];
          /** @description Of a base agent: the people who may. Managers always may */
          people?: string[];
          /**
           * @description With "search", /mcp lists only a search tool and a call tool
           * @enum {string}
           */
          toolMode?: 'all' | 'search';
          /** @description For each key; null for the default */
          rateLimitPerSecond?: number | null;
          /** @description How long a caller is held for a decision */
          holdSeconds?: number | null;
          /** @description How long an approval lasts */
          approvalExpirySeconds?: number | null;
          /** @enum {string} */
          kind?: 'bound' | 'base';
        };
      };
    };
    responses: {
      /** @description Change an agent; `servers` and `accounts` each replace that list */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            kind: 'bound' | 'base' | 'portable';
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** @description Of a base agent: every member may act through it with a personal key */
            everyone: boolean;
            /** @description Of a base agent: the groups whose members may */
            groups: string[];
            /** @description Of a base agent: the people who may. Managers always may */
            people: string[];
            /**
             * @description With "search", /mcp lists only a search tool and a call tool
             * @enum {string}
             */
            toolMode: 'all' | 'search';
            /** @description For each key; null for the default */
            rateLimitPerSecond: number | null;
            /** @description How long a caller is held for a decision */
            holdSeconds: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds: number | null;
            /** @description Of a portable agent: the person who alone can change it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_mapAccount: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Map one account to a bound agent */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            kind: 'bound' | 'base' | 'portable';
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** @description Of a base agent: every member may act through it with a personal key */
            everyone: boolean;
            /** @description Of a base agent: the groups whose members may */
            groups: string[];
            /** @description Of a base agent: the people who may. Managers always may */
            people: string[];
            /**
             * @description With "search", /mcp lists only a search tool and a call tool
             * @enum {string}
             */
            toolMode: 'all' | 'search';
            /** @description For each key; null for the default */
            rateLimitPerSecond: number | null;
            /** @description How long a caller is held for a decision */
            holdSeconds: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds: number | null;
            /** @description Of a portable agent: the person who alone can change it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_unmapAccount: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Take one account away from an agent */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            kind: 'bound' | 'base' | 'portable';
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** @description Of a base agent: every member may act through it with a personal key */
            everyone: boolean;
            /** @description Of a base agent: the groups whose members may */
            groups: string[];
            /** @description Of a base agent: the people who may. Managers always may */
            people: string[];
            /**
             * @description With "search", /mcp lists only a search tool and a call tool
             * @enum {string}
             */
            toolMode: 'all' | 'search';
            /** @description For each key; null for the default */
            rateLimitPerSecond: number | null;
            /** @description How long a caller is held for a decision */
            holdSeconds: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds: number | null;
            /** @description Of a portable agent: the person who alone can change it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_capabilities: {
    parameters: {
      query?: {
        /** @description Whom a base agent acts for; you, unless given */
        person?: string;
      };
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the tools and scopes of shared connections that an agent reaches, each with its effect */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              connection: string;
              /**
               * @description An operation is listed if a rule, a class or a held change sets it apart from its scope
               * @enum {string}
               */
              kind: 'tool' | 'scope' | 'operation';
              name: string;
              /** @enum {string} */
              risk: 'read' | 'write' | 'destructive';
              /**
               * @description The strictest that a call can get
               * @enum {string}
               */
              effect: 'allow' | 'review' | 'block';
              /**
               * @description Differs if it depends on the arguments
               * @enum {string}
               */
              mildestEffect: 'allow' | 'review' | 'block';
              /** @enum {string} */
              decidedBy:
                | 'rule'
                | 'connection_default'
                | 'workspace_default'
                | 'reach'
                | 'changed_definition'
                | 'unmapped'
                | 'paused'
                | 'inspection';
              /** Format: uuid */
              ruleId?: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkloadController_listOfAgent: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List an agent's workload identities */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              agent: string;
              issuer: string;
              subject: string;
              audience: string;
              ca: string | null;
              jwks: {
                keys: {
                  [key: string]: unknown;
                }[];
              } | null;
              /** @description Another workspace had the same three values first, so requests must name this one in X-Toolgate-Workspace */
              needsWorkspace: boolean;
              /** @description Who made it. Null if the maker is unknown */
              madeBy: string | null;
              /**
               * Format: uuid
               * @description The management key that made it, and with which it ends
               */
              madeWith: string | null;
              /** @description The person with whom it ends: whose it is, who made it, or who was handed it */
              owner: string | null;
              /**
               * Format: date-time
               * @description Up to a few seconds behind. Null if no use is recorded
               */
              lastUsedAt: string | null;
              /** @description It works, and has not been used for 30 days */
              stale: boolean;
              /** Format: date-time */
              createdAt: string;
              /**
               * Format: date-time
               * @description That of the management key with which it was made
               */
              expiresAt: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkloadController_add: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description The token's iss, exactly */
          issuer: string;
          /** @description The token's sub, exactly. There are no wildcards */
          subject: string;
          /** @description The token's aud, or one of them */
          audience: string;
          /** @description Certificates in PEM, trusted in place of the usual ones when the issuer's keys are fetched */
          ca?: string | null;
          /** @description The issuer's public keys, if Toolgate cannot fetch them */
          jwks?: {
            keys: {
              [key: string]: unknown;
            }[];
          } | null;
        };
      };
    };
    responses: {
      /** @description Let a workload call as a bound agent with its own OIDC token, or give its identity another `ca` or `jwks` */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            agent: string;
            issuer: string;
            subject: string;
            audience: string;
            ca: string | null;
            jwks: {
              keys: {
                [key: string]: unknown;
              }[];
            } | null;
            /** @description Another workspace had the same three values first, so requests must name this one in X-Toolgate-Workspace */
            needsWorkspace: boolean;
            /** @description Who made it. Null if the maker is unknown */
            madeBy: string | null;
            /**
             * Format: uuid
             * @description The management key that made it, and with which it ends
             */
            madeWith: string | null;
            /** @description The person with whom it ends: whose it is, who made it, or who was handed it */
            owner: string | null;
            /**
             * Format: date-time
             * @description Up to a few seconds behind. Null if no use is recorded
             */
            lastUsedAt: string | null;
            /** @description It works, and has not been used for 30 days */
            stale: boolean;
            /** Format: date-time */
            createdAt: string;
            /**
             * Format: date-time
             * @description That of the management key with which it was made
             */
            expiresAt: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkloadController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a workload identity; its tokens stop working at once */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  KeyController_listOfAgent: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List an agent's keys */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              /** @enum {string} */
              kind:
                | 'agent'
                | 'personal'
                | 'platform'
                | 'webhook'
                | 'management'
                | 'oauth'
                | 'console'
                | 'workload';
              name: string;
              prefix: string;
              agent: string | null;
              person: string | null;
              agents: string[];
              groups: string[];
              canDecide: boolean;
              allowTools: boolean;
              /** @description Who made it. Null if the maker is unknown */
              madeBy: string | null;
              /**
               * Format: uuid
               * @description The management key that made it, and with which it ends
               */
              madeWith: string | null;
              /** @description The person with whom it ends: whose it is, who made it, or who was handed it */
              owner: string | null;
              /** @description It does not work while its person is suspended, or calls no tools while they are an auditor */
              suspended: boolean;
              /** @description Of an authorised client: where its access was sent */
              address: string | null;
              /** @description Of an authorised client: the host of its metadata document */
              publisher: string | null;
              /**
               * Format: date-time
               * @description Up to a few seconds behind. Null if no use is recorded
               */
              lastUsedAt: string | null;
              /** @description It works, and has not been used for 30 days */
              stale: boolean;
              /**
               * Format: uuid
               * @description The key that a rotation has put in its place
               */
              replacedBy: string | null;
              /** @description Whoever had this key asked for that rotation, and has the new key */
              rotatedItself: boolean;
              /** Format: date-time */
              createdAt: string;
              /** Format: date-time */
              expiresAt: string | null;
              /** Format: date-time */
              revokedAt: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  KeyController_issueForAgent: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @description For people, to tell keys apart
           * @default
           */
          name?: string;
          /** Format: date-time */
          expiresAt?: string | null;
        };
      };
    };
    responses: {
      /** @description Issue a key for a bound agent */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            kind:
              'agent' | 'personal' | 'platform' | 'webhook' | 'management' | 'oauth' | 'console' | 'workload';
            name: string;
            prefix: string;
            agent: string | null;
            person: string | null;
            agents: string[];
            groups: string[];
            canDecide: boolean;
            allowTools: boolean;
            /** @description Who made it. Null if the maker is unknown */
            madeBy: string | null;
            /**
             * Format: uuid
             * @description The management key that made it, and with which it ends
             */
            madeWith: string | null;
            /** @description The person with whom it ends: whose it is, who made it, or who was handed it */
            owner: string | null;
            /** @description It does not work while its person is suspended, or calls no tools while they are an auditor */
            suspended: boolean;
            /** @description Of an authorised client: where its access was sent */
            address: string | null;
            /** @description Of an authorised client: the host of its metadata document */
            publisher: string | null;
            /**
             * Format: date-time
             * @description Up to a few seconds behind. Null if no use is recorded
             */
            lastUsedAt: string | null;
            /** @description It works, and has not been used for 30 days */
            stale: boolean;
            /**
             * Format: uuid
             * @description The key that a rotation has put in its place
             */
            replacedBy: string | null;
            /** @description Whoever had this key asked for that rotation, and has the new key */
            rotatedItself: boolean;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string | null;
            /** Format: date-time */
            revokedAt: string | null;
            /** @description Shown this once */
            key: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_map: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Map one server to a bound agent */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            kind: 'bound' | 'base' | 'portable';
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** @description Of a base agent: every member may act through it with a personal key */
            everyone: boolean;
            /** @description Of a base agent: the groups whose members may */
            groups: string[];
            /** @description Of a base agent: the people who may. Managers always may */
            people: string[];
            /**
             * @description With "search", /mcp lists only a search tool and a call tool
             * @enum {string}
             */
            toolMode: 'all' | 'search';
            /** @description For each key; null for the default */
            rateLimitPerSecond: number | null;
            /** @description How long a caller is held for a decision */
            holdSeconds: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds: number | null;
            /** @description Of a portable agent: the person who alone can change it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AgentController_unmap: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Take one server away from an agent */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            kind: 'bound' | 'base' | 'portable';
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** @description Of a base agent: every member may act through it with a personal key */
            everyone: boolean;
            /** @description Of a base agent: the groups whose members may */
            groups: string[];
            /** @description Of a base agent: the people who may. Managers always may */
            people: string[];
            /**
             * @description With "search", /mcp lists only a search tool and a call tool
             * @enum {string}
             */
            toolMode: 'all' | 'search';
            /** @description For each key; null for the default */
            rateLimitPerSecond: number | null;
            /** @description How long a caller is held for a decision */
            holdSeconds: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds: number | null;
            /** @description Of a portable agent: the person who alone can change it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ApprovalController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
        status?: 'pending' | 'approved' | 'denied' | 'expired' | 'cancelled';
        /** @description To follow one approval without fetching its arguments again */
        id?: string;
        /** @description A label */
        connection?: string;
        /** @description The upstream's own name */
        tool?: string;
        agent?: string;
        /** @description The address of the person whom the call is for */
        person?: string;
        /** @description Only those that your approval would bring forward */
        waitingForMe?: boolean;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List approvals, newest first; members see their own, and those for their groups */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              workspace: string;
              /** @enum {string} */
              status: 'pending' | 'approved' | 'denied' | 'expired' | 'cancelled';
              /**
               * @description An approved call is `ready` until its caller collects it
               * @enum {string}
               */
              state: 'waiting' | 'ready' | 'running' | 'finished';
              url: string;
              connection: string;
              /** Format: uuid */
              connectionId: string;
              method: string;
              tool: string;
              agent: string | null;
              person: string | null;
              /** Format: date-time */
              createdAt: string;
              /** Format: date-time */
              expiresAt: string;
              /** Format: date-time */
              decidedAt: string | null;
              /** @description All who approved it, or who denied it. "policy" if the call came to be allowed while it waited */
              decidedBy: string | null;
              reason: string | null;
              /**
               * Format: uuid
               * @description The rule that allowed it then
               */
              ruleId: string | null;
              needsOtherApprover: boolean;
              /** @description The groups that must approve, if rules name any */
              approvers: {
                group: string;
                /** @description How many different people of the group must approve */
                count: number;
                missing: number;
                /** @description Not enough of its people may approve this call */
                hasTooFewPeople: boolean;
              }[];
              /** @description Who has answered. While it is pending, only those who still count */
              answers: {
                person: string;
                /** @enum {string} */
                decision: 'approve' | 'deny';
                reason: string | null;
                /** Format: date-time */
                answeredAt: string;
              }[];
              /** @description How many more people must approve it, at least */
              missing: number;
              /** @description The rules with a name or a message that ask for the review, the workspace's first */
              rules: {
                /** Format: uuid */
                id: string;
                name: string | null;
                message: string | null;
                /** @description The person whom the call is for has written it for themselves */
                own: boolean;
              }[];
              /** @description Of the first of those that a manager has written */
              ruleName: string | null;
              /** @description Of the same rule */
              message: string | null;
              definitionChanged: boolean;
              /** @description Those of its tool or scopes */
              labels: string[];
              /** @description The earlier calls that had marked its caller, if a rule read the marks */
              marks: {
                /**
                 * Format: uuid
                 * @description Its item in the audit log
                 */
                callId: string;
                /** Format: date-time */
                time: string;
                /** @description Null, like the tool, if it is another person's own */
                connection: string | null;
                /** @description Or the prompt, the resource's URI, or a request's method and path */
                tool: string | null;
                labels: string[];
              }[];
              /** @description A rule asked for the marks, and they could not be read */
              marksUnknown: boolean;
              /** @description What inspections have found in its arguments */
              findings: {
                /** Format: uuid */
                inspectionId: string;
                /** @enum {string} */
                on: 'arguments' | 'results';
                /** @description Its name, or "unreadable" for content that could not be inspected */
                detector: string;
                /** @description Such as arguments.body or content[0].text. It never holds what was found */
                place: string;
                /** @description How often it was found there */
                count: number;
                /** @enum {string} */
                action: 'flag' | 'redact' | 'review' | 'block';
              }[];
              /** @description Whether you may approve it. Whoever sees a pending call, other than an auditor, may deny it */
              canDecide: boolean;
              /** @description Why you may not approve a pending call */
              whyNotDecide: string | null;
              /**
               * @description How its call has ended
               * @enum {string|null}
               */
              outcome:
                | 'success'
                | 'error'
                | 'answered'
                | 'input_required'
                | 'denied'
                | 'expired'
                | 'cancelled'
                | 'refused'
                | 'failed'
                | 'unknown'
                | null;
              /**
               * @description Whether the upstream has carried it out
               * @enum {string|null}
               */
              ran: 'yes' | 'no' | 'unknown' | null;
              /** @description Why Toolgate refused or failed the call */
              code: string | null;
              /** Format: date-time */
              finishedAt: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ApprovalController_denyMany: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          ids: string[];
          /** @description The agent is told */
          reason?: string;
        };
      };
    };
    responses: {
      /** @description Deny many calls at once */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            denied: string[];
            /** @description Those that are no longer pending, or not yours to deny */
            skipped: {
              /** Format: uuid */
              id: string;
              code: string;
              detail: string;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ApprovalController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get an approval with its exact arguments */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            workspace: string;
            /** @enum {string} */
            status: 'pending' | 'approved' | 'denied' | 'expired' | 'cancelled';
            /**
             * @description An approved call is `ready` until its caller collects it
             * @enum {string}
             */
            state: 'waiting' | 'ready' | 'running' | 'finished';
            url: string;
            connection: string;
            /** Format: uuid */
            connectionId: string;
            method: string;
            tool: string;
            agent: string | null;
            person: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string;
            /** Format: date-time */
            decidedAt: string | null;
            /** @description All who approved it, or who denied it. "policy" if the call came to be allowed while it waited */
            decidedBy: string | null;
            reason: string | null;
            /**
             * Format: uuid
             * @description The rule that allowed it then
             */
            ruleId: string | null;
            needsOtherApprover: boolean;
            /** @description The groups that must approve, if rules name any */
            approvers: {
              group: string;
              /** @description How many different people of the group must approve */
              count: number;
              missing: number;
              /** @description Not enough of its people may approve this call */
              hasTooFewPeople: boolean;
            }[];
            /** @description Who has answered. While it is pending, only those who still count */
            answers: {
              person: string;
              /** @enum {string} */
              decision: 'approve' | 'deny';
              reason: string | null;
              /** Format: date-time */
              answeredAt: string;
            }[];
            /** @description How many more people must approve it, at least */
            missing: number;
            /** @description The rules with a name or a message that ask for the review, the workspace's first */
            rules: {
              /** Format: uuid */
              id: string;
              name: string | null;
              message: string | null;
              /** @description The person whom the call is for has written it for themselves */
              own: boolean;
            }[];
            /** @description Of the first of those that a manager has written */
            ruleName: string | null;
            /** @description Of the same rule */
            message: string | null;
            definitionChanged: boolean;
            /** @description Those of its tool or scopes */
            labels: string[];
            /** @description The earlier calls that had marked its caller, if a rule read the marks */
            marks: {
              /**
               * Format: uuid
               * @description Its item in the audit log
               */
              callId: string;
              /** Format: date-time */
              time: string;
              /** @description Null, like the tool, if it is another person's own */
              connection: string | null;
              /** @description Or the prompt, the resource's URI, or a request's method and path */
              tool: string | null;
              labels: string[];
            }[];
            /** @description A rule asked for the marks, and they could not be read */
            marksUnknown: boolean;
            /** @description What inspections have found in its arguments */
            findings: {
              /** Format: uuid */
              inspectionId: string;
              /** @enum {string} */
              on: 'arguments' | 'results';
              /** @description Its name, or "unreadable" for content that could not be inspected */
              detector: string;
              /** @description Such as arguments.body or content[0].text. It never holds what was found */
              place: string;
              /** @description How often it was found there */
              count: number;
              /** @enum {string} */
              action: 'flag' | 'redact' | 'review' | 'block';
            }[];
            /** @description Whether you may approve it. Whoever sees a pending call, other than an auditor, may deny it */
            canDecide: boolean;
            /** @description Why you may not approve a pending call */
            whyNotDecide: string | null;
            /**
             * @description How its call has ended
             * @enum {string|null}
             */
            outcome:
              | 'success'
              | 'error'
              | 'answered'
              | 'input_required'
              | 'denied'
              | 'expired'
              | 'cancelled'
              | 'refused'
              | 'failed'
              | 'unknown'
              | null;
            /**
             * @description Whether the upstream has carried it out
             * @enum {string|null}
             */
            ran: 'yes' | 'no' | 'unknown' | null;
            /** @description Why Toolgate refused or failed the call */
            code: string | null;
            /** Format: date-time */
            finishedAt: string | null;
            /** @description The exact arguments, as JSON text */
            arguments: string | null;
            /**
             * @description Why there are none: they are another person's, or are no longer kept
             * @enum {string|null}
             */
            withheld: 'personal' | 'expired' | null;
            /** @description Any other parameters of the request, as JSON text */
            otherParams: string | null;
            /** @description Those that govern a request to an account */
            scopes: string[];
            /** @description The ids of the operations that such a request is */
            operations: string[];
            /**
             * @description Of a call that has yet to run, under today's policy
             * @enum {string|null}
             */
            effect: 'allow' | 'review' | 'block' | null;
            canAlwaysAllow: boolean;
            /** @description For whom you may always allow it, the narrowest first */
            alwaysFor: ('caller' | 'person')[];
            whyNotAlways: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ApprovalController_decide: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @enum {string} */
          decision: 'approve' | 'deny';
          /** @description The agent is told */
          reason?: string;
          /** @description With "approve": also save a rule that allows such calls */
          always?: boolean;
          /**
           * @description "caller" is this agent acting for this person; "person" is all of their agents
           * @enum {string}
           */
          alwaysFor?: 'caller' | 'person';
          /** @description With "approve": also allow this tool for this caller for so long */
          forSeconds?: number;
        };
      };
    };
    responses: {
      /** @description Approve or deny a call */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            workspace: string;
            /** @enum {string} */
            status: 'pending' | 'approved' | 'denied' | 'expired' | 'cancelled';
            /**
             * @description An approved call is `ready` until its caller collects it
             * @enum {string}
             */
            state: 'waiting' | 'ready' | 'running' | 'finished';
            url: string;
            connection: string;
            /** Format: uuid */
            connectionId: string;
            method: string;
            tool: string;
            agent: string | null;
            person: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string;
            /** Format: date-time */
            decidedAt: string | null;
            /** @description All who approved it, or who denied it. "policy" if the call came to be allowed while it waited */
            decidedBy: string | null;
            reason: string | null;
            /**
             * Format: uuid
             * @description The rule that allowed it then
             */
            ruleId: string | null;
            needsOtherApprover: boolean;
            /** @description The groups that must approve, if rules name any */
            approvers: {
              group: string;
              /** @description How many different people of the group must approve */
              count: number;
              missing: number;
              /** @description Not enough of its people may approve this call */
              hasTooFewPeople: boolean;
            }[];
            /** @description Who has answered. While it is pending, only those who still count */
            answers: {
              person: string;
              /** @enum {string} */
              decision: 'approve' | 'deny';
              reason: string | null;
              /** Format: date-time */
              answeredAt: string;
            }[];
            /** @description How many more people must approve it, at least */
            missing: number;
            /** @description The rules with a name or a message that ask for the review, the workspace's first */
            rules: {
              /** Format: uuid */
              id: string;
              name: string | null;
              message: string | null;
              /** @description The person whom the call is for has written it for themselves */
              own: boolean;
            }[];
            /** @description Of the first of those that a manager has written */
            ruleName: string | null;
            /** @description Of the same rule */
            message: string | null;
            definitionChanged: boolean;
            /** @description Those of its tool or scopes */
            labels: string[];
            /** @description The earlier calls that had marked its caller, if a rule read the marks */
            marks: {
              /**
               * Format: uuid
               * @description Its item in the audit log
               */
              callId: string;
              /** Format: date-time */
              time: string;
              /** @description Null, like the tool, if it is another person's own */
              connection: string | null;
              /** @description Or the prompt, the resource's URI, or a request's method and path */
              tool: string | null;
              labels: string[];
            }[];
            /** @description A rule asked for the marks, and they could not be read */
            marksUnknown: boolean;
            /** @description What inspections have found in its arguments */
            findings: {
              /** Format: uuid */
              inspectionId: string;
              /** @enum {string} */
              on: 'arguments' | 'results';
              /** @description Its name, or "unreadable" for content that could not be inspected */
              detector: string;
              /** @description Such as arguments.body or content[0].text. It never holds what was found */
              place: string;
              /** @description How often it was found there */
              count: number;
              /** @enum {string} */
              action: 'flag' | 'redact' | 'review' | 'block';
            }[];
            /** @description Whether you may approve it. Whoever sees a pending call, other than an auditor, may deny it */
            canDecide: boolean;
            /** @description Why you may not approve a pending call */
            whyNotDecide: string | null;
            /**
             * @description How its call has ended
             * @enum {string|null}
             */
            outcome:
              | 'success'
              | 'error'
              | 'answered'
              | 'input_required'
              | 'denied'
              | 'expired'
              | 'cancelled'
              | 'refused'
              | 'failed'
              | 'unknown'
              | null;
            /**
             * @description Whether the upstream has carried it out
             * @enum {string|null}
             */
            ran: 'yes' | 'no' | 'unknown' | null;
            /** @description Why Toolgate refused or failed the call */
            code: string | null;
            /** Format: date-time */
            finishedAt: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AuditController_search: {
    parameters: {
      query?: {
        kind?: 'call' | 'change' | 'count';
        /** @description The calls and changes that concern the connection with this label */
        connection?: string;
        /** @description Those that concern this agent */
        agent?: string;
        /** @description Those made by or for this person, or that concern them */
        person?: string;
        /** @description The calls of the workload whose token has this subject */
        subject?: string;
        tool?: string;
        decision?: 'allow' | 'review' | 'block';
        outcome?:
          | 'success'
          | 'error'
          | 'input_required'
          | 'task'
          | 'pending'
          | 'replayed'
          | 'denied'
          | 'expired'
          | 'refused'
          | 'withheld'
          | 'failed'
          | 'cancelled'
          | 'unknown';
        /** @description The calls that this observing rule or quota would have decided */
        observed?: string;
        /** @description Only the calls in which an inspection has found something */
        findings?: 'true';
        since?: string;
        until?: string;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Search a workspace's audit log, newest first; members see their own calls */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              /** @enum {string} */
              kind: 'call' | 'change' | 'count';
              workspace: string;
              /** Format: date-time */
              time: string;
              /** Format: uuid */
              keyId?: string;
              /** Format: uuid */
              agentId?: string;
              agent?: string;
              /** Format: uuid */
              personId?: string;
              person?: string;
              /** Format: uuid */
              connectionId?: string;
              connection?: string;
              /** @description MCP's, or for a request to an account HTTP's */
              method?: string;
              host?: string;
              /** @description Without the query */
              path?: string;
              /** @description The scope that decided, or "unmapped" */
              scope?: string;
              /** @description The id of the operation that decided, if it has one */
              operation?: string;
              /** @description Of the provider's answer */
              status?: number;
              /** @description The upstream's own name of the tool or prompt, or the resource's URI */
              tool?: string;
              /** @enum {string} */
              decision?: 'allow' | 'review' | 'block';
              /** @enum {string} */
              decidedBy?:
                | 'rule'
                | 'connection_default'
                | 'workspace_default'
                | 'reach'
                | 'changed_definition'
                | 'unmapped'
                | 'paused'
                | 'inspection';
              /** Format: uuid */
              approvalId?: string;
              approver?: string;
              /**
               * Format: uuid
               * @description Shared by the items of one MCP task
               */
              taskId?: string;
              /** @description JSON text, up to 64 KiB, for reviewed calls or all if the workspace asks. Kept beside the chain, for a time */
              arguments?: string;
              /** @description The call was to a personal server or account, so its arguments are the person's */
              personal?: boolean;
              /** @description Of a personal call: the workspace let managers read such arguments then */
              argumentsShared?: boolean;
              /** Format: uuid */
              ruleId?: string;
              ruleName?: string;
              /**
               * Format: uuid
               * @description The quota that refused the call
               */
              quotaId?: string;
              quotaName?: string;
              /** @description Rules that applied, and did not decide */
              alsoMatched?: string[];
              /** @description What the rules and quotas that only observe would have done */
              observed?: {
                /** Format: uuid */
                ruleId?: string;
                /** Format: uuid */
                quotaId?: string;
                /** @enum {string} */
                effect: 'allow' | 'review' | 'block';
              }[];
              /** @description What inspections have found, and where */
              findings?: {
                /** Format: uuid */
                inspectionId: string;
                /** @enum {string} */
                on: 'arguments' | 'results';
                /** @description Its name, or "unreadable" for content that could not be inspected */
                detector: string;
                /** @description Such as arguments.body or content[0].text. It never holds what was found */
                place: string;
                /** @description How often it was found there */
                count: number;
                /** @enum {string} */
                action: 'flag' | 'redact' | 'review' | 'block';
              }[];
              /** @description Those of its tool or scopes, as in call.labels */
              labels?: string[];
              /** @description The caller's marks, if they were read to decide it */
              seen?: string[];
              /** @description The labels with which its result has marked the caller */
              marked?: string[];
              argumentDigest?: string;
              /** @description Present if its result was kept beside the chain */
              resultDigest?: string;
              traceId?: string;
              /** @enum {string} */
              outcome?:
                | 'running'
                | 'success'
                | 'error'
                | 'input_required'
                | 'task'
                | 'pending'
                | 'replayed'
                | 'denied'
                | 'expired'
                | 'refused'
                | 'withheld'
                | 'failed'
                | 'cancelled'
                | 'unknown';
              /** @description Why Toolgate refused or failed the attempt */
              code?: string;
              durationMs?: number;
              actor?: string;
              action?: string;
              /** @description What was changed. Of a workload's call, the subject of its token */
              subject?: string;
              details?: {
                [key: string]: unknown;
              };
              count?: number;
              sequence: number;
              hash: string;
            }[];
            nextCursor: string | null;
            /** @description Recent records may be missing, because the audit service is behind. Ask again later */
            incomplete: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AuditController_export: {
    parameters: {
      query?: {
        kind?: 'call' | 'change' | 'count';
        /** @description The calls and changes that concern the connection with this label */
        connection?: string;
        /** @description Those that concern this agent */
        agent?: string;
        /** @description Those made by or for this person, or that concern them */
        person?: string;
        /** @description The calls of the workload whose token has this subject */
        subject?: string;
        tool?: string;
        decision?: 'allow' | 'review' | 'block';
        outcome?:
          | 'success'
          | 'error'
          | 'input_required'
          | 'task'
          | 'pending'
          | 'replayed'
          | 'denied'
          | 'expired'
          | 'refused'
          | 'withheld'
          | 'failed'
          | 'cancelled'
          | 'unknown';
        /** @description The calls that this observing rule or quota would have decided */
        observed?: string;
        /** @description Only the calls in which an inspection has found something */
        findings?: 'true';
        since?: string;
        until?: string;
        /** @description Unfiltered JSON Lines are the chain itself, and can be verified */
        format?: 'jsonl' | 'csv';
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Download the audit log as JSON Lines or CSV; members get their own calls */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SinkController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the sinks of the audit log, each with its status and lag */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              name: string;
              /** @enum {string} */
              type: 'http' | 'otlp';
              /** @description Masked */
              url: string;
              headerNames: string[];
              /** @enum {string} */
              from: 'beginning' | 'now';
              /**
               * @description Follows the latest batch. It is unknown while the audit service does not answer
               * @enum {string}
               */
              status: 'untried' | 'healthy' | 'failing' | 'unknown';
              /** @description How many stored records it has yet to get */
              lagRecords: number | null;
              /** @description How long ago the oldest of those was stored */
              lagSeconds: number | null;
              /** @description Why it is failing */
              lastError: string | null;
              /** Format: date-time */
              lastDeliveredAt: string | null;
              /** @description How many it will never get: retention dropped them first, or an OTLP receiver rejected them */
              lostRecords: number | null;
              madeBy: string;
              /** @description The admin who last set its URL or headers, or adopted it */
              owner: string | null;
              /** @description Why nobody answers for it any more. It goes on sending, and an admin should adopt or remove it */
              orphaned: string | null;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SinkController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Unique in the workspace. The URL's host unless given */
          name?: string;
          /** @enum {string} */
          type: 'http' | 'otlp';
          /** @description For otlp, a URL without a path gets /v1/logs */
          url: string;
          /** @description Kept in Vault, and sent only to the URL's origin */
          headers?: {
            [key: string]: string;
          };
          /**
           * @description Where in the log it starts
           * @default beginning
           * @enum {string}
           */
          from?: 'beginning' | 'now';
        };
      };
    };
    responses: {
      /** @description Stream the audit log to a URL */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            type: 'http' | 'otlp';
            /** @description Masked */
            url: string;
            headerNames: string[];
            /** @enum {string} */
            from: 'beginning' | 'now';
            /**
             * @description Follows the latest batch. It is unknown while the audit service does not answer
             * @enum {string}
             */
            status: 'untried' | 'healthy' | 'failing' | 'unknown';
            /** @description How many stored records it has yet to get */
            lagRecords: number | null;
            /** @description How long ago the oldest of those was stored */
            lagSeconds: number | null;
            /** @description Why it is failing */
            lastError: string | null;
            /** Format: date-time */
            lastDeliveredAt: string | null;
            /** @description How many it will never get: retention dropped them first, or an OTLP receiver rejected them */
            lostRecords: number | null;
            madeBy: string;
            /** @description The admin who last set its URL or headers, or adopted it */
            owner: string | null;
            /** @description Why nobody answers for it any more. It goes on sending, and an admin should adopt or remove it */
            orphaned: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SinkController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a sink */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            type: 'http' | 'otlp';
            /** @description Masked */
            url: string;
            headerNames: string[];
            /** @enum {string} */
            from: 'beginning' | 'now';
            /**
             * @description Follows the latest batch. It is unknown while the audit service does not answer
             * @enum {string}
             */
            status: 'untried' | 'healthy' | 'failing' | 'unknown';
            /** @description How many stored records it has yet to get */
            lagRecords: number | null;
            /** @description How long ago the oldest of those was stored */
            lagSeconds: number | null;
            /** @description Why it is failing */
            lastError: string | null;
            /** Format: date-time */
            lastDeliveredAt: string | null;
            /** @description How many it will never get: retention dropped them first, or an OTLP receiver rejected them */
            lostRecords: number | null;
            madeBy: string;
            /** @description The admin who last set its URL or headers, or adopted it */
            owner: string | null;
            /** @description Why nobody answers for it any more. It goes on sending, and an admin should adopt or remove it */
            orphaned: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SinkController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a sink */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SinkController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          url?: string;
          /** @description Replaces all of them. Needed with a URL of another origin, if it has any */
          headers?: {
            [key: string]: string;
          };
        };
      };
    };
    responses: {
      /** @description Change a sink's name, URL or headers; it keeps its place in the log */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            type: 'http' | 'otlp';
            /** @description Masked */
            url: string;
            headerNames: string[];
            /** @enum {string} */
            from: 'beginning' | 'now';
            /**
             * @description Follows the latest batch. It is unknown while the audit service does not answer
             * @enum {string}
             */
            status: 'untried' | 'healthy' | 'failing' | 'unknown';
            /** @description How many stored records it has yet to get */
            lagRecords: number | null;
            /** @description How long ago the oldest of those was stored */
            lagSeconds: number | null;
            /** @description Why it is failing */
            lastError: string | null;
            /** Format: date-time */
            lastDeliveredAt: string | null;
            /** @description How many it will never get: retention dropped them first, or an OTLP receiver rejected them */
            lostRecords: number | null;
            madeBy: string;
            /** @description The admin who last set its URL or headers, or adopted it */
            owner: string | null;
            /** @description Why nobody answers for it any more. It goes on sending, and an admin should adopt or remove it */
            orphaned: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SinkController_adopt: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Become the owner of a sink, and so vouch for where it sends */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @enum {string} */
            type: 'http' | 'otlp';
            /** @description Masked */
            url: string;
            headerNames: string[];
            /** @enum {string} */
            from: 'beginning' | 'now';
            /**
             * @description Follows the latest batch. It is unknown while the audit service does not answer
             * @enum {string}
             */
            status: 'untried' | 'healthy' | 'failing' | 'unknown';
            /** @description How many stored records it has yet to get */
            lagRecords: number | null;
            /** @description How long ago the oldest of those was stored */
            lagSeconds: number | null;
            /** @description Why it is failing */
            lastError: string | null;
            /** Format: date-time */
            lastDeliveredAt: string | null;
            /** @description How many it will never get: retention dropped them first, or an OTLP receiver rejected them */
            lostRecords: number | null;
            madeBy: string;
            /** @description The admin who last set its URL or headers, or adopted it */
            owner: string | null;
            /** @description Why nobody answers for it any more. It goes on sending, and an admin should adopt or remove it */
            orphaned: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SinkController_test: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Send a sink its latest record again, and tell how that went */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Of the record that was sent */
            sequence: number;
            /** @description Null if the receiver took it */
            error: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AuditController_verification: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get the result of the last check of the audit chain */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @enum {string} */
            status: 'never' | 'running' | 'intact' | 'broken';
            /** Format: date-time */
            checkedAt: string | null;
            /** @description Of the last check that ended */
            verdict: {
              /** @description How many were found good */
              records: number;
              /** @description Above 1 if retention has dropped older ones */
              firstSequence: number;
              /**
               * Format: date-time
               * @description Of the checkpoint that the check ended at
               */
              signedAt: string | null;
              fault: {
                /** @description The first bad record */
                sequence: number;
                reason: string;
              } | null;
            } | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  AuditController_verify: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Check the whole audit chain; a long one is still running when this answers */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @enum {string} */
            status: 'never' | 'running' | 'intact' | 'broken';
            /** Format: date-time */
            checkedAt: string | null;
            /** @description Of the last check that ended */
            verdict: {
              /** @description How many were found good */
              records: number;
              /** @description Above 1 if retention has dropped older ones */
              firstSequence: number;
              /**
               * Format: date-time
               * @description Of the checkpoint that the check ended at
               */
              signedAt: string | null;
              fault: {
                /** @description The first bad record */
                sequence: number;
                reason: string;
              } | null;
            } | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PayloadController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Read a call's arguments and result; each reading is recorded */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            /** @description JSON text */
            arguments: string | null;
            /** @description JSON text of an MCP result or error, or the body of an account's answer. At most 64 KiB */
            result: string | null;
            /** @enum {string} */
            resultKind?: 'result' | 'error' | 'http';
            /**
             * @description base64 for a body that is not text
             * @enum {string}
             */
            resultEncoding?: 'utf8' | 'base64';
            /** @description Of an account's answer */
            resultContentType?: string | null;
            /** @description The size of the whole result, or of as much as came before it broke off */
            resultBytes?: number;
            /** @description Only its beginning is kept */
            resultCut?: boolean;
            /** @description Needed to check the result against its digest, and erased with it */
            resultSalt?: string;
            /** @description From the chain: the SHA-256 of resultSalt, resultBytes and result, joined by line feeds */
            resultDigest?: string;
            /** @description Of an account's answer */
            status?: number;
            /**
             * @description Why there is nothing: it is another person's, has been erased, or is no longer kept
             * @enum {string|null}
             */
            withheld: 'personal' | 'erased' | 'expired' | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  TrialController_call: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Its name on /mcp */
          tool: string;
          arguments?: {
            [key: string]: unknown;
          };
          /** @description Answer at once, with an id to ask after */
          async?: boolean;
        };
      };
    };
    responses: {
      /** @description Try a tool as the person who is signed in, under policy and audit */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /**
             * Format: uuid
             * @description Of a call that is stored: asynchronous, under review, or with an idempotency key
             */
            id?: string;
            /** @enum {string} */
            status:
              | 'pending'
              | 'accepted'
              | 'running'
              | 'completed'
              | 'denied'
              | 'expired'
              | 'cancelled'
              | 'refused'
              | 'failed'
              | 'unknown';
            /** @description The tool's MCP result, which may have isError */
            result?: {
              [key: string]: unknown;
            };
            /** @description The upstream's own JSON-RPC error */
            rpcError?: {
              [key: string]: unknown;
            };
            error?: {
              code: string;
              message: string;
              /**
               * @description Whether the tool ran. Only "no" makes a repeat safe
               * @enum {string}
               */
              ran: 'no' | 'unknown' | 'yes';
              retryAfterMs?: number;
              /** @description Where a server that needs OAuth can be connected */
              connect?: {
                server: string;
                url: string;
                /** @description For the call's person, not for a manager */
                isOwn: boolean;
              };
            };
            approval?: {
              /** Format: uuid */
              id: string;
              url: string;
              /** Format: date-time */
              expiresAt: string;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  TrialController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a call that you have tried */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /**
             * Format: uuid
             * @description Of a call that is stored: asynchronous, under review, or with an idempotency key
             */
            id?: string;
            /** @enum {string} */
            status:
              | 'pending'
              | 'accepted'
              | 'running'
              | 'completed'
              | 'denied'
              | 'expired'
              | 'cancelled'
              | 'refused'
              | 'failed'
              | 'unknown';
            /** @description The tool's MCP result, which may have isError */
            result?: {
              [key: string]: unknown;
            };
            /** @description The upstream's own JSON-RPC error */
            rpcError?: {
              [key: string]: unknown;
            };
            error?: {
              code: string;
              message: string;
              /**
               * @description Whether the tool ran. Only "no" makes a repeat safe
               * @enum {string}
               */
              ran: 'no' | 'unknown' | 'yes';
              retryAfterMs?: number;
              /** @description Where a server that needs OAuth can be connected */
              connect?: {
                server: string;
                url: string;
                /** @description For the call's person, not for a manager */
                isOwn: boolean;
              };
            };
            approval?: {
              /** Format: uuid */
              id: string;
              url: string;
              /** Format: date-time */
              expiresAt: string;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GrantListController_list: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the state of every OAuth grant that you look after */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** @enum {string} */
              status: 'not_connected' | 'connected' | 'needs_scope' | 'needs_reconnect';
              /** @description Why calls with it fail, although it is connected */
              refusal?: string;
              label: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GroupController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List groups */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              name: string;
              /** @description Labels of shared servers */
              servers: string[];
              /** @description Labels of shared accounts */
              accounts: string[];
              /** @description By label: when each of those is taken away again. The others last */
              until: {
                [key: string]: string;
              };
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GroupController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Labels of shared servers */
          servers?: string[];
          /** @description Labels of shared accounts */
          accounts?: string[];
          /** @description By label: when each of those is taken away again. The others last */
          until?: {
            [key: string]: string;
          };
          name: string;
        };
      };
    };
    responses: {
      /** @description Create a group */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GroupController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a group with its rules, unless a mapping of single sign-on names it */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GroupController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Labels of shared servers */
          servers?: string[];
          /** @description Labels of shared accounts */
          accounts?: string[];
          /** @description By label: when each of those is taken away again. The others last */
          until?: {
            [key: string]: string;
          };
        };
      };
    };
    responses: {
      /** @description Replace the servers that a group is granted */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            /** @description Labels of shared servers */
            servers: string[];
            /** @description Labels of shared accounts */
            accounts: string[];
            /** @description By label: when each of those is taken away again. The others last */
            until: {
              [key: string]: string;
            };
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GroupController_uses: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description See what names a group, before removing it */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description The identity provider's groups that single sign-on maps to it. With any, it cannot be removed */
            mappings: string[];
            people: string[];
            invitations: string[];
            /** @description The base agents that are open to it */
            agents: string[];
            /** @description The platform keys that may act for its people */
            keys: string[];
            /** @description Its people may have personal connections, which may stop without it */
            allowsPersonalConnections: boolean;
            /** @description How many rules are for it, and would be removed with it */
            rules: number;
            /** @description How many quotas are for it, and would be removed with it */
            quotas: number;
            /** @description How many other rules have a condition that names it */
            conditions: number;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  HostingController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Say whether servers can be hosted, and which folders they may mount */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Why no server can be hosted now. Null if one can */
            refusal: string | null;
            /** @description A mount must be one of these, or lie in one */
            mountFolders: string[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkloadController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the workload identities of all agents */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              agent: string;
              issuer: string;
              subject: string;
              audience: string;
              ca: string | null;
              jwks: {
                keys: {
                  [key: string]: unknown;
                }[];
              } | null;
              /** @description Another workspace had the same three values first, so requests must name this one in X-Toolgate-Workspace */
              needsWorkspace: boolean;
              /** @description Who made it. Null if the maker is unknown */
              madeBy: string | null;
              /**
               * Format: uuid
               * @description The management key that made it, and with which it ends
               */
              madeWith: string | null;
              /** @description The person with whom it ends: whose it is, who made it, or who was handed it */
              owner: string | null;
              /**
               * Format: date-time
               * @description Up to a few seconds behind. Null if no use is recorded
               */
              lastUsedAt: string | null;
              /** @description It works, and has not been used for 30 days */
              stale: boolean;
              /** Format: date-time */
              createdAt: string;
              /**
               * Format: date-time
               * @description That of the management key with which it was made
               */
              expiresAt: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  InspectionController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
        /** @description The label of a server or an account */
        connection?: string;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the inspections that you manage */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              /** @description The label of a server or an account, or "*" for all, personal ones too */
              connection: string;
              /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
              target: string;
              name?: string | null;
              /** @enum {string} */
              on: 'arguments' | 'results';
              detect: (
                | ('secrets' | 'card' | 'iban' | 'us_ssn' | 'email' | 'phone' | 'hidden_text')
                | {
                    /** @description In the syntax of RE2 */
                    pattern: string;
                    /** @default pattern */
                    name: string;
                  }
                | {
                    /** @description Shown masked. In a change, the masked URL keeps the service as it is */
                    url: string;
                    /** @default hook */
                    name: string;
                    /** @default 2000 */
                    timeoutMs: number;
                  }
              )[];
              /**
               * @description Only arguments can be reviewed
               * @enum {string}
               */
              action: 'flag' | 'redact' | 'review' | 'block';
              /**
               * @description What becomes of images and other content that is no text, under any action but flag
               * @enum {string}
               */
              binary: 'withhold' | 'pass';
              /** @description Its connection does not list the tool, prompt or scope at present */
              matchesNothing: boolean;
              /** @description Of its outside service, if it has one */
              service: {
                /** @description Who gave its URL */
                madeBy: string;
                /**
                 * Format: uuid
                 * @description The management key that gave it, and with which it ends
                 */
                madeWith: string | null;
                /** @description The admin with whom it ends: who gave it, or who was handed it */
                owner: string | null;
                /** @description It is sent nothing more, and the calls that it covers fail until its URL is given again */
                ended: boolean;
              } | null;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  InspectionController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description The label of a server or an account, or "*" for all, personal ones too */
          connection: string;
          /**
           * @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*"
           * @default *
           */
          target?: string;
          name?: string | null;
          /** @enum {string} */
          on: 'arguments' | 'results';
          detect: (
            | ('secrets' | 'card' | 'iban' | 'us_ssn' | 'email' | 'phone' | 'hidden_text')
            | {
                /** @description In the syntax of RE2 */
                pattern: string;
                /** @default pattern */
                name?: string;
              }
            | {
                /** @description Shown masked. In a change, the masked URL keeps the service as it is */
                url: string;
                /** @default hook */
                name?: string;
                /** @default 2000 */
                timeoutMs?: number;
              }
          )[];
          /**
           * @description Only arguments can be reviewed
           * @enum {string}
           */
          action: 'flag' | 'redact' | 'review' | 'block';
          /**
           * @description What becomes of images and other content that is no text, under any action but flag
           * @default withhold
           * @enum {string}
           */
          binary?: 'withhold' | 'pass';
          /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
          force?: boolean;
        };
      };
    };
    responses: {
      /** @description Add an inspection */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            name?: string | null;
            /** @enum {string} */
            on: 'arguments' | 'results';
            detect: (
              | ('secrets' | 'card' | 'iban' | 'us_ssn' | 'email' | 'phone' | 'hidden_text')
              | {
                  /** @description In the syntax of RE2 */
                  pattern: string;
                  /** @default pattern */
                  name: string;
                }
              | {
                  /** @description Shown masked. In a change, the masked URL keeps the service as it is */
                  url: string;
                  /** @default hook */
                  name: string;
                  /** @default 2000 */
                  timeoutMs: number;
                }
            )[];
            /**
             * @description Only arguments can be reviewed
             * @enum {string}
             */
            action: 'flag' | 'redact' | 'review' | 'block';
            /**
             * @description What becomes of images and other content that is no text, under any action but flag
             * @enum {string}
             */
            binary: 'withhold' | 'pass';
            /** @description Its connection does not list the tool, prompt or scope at present */
            matchesNothing: boolean;
            /** @description Of its outside service, if it has one */
            service: {
              /** @description Who gave its URL */
              madeBy: string;
              /**
               * Format: uuid
               * @description The management key that gave it, and with which it ends
               */
              madeWith: string | null;
              /** @description The admin with whom it ends: who gave it, or who was handed it */
              owner: string | null;
              /** @description It is sent nothing more, and the calls that it covers fail until its URL is given again */
              ended: boolean;
            } | null;
            /** Format: date-time */
            createdAt: string;
            /** @description The signing secret of a new outside service, shown this once */
            secret?: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  InspectionController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Read an inspection */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            name?: string | null;
            /** @enum {string} */
            on: 'arguments' | 'results';
            detect: (
              | ('secrets' | 'card' | 'iban' | 'us_ssn' | 'email' | 'phone' | 'hidden_text')
              | {
                  /** @description In the syntax of RE2 */
                  pattern: string;
                  /** @default pattern */
                  name: string;
                }
              | {
                  /** @description Shown masked. In a change, the masked URL keeps the service as it is */
                  url: string;
                  /** @default hook */
                  name: string;
                  /** @default 2000 */
                  timeoutMs: number;
                }
            )[];
            /**
             * @description Only arguments can be reviewed
             * @enum {string}
             */
            action: 'flag' | 'redact' | 'review' | 'block';
            /**
             * @description What becomes of images and other content that is no text, under any action but flag
             * @enum {string}
             */
            binary: 'withhold' | 'pass';
            /** @description Its connection does not list the tool, prompt or scope at present */
            matchesNothing: boolean;
            /** @description Of its outside service, if it has one */
            service: {
              /** @description Who gave its URL */
              madeBy: string;
              /**
               * Format: uuid
               * @description The management key that gave it, and with which it ends
               */
              madeWith: string | null;
              /** @description The admin with whom it ends: who gave it, or who was handed it */
              owner: string | null;
              /** @description It is sent nothing more, and the calls that it covers fail until its URL is given again */
              ended: boolean;
            } | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  InspectionController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove an inspection */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  InspectionController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string | null;
          /** @enum {string} */
          on?: 'arguments' | 'results';
          detect?: (
            | ('secrets' | 'card' | 'iban' | 'us_ssn' | 'email' | 'phone' | 'hidden_text')
            | {
                /** @description In the syntax of RE2 */
                pattern: string;
                /** @default pattern */
                name?: string;
              }
            | {
                /** @description Shown masked. In a change, the masked URL keeps the service as it is */
                url: string;
                /** @default hook */
                name?: string;
                /** @default 2000 */
                timeoutMs?: number;
              }
          )[];
          /**
           * @description Only arguments can be reviewed
           * @enum {string}
           */
          action?: 'flag' | 'redact' | 'review' | 'block';
          /**
           * @description What becomes of images and other content that is no text, under any action but flag
           * @enum {string}
           */
          binary?: 'withhold' | 'pass';
        };
      };
    };
    responses: {
      /** @description Change an inspection, except for what it covers */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            name?: string | null;
            /** @enum {string} */
            on: 'arguments' | 'results';
            detect: (
              | ('secrets' | 'card' | 'iban' | 'us_ssn' | 'email' | 'phone' | 'hidden_text')
              | {
                  /** @description In the syntax of RE2 */
                  pattern: string;
                  /** @default pattern */
                  name: string;
                }
              | {
                  /** @description Shown masked. In a change, the masked URL keeps the service as it is */
                  url: string;
                  /** @default hook */
                  name: string;
                  /** @default 2000 */
                  timeoutMs: number;
                }
            )[];
            /**
             * @description Only arguments can be reviewed
             * @enum {string}
             */
            action: 'flag' | 'redact' | 'review' | 'block';
            /**
             * @description What becomes of images and other content that is no text, under any action but flag
             * @enum {string}
             */
            binary: 'withhold' | 'pass';
            /** @description Its connection does not list the tool, prompt or scope at present */
            matchesNothing: boolean;
            /** @description Of its outside service, if it has one */
            service: {
              /** @description Who gave its URL */
              madeBy: string;
              /**
               * Format: uuid
               * @description The management key that gave it, and with which it ends
               */
              madeWith: string | null;
              /** @description The admin with whom it ends: who gave it, or who was handed it */
              owner: string | null;
              /** @description It is sent nothing more, and the calls that it covers fail until its URL is given again */
              ended: boolean;
            } | null;
            /** Format: date-time */
            createdAt: string;
            /** @description The signing secret of a new outside service, shown this once */
            secret?: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_listInvitations: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List open invitations */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              email: string;
              /**
               * @description What the person has once they accept
               * @enum {string}
               */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
              groups: string[];
              resetPassword: boolean;
              /** @description Who made it. Null if the maker is unknown */
              madeBy: string | null;
              /**
               * Format: uuid
               * @description The management key that made it, and with which it ends
               */
              madeWith: string | null;
              /** Format: date-time */
              expiresAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_invite: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @enum {string} */
          role?: 'admin' | 'power_user' | 'auditor' | 'member';
          groups?: string[];
          email: string;
          /**
           * @description With the admin key: the link sets a new password for an existing account
           * @default false
           */
          resetPassword?: boolean;
        };
      };
    };
    responses: {
      /** @description Make a one-time link by which a person joins and signs in */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            email: string;
            /**
             * @description What the person has once they accept
             * @enum {string}
             */
            role: 'admin' | 'power_user' | 'auditor' | 'member';
            groups: string[];
            resetPassword: boolean;
            /** @description Who made it. Null if the maker is unknown */
            madeBy: string | null;
            /**
             * Format: uuid
             * @description The management key that made it, and with which it ends
             */
            madeWith: string | null;
            /** Format: date-time */
            expiresAt: string;
            /** @description Shown this once. Send it to the person */
            url: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_withdraw: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Withdraw an invitation */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  KeyController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the keys that you manage */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              /** @enum {string} */
              kind:
                | 'agent'
                | 'personal'
                | 'platform'
                | 'webhook'
                | 'management'
                | 'oauth'
                | 'console'
                | 'workload';
              name: string;
              prefix: string;
              agent: string | null;
              person: string | null;
              agents: string[];
              groups: string[];
              canDecide: boolean;
              allowTools: boolean;
              /** @description Who made it. Null if the maker is unknown */
              madeBy: string | null;
              /**
               * Format: uuid
               * @description The management key that made it, and with which it ends
               */
              madeWith: string | null;
              /** @description The person with whom it ends: whose it is, who made it, or who was handed it */
              owner: string | null;
              /** @description It does not work while its person is suspended, or calls no tools while they are an auditor */
              suspended: boolean;
              /** @description Of an authorised client: where its access was sent */
              address: string | null;
              /** @description Of an authorised client: the host of its metadata document */
              publisher: string | null;
              /**
               * Format: date-time
               * @description Up to a few seconds behind. Null if no use is recorded
               */
              lastUsedAt: string | null;
              /** @description It works, and has not been used for 30 days */
              stale: boolean;
              /**
               * Format: uuid
               * @description The key that a rotation has put in its place
               */
              replacedBy: string | null;
              /** @description Whoever had this key asked for that rotation, and has the new key */
              rotatedItself: boolean;
              /** Format: date-time */
              createdAt: string;
              /** Format: date-time */
              expiresAt: string | null;
              /** Format: date-time */
              revokedAt: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  KeyController_issue: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json':
          | {
              /**
               * @description For people, to tell keys apart
               * @default
               */
              name?: string;
              /** Format: date-time */
              expiresAt?: string | null;
              /** @enum {string} */
              kind: 'agent';
              agent: string;
            }
          | {
              /**
               * @description For people, to tell keys apart
               * @default
               */
              name?: string;
              /** Format: date-time */
              expiresAt?: string | null;
              /** @enum {string} */
              kind: 'webhook';
              agent: string;
              /** @default false */
              allowTools?: boolean;
            }
          | {
              /**
               * @description For people, to tell keys apart
               * @default
               */
              name?: string;
              /** Format: date-time */
              expiresAt?: string | null;
              /** @enum {string} */
              kind: 'personal';
              /** @description With the admin key: whose key it is. Anybody else can make only their own */
              person?: string;
              /** @description A base agent that is open to you, or a portable agent of yours */
              agent?: string;
            }
          | {
              /**
               * @description For people, to tell keys apart
               * @default
               */
              name?: string;
              /** Format: date-time */
              expiresAt?: string | null;
              /** @enum {string} */
              kind: 'management';
              /** @description With the admin key: whose key it is. Anybody else can make only their own */
              person?: string;
            }
          | {
              /**
               * @description For people, to tell keys apart
               * @default
               */
              name?: string;
              /** Format: date-time */
              expiresAt?: string | null;
              /** @enum {string} */
              kind: 'platform';
              agents: string[];
              /** @default [] */
              groups?: string[];
              /**
               * @description May pass on a person's decision about that person's own call
               * @default false
               */
              canDecide?: boolean;
            };
      };
    };
    responses: {
      /** @description Issue a key of any kind that your role permits */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            kind:
              'agent' | 'personal' | 'platform' | 'webhook' | 'management' | 'oauth' | 'console' | 'workload';
            name: string;
            prefix: string;
            agent: string | null;
            person: string | null;
            agents: string[];
            groups: string[];
            canDecide: boolean;
            allowTools: boolean;
            /** @description Who made it. Null if the maker is unknown */
            madeBy: string | null;
            /**
             * Format: uuid
             * @description The management key that made it, and with which it ends
             */
            madeWith: string | null;
            /** @description The person with whom it ends: whose it is, who made it, or who was handed it */
            owner: string | null;
            /** @description It does not work while its person is suspended, or calls no tools while they are an auditor */
            suspended: boolean;
            /** @description Of an authorised client: where its access was sent */
            address: string | null;
            /** @description Of an authorised client: the host of its metadata document */
            publisher: string | null;
            /**
             * Format: date-time
             * @description Up to a few seconds behind. Null if no use is recorded
             */
            lastUsedAt: string | null;
            /** @description It works, and has not been used for 30 days */
            stale: boolean;
            /**
             * Format: uuid
             * @description The key that a rotation has put in its place
             */
            replacedBy: string | null;
            /** @description Whoever had this key asked for that rotation, and has the new key */
            rotatedItself: boolean;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string | null;
            /** Format: date-time */
            revokedAt: string | null;
            /** @description Shown this once */
            key: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  KeyController_revoke: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Revoke a key that you manage */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  KeyController_rotate: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @description How long the old key goes on working: an hour unless given, and at most 7 days
           * @default 3600
           */
          overlapSeconds?: number;
        };
      };
    };
    responses: {
      /** @description Replace a key that you could create; the old one works for an overlap */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            kind:
              'agent' | 'personal' | 'platform' | 'webhook' | 'management' | 'oauth' | 'console' | 'workload';
            name: string;
            prefix: string;
            agent: string | null;
            person: string | null;
            agents: string[];
            groups: string[];
            canDecide: boolean;
            allowTools: boolean;
            /** @description Who made it. Null if the maker is unknown */
            madeBy: string | null;
            /**
             * Format: uuid
             * @description The management key that made it, and with which it ends
             */
            madeWith: string | null;
            /** @description The person with whom it ends: whose it is, who made it, or who was handed it */
            owner: string | null;
            /** @description It does not work while its person is suspended, or calls no tools while they are an auditor */
            suspended: boolean;
            /** @description Of an authorised client: where its access was sent */
            address: string | null;
            /** @description Of an authorised client: the host of its metadata document */
            publisher: string | null;
            /**
             * Format: date-time
             * @description Up to a few seconds behind. Null if no use is recorded
             */
            lastUsedAt: string | null;
            /** @description It works, and has not been used for 30 days */
            stale: boolean;
            /**
             * Format: uuid
             * @description The key that a rotation has put in its place
             */
            replacedBy: string | null;
            /** @description Whoever had this key asked for that rotation, and has the new key */
            rotatedItself: boolean;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string | null;
            /** Format: date-time */
            revokedAt: string | null;
            /** @description Shown this once */
            key: string;
            /** Format: uuid */
            replaces: string;
            /**
             * Format: date-time
             * @description When the old key stops working
             */
            overlapEndsAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  LiveController_follow: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Follow approvals, catalogues and changes as server-sent events */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  MarkController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
        agent?: string;
        person?: string;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the callers that have marks; members see their own */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              agent: string | null;
              person: string | null;
              /** @description What conditions see as caller.seen */
              seen: string[];
              /** @description The calls that set them, oldest first: the first of each tool */
              marks: {
                /**
                 * Format: uuid
                 * @description Its item in the audit log
                 */
                callId: string;
                /** Format: date-time */
                time: string;
                /** @description Null, like the tool, if it is another person's own */
                connection: string | null;
                /** @description Or the prompt, the resource's URI, or a request's method and path */
                tool: string | null;
                labels: string[];
              }[];
              /**
               * Format: date-time
               * @description Unless the caller makes another call
               */
              lapsesAt: string;
              /** @description Whether you may clear them */
              canClear: boolean;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  MarkController_clear: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Missing for any; null for calls that come through no agent */
          agent?: string | null;
          /** @description Missing for any, or for a member themselves; null for no person */
          person?: string | null;
        };
      };
    };
    responses: {
      /** @description Clear the marks of an agent or a person; members clear their own */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description How many callers had marks */
            cleared: number;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WorkspaceController_natsAccess: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Give a new inbox, and the permissions block for one platform's NATS user */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            inboxPrefix: string;
            permissions: {
              publish: {
                allow: string[];
              };
              subscribe: {
                allow: string[];
              };
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List people */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              email: string;
              /** @enum {string} */
              role: 'admin' | 'power_user' | 'auditor' | 'member';
              groups: string[];
              /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
              paused: boolean;
              /** @description Told to its callers. It ends with the pause */
              pauseReason: string | null;
              /** @description By name: when they leave each of their groups again. The others last */
              groupsUntil: {
                [key: string]: string;
              };
              canSignIn: boolean;
              /** @description The identity provider no longer gives them access to this workspace */
              suspended: boolean;
              /** @description They sign in through the identity provider, and have no password */
              usesSso: boolean;
              hasSecondFactor: boolean;
              /** @description They are a manager who signs in by password alone, whom `requireSecondFactor` concerns */
              lacksSecondFactor: boolean;
              /** @description The mappings of single sign-on decide their role, and some of their groups */
              isMapped: boolean;
              /** @description Null if they may have personal servers and accounts */
              whyNoPersonalConnections: string | null;
              /** @description The identity provider gave no refresh token for them, so it cannot be asked whether they have left */
              lacksRefreshToken: boolean;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @enum {string} */
          role?: 'admin' | 'power_user' | 'auditor' | 'member';
          groups?: string[];
          /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
          paused?: boolean;
          /** @description Told to its callers. It ends with the pause */
          pauseReason?: string | null;
          /** @description By name: when they leave each of their groups again. The others last */
          groupsUntil?: {
            [key: string]: string;
          };
          email: string;
        };
      };
    };
    responses: {
      /** @description Add a person who does not sign in, such as a user of a platform */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            email: string;
            /** @enum {string} */
            role: 'admin' | 'power_user' | 'auditor' | 'member';
            groups: string[];
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description By name: when they leave each of their groups again. The others last */
            groupsUntil: {
              [key: string]: string;
            };
            canSignIn: boolean;
            /** @description The identity provider no longer gives them access to this workspace */
            suspended: boolean;
            /** @description They sign in through the identity provider, and have no password */
            usesSso: boolean;
            hasSecondFactor: boolean;
            /** @description They are a manager who signs in by password alone, whom `requireSecondFactor` concerns */
            lacksSecondFactor: boolean;
            /** @description The mappings of single sign-on decide their role, and some of their groups */
            isMapped: boolean;
            /** @description Null if they may have personal servers and accounts */
            whyNoPersonalConnections: string | null;
            /** @description The identity provider gave no refresh token for them, so it cannot be asked whether they have left */
            lacksRefreshToken: boolean;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a person; members can get only "me" */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            email: string;
            /** @enum {string} */
            role: 'admin' | 'power_user' | 'auditor' | 'member';
            groups: string[];
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description By name: when they leave each of their groups again. The others last */
            groupsUntil: {
              [key: string]: string;
            };
            canSignIn: boolean;
            /** @description The identity provider no longer gives them access to this workspace */
            suspended: boolean;
            /** @description They sign in through the identity provider, and have no password */
            usesSso: boolean;
            hasSecondFactor: boolean;
            /** @description They are a manager who signs in by password alone, whom `requireSecondFactor` concerns */
            lacksSecondFactor: boolean;
            /** @description The mappings of single sign-on decide their role, and some of their groups */
            isMapped: boolean;
            /** @description Null if they may have personal servers and accounts */
            whyNoPersonalConnections: string | null;
            /** @description The identity provider gave no refresh token for them, so it cannot be asked whether they have left */
            lacksRefreshToken: boolean;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_remove: {
    parameters: {
      query?: {
        /** @description The manager who gets their agent, webhook and platform keys and their webhooks, which otherwise end */
        handOverTo?: string;
      };
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a person with their keys, invitations, rules and personal servers */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @enum {string} */
          role?: 'admin' | 'power_user' | 'auditor' | 'member';
          groups?: string[];
          /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
          paused?: boolean;
          /** @description Told to its callers. It ends with the pause */
          pauseReason?: string | null;
          /** @description By name: when they leave each of their groups again. The others last */
          groupsUntil?: {
            [key: string]: string;
          };
          /** @description The admin who gets the platform keys and webhooks that would end with this change of role */
          handOverTo?: string;
        };
      };
    };
    responses: {
      /** @description Change a person's role or groups */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            email: string;
            /** @enum {string} */
            role: 'admin' | 'power_user' | 'auditor' | 'member';
            groups: string[];
            /** @description Its calls are refused, and those that run are cancelled. Nothing is deleted */
            paused: boolean;
            /** @description Told to its callers. It ends with the pause */
            pauseReason: string | null;
            /** @description By name: when they leave each of their groups again. The others last */
            groupsUntil: {
              [key: string]: string;
            };
            canSignIn: boolean;
            /** @description The identity provider no longer gives them access to this workspace */
            suspended: boolean;
            /** @description They sign in through the identity provider, and have no password */
            usesSso: boolean;
            hasSecondFactor: boolean;
            /** @description They are a manager who signs in by password alone, whom `requireSecondFactor` concerns */
            lacksSecondFactor: boolean;
            /** @description The mappings of single sign-on decide their role, and some of their groups */
            isMapped: boolean;
            /** @description Null if they may have personal servers and accounts */
            whyNoPersonalConnections: string | null;
            /** @description The identity provider gave no refresh token for them, so it cannot be asked whether they have left */
            lacksRefreshToken: boolean;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_listAgents: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the agents that a personal key of yours may act through */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              name: string;
              /** @enum {string} */
              kind: 'bound' | 'base' | 'portable';
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PayloadController_erase: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Erase the arguments and results of a person's calls so far, also if they have been removed */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            person: string;
            /**
             * Format: date-time
             * @description Calls after this time are kept as usual
             */
            until: string;
            /** @description The audit records whose arguments or result have been deleted */
            records: number;
            /** @description The approvals, tasks and other stored calls whose copies have been deleted */
            storedCalls: number;
            /** @description Stored calls that had not ended. They keep their arguments, so erase again after their end */
            unfinishedCalls: number;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SecondFactorController_reset: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a person's lost second factor, for all their workspaces, and sign them out */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_listServers: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the servers that are available to you */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              label: string;
              name: string;
              description: string;
              /** @description Null for an MCP server */
              provider: string | null;
              /** @description The person signs in to it themselves */
              connectsOwn: boolean;
              personal: boolean;
              on: boolean;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PeopleController_setSwitch: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          on: boolean;
        };
      };
    };
    responses: {
      /** @description Switch a server on or off for yourself */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            label: string;
            name: string;
            description: string;
            /** @description Null for an MCP server */
            provider: string | null;
            /** @description The person signs in to it themselves */
            connectsOwn: boolean;
            personal: boolean;
            on: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  CallableController_list: {
    parameters: {
      query?: {
        /** @description Of a personal connection: list the blocked ones too, and how each is decided */
        effects?: 'true' | 'false';
      };
      header?: never;
      path: {
        person: string;
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the tools or scopes of a connection that you could call */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /**
               * @description An operation is listed if a rule, a class or a held change sets it apart from its scope
               * @enum {string}
               */
              kind: 'tool' | 'scope' | 'operation';
              name: string;
              /**
               * @description The strictest that a call can get
               * @enum {string}
               */
              effect?: 'allow' | 'review' | 'block';
              /**
               * @description Differs if it depends on the arguments
               * @enum {string}
               */
              mildestEffect?: 'allow' | 'review' | 'block';
              /** @enum {string} */
              decidedBy?:
                | 'rule'
                | 'connection_default'
                | 'workspace_default'
                | 'reach'
                | 'changed_definition'
                | 'unmapped'
                | 'paused'
                | 'inspection';
              /** Format: uuid */
              ruleId?: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PersonalConnectionController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List everybody's personal servers and accounts */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              /** @enum {string} */
              kind: 'server' | 'account';
              label: string;
              /** @description With its port, if that is not the usual one. Of an account, its provider's first */
              host: string;
              owner: string;
              enabled: boolean;
              /** @description By an admin */
              switchedOff: boolean;
              /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
              stopReason: string | null;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PersonalConnectionController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description True only undoes an admin's false: what its owner has disabled stays so */
          enabled: boolean;
        };
      };
    };
    responses: {
      /** @description Switch a personal connection off so that its owner cannot enable it, or back on */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            kind: 'server' | 'account';
            label: string;
            /** @description With its port, if that is not the usual one. Of an account, its provider's first */
            host: string;
            owner: string;
            enabled: boolean;
            /** @description By an admin */
            switchedOff: boolean;
            /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
            stopReason: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PolicyController_apply: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @default [] */
          addRules?: {
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @enum {string} */
            effect: 'allow' | 'review' | 'block';
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /** @description For yourself on a shared server. Such a rule can only tighten */
            own?: boolean;
            /** @description A CEL condition on args, caller, call and now */
            when?: string | null;
            /**
             * @description With "other", the person whom a call is for cannot approve it
             * @enum {string}
             */
            approver?: 'any' | 'other';
            /** @description Of a review: so many people of this group must approve, none of them the requester */
            approvers?: {
              group: string;
              /** @description By default 1 */
              count?: number;
            } | null;
            /** @description How long a caller is held for a decision */
            holdSeconds?: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds?: number | null;
            /** @description Shown to the agent that it refuses, and to the approver */
            message?: string | null;
            /**
             * Format: date-time
             * @description The rule is removed then
             */
            expiresAt?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
            fromApproval?: boolean;
            /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
            force?: boolean;
          }[];
          /** @default [] */
          addQuotas?: {
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @description The most calls, or the most of the sum, in any window */
            limit: number;
            /** @description In seconds. It slides */
            window: number;
            /** @description A CEL expression such as args.amount. Without it, calls are counted */
            sum?: string | null;
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /**
             * @description Gives each agent or person a pool of their own. Without it, all whom it covers share one
             * @enum {string|null}
             */
            per?: 'agent' | 'person' | null;
            /** @description Shown to the agent that it refuses */
            message?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
            force?: boolean;
          }[];
          /** @default [] */
          removeRules?: string[];
          /**
           * @description The workspace's
           * @enum {string}
           */
          defaultEffect?: 'allow' | 'review' | 'block';
          /** @default {} */
          servers?: {
            [key: string]: {
              /** @enum {string|null} */
              defaultEffect?: 'allow' | 'review' | 'block' | null;
              risks?: {
                [key: string]: 'read' | 'write' | 'destructive';
              };
            };
          };
          /** @description Ignored, so that a simulation's body can be sent as it is */
          limit?: number;
          /** @description The simulation's. If the policy has changed since, nothing is applied */
          version?: string;
        };
      };
    };
    responses: {
      /** @description Put a proposed change into force, all or nothing */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Changes with any rule, default or risk class that you manage */
            version: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PolicyController_explain: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description The label of a server or an account */
          connection: string;
          /** @description The upstream's own name of a tool, "prompt:NAME" or "resource:URI"; for an account a scope, or as in "GET /path" */
          target: string;
          agent?: string;
          person?: string;
          /**
           * @description To see the effect of the webhook gate
           * @enum {string}
           */
          keyKind?: 'webhook';
          arguments?: {
            [key: string]: unknown;
          };
          /**
           * Format: date-time
           * @description When the call is made; by default now
           */
          at?: string;
          /** @description The marks to decide it with; by default the caller's present ones */
          seen?: string[];
        };
      };
    };
    responses: {
      /** @description Give the effect and the deciding rule for a call that is not made */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @enum {string} */
            effect: 'allow' | 'review' | 'block';
            /** @enum {string} */
            decidedBy:
              | 'rule'
              | 'connection_default'
              | 'workspace_default'
              | 'reach'
              | 'changed_definition'
              | 'unmapped'
              | 'paused'
              | 'inspection';
            /** Format: uuid */
            ruleId?: string;
            ruleName?: string;
            /** @description The rule's */
            message?: string;
            needsOtherApprover: boolean;
            /** @description So many people of each group must approve */
            approvers?: {
              group: string;
              count: number;
            }[];
            /** @description What the rules that only observe would do */
            observed?: {
              /** Format: uuid */
              ruleId?: string;
              /** Format: uuid */
              quotaId?: string;
              /** @enum {string} */
              effect: 'allow' | 'review' | 'block';
            }[];
            /** @description In the given arguments. No outside service is asked */
            findings?: {
              /** Format: uuid */
              inspectionId: string;
              /** @enum {string} */
              on: 'arguments' | 'results';
              /** @description Its name, or "unreadable" for content that could not be inspected */
              detector: string;
              /** @description Such as arguments.body or content[0].text. It never holds what was found */
              place: string;
              /** @description How often it was found there */
              count: number;
              /** @enum {string} */
              action: 'flag' | 'redact' | 'review' | 'block';
            }[];
            /** @description Those that the call falls under. One without room refuses it, whatever the effect */
            quotas?: {
              /** Format: uuid */
              id: string;
              name?: string;
              message?: string;
              limit: number;
              window: number;
              sum?: string;
              /** @enum {string} */
              mode: 'enforce' | 'observe';
              /** @description What the call would take. Missing if that cannot be told */
              amount?: number;
              /** @description Of this caller's pool. Missing while PostgreSQL is away */
              used?: number;
              /** @description For this call, or without its arguments for any */
              hasRoom?: boolean;
              /** @description How long until there is room. Missing if there never will be */
              retryAfterMs?: number;
            }[];
            /** @enum {string} */
            risk: 'read' | 'write' | 'destructive';
            /** @description Those of the tool or the scopes, if it has any */
            labels?: string[];
            /** @description The marks that it was decided with, if a rule read them */
            seen?: string[];
            /** @description For an account: the scope that decided */
            scope?: string;
            /** @description And its operation, if it has one */
            operation?: string;
            isListed: boolean;
            /** @description No arguments were given and they matter; `effect` is the strictest possible */
            dependsOnArguments: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  PolicyController_simulate: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @default [] */
          addRules?: {
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @enum {string} */
            effect: 'allow' | 'review' | 'block';
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /** @description For yourself on a shared server. Such a rule can only tighten */
            own?: boolean;
            /** @description A CEL condition on args, caller, call and now */
            when?: string | null;
            /**
             * @description With "other", the person whom a call is for cannot approve it
             * @enum {string}
             */
            approver?: 'any' | 'other';
            /** @description Of a review: so many people of this group must approve, none of them the requester */
            approvers?: {
              group: string;
              /** @description By default 1 */
              count?: number;
            } | null;
            /** @description How long a caller is held for a decision */
            holdSeconds?: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds?: number | null;
            /** @description Shown to the agent that it refuses, and to the approver */
            message?: string | null;
            /**
             * Format: date-time
             * @description The rule is removed then
             */
            expiresAt?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
            fromApproval?: boolean;
            /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
            force?: boolean;
          }[];
          /** @default [] */
          addQuotas?: {
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @description The most calls, or the most of the sum, in any window */
            limit: number;
            /** @description In seconds. It slides */
            window: number;
            /** @description A CEL expression such as args.amount. Without it, calls are counted */
            sum?: string | null;
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /**
             * @description Gives each agent or person a pool of their own. Without it, all whom it covers share one
             * @enum {string|null}
             */
            per?: 'agent' | 'person' | null;
            /** @description Shown to the agent that it refuses */
            message?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
            force?: boolean;
          }[];
          /** @default [] */
          removeRules?: string[];
          /**
           * @description The workspace's
           * @enum {string}
           */
          defaultEffect?: 'allow' | 'review' | 'block';
          /** @default {} */
          servers?: {
            [key: string]: {
              /** @enum {string|null} */
              defaultEffect?: 'allow' | 'review' | 'block' | null;
              risks?: {
                [key: string]: 'read' | 'write' | 'destructive';
              };
            };
          };
          /**
           * @description How many of the latest calls to replay
           * @default 1000
           */
          limit?: number;
        };
      };
    };
    responses: {
      /** @description Replay recent calls under a proposed change, and list those decided differently */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            examined: number;
            changed: {
              /** Format: uuid */
              id: string;
              /** Format: date-time */
              time: string;
              connection?: string;
              tool?: string;
              agent?: string;
              person?: string;
              /**
               * @description Under today's policy. Missing if that cannot be told
               * @enum {string}
               */
              before?: 'allow' | 'review' | 'block';
              /** @enum {string} */
              after: 'allow' | 'review' | 'block';
              /** @description The index of the added quota that would refuse it */
              quota?: number;
            }[];
            unjudged: {
              /** Format: uuid */
              id: string;
              /** Format: date-time */
              time: string;
              connection?: string;
              tool?: string;
              agent?: string;
              person?: string;
              /**
               * @description Under today's policy. Missing if that cannot be told
               * @enum {string}
               */
              before?: 'allow' | 'review' | 'block';
              reason: string;
            }[];
            /** @description Recent records may be missing, because the audit service is behind. Ask again later */
            incomplete: boolean;
            /** @description Changes with any rule, default or risk class that you manage */
            version: string;
            warnings: {
              /** @description Why the rule does not do what it seems to */
              warning: string;
              /** @description The rule to add beside it, if one would help */
              suggestedRule: {
                name?: string | null;
                /** @description The label of a server or an account, or "*" for all, personal ones too */
                connection: string;
                /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
                target: string;
                /** @enum {string} */
                effect: 'allow' | 'review' | 'block';
                agent?: string | null;
                group?: string | null;
                person?: string | null;
                /** @description For yourself on a shared server. Such a rule can only tighten */
                own?: boolean;
                /** @description A CEL condition on args, caller, call and now */
                when?: string | null;
                /**
                 * @description With "other", the person whom a call is for cannot approve it
                 * @enum {string}
                 */
                approver?: 'any' | 'other';
                /** @description Of a review: so many people of this group must approve, none of them the requester */
                approvers?: {
                  group: string;
                  /** @description By default 1 */
                  count?: number;
                } | null;
                /** @description How long a caller is held for a decision */
                holdSeconds?: number | null;
                /** @description How long an approval lasts */
                approvalExpirySeconds?: number | null;
                /** @description Shown to the agent that it refuses, and to the approver */
                message?: string | null;
                /**
                 * Format: date-time
                 * @description The rule is removed then
                 */
                expiresAt?: string | null;
                /**
                 * @description With "observe" it changes nothing, and the audit log has what it would have done
                 * @enum {string}
                 */
                mode?: 'enforce' | 'observe';
                /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
                fromApproval?: boolean;
                /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
                force?: boolean;
              } | null;
              /** @description Of the rule in addRules */
              index: number;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_list: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the workspace's own providers and those that Toolgate ships */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              name: string;
              description?: string;
              /** @description The first is the default */
              hosts: string[];
              tenant?: {
                /** @description If the tenant is a host */
                suffixes?: string[];
                /** @description If it is a name in the path of the OAuth URLs */
                default?: string;
                example: string;
              };
              /**
               * @description From a machine-readable description; the main API from documentation; common endpoints
               * @enum {string}
               */
              coverage?: 'generated' | 'main' | 'common';
              /** @description The workspace's own */
              custom: boolean;
              /** @description Composio can connect any provider that it knows, and an account of the workspace's own may have none */
              authTypes: ('oauth' | 'api_key')[];
              apiKeyHint?: string;
              endpointCount: number;
              /** @description Of the workspace's own */
              operationCount?: number;
              /** @description Of the workspace's own: how many wait to be accepted */
              pendingChanges?: number;
              /** @description If it was imported */
              source?: {
                /** @description With "***" in place of what may be a secret. Null if a document was sent */
                url: string | null;
                /** @description The fields of the import, which the next one keeps */
                settings: {
                  [key: string]: unknown;
                };
                /** @description It has been replaced since */
                edited: boolean;
              };
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_create: {
    parameters: {
      query?: {
        /** @description With false, the answer leaves the operations out */
        operations?: 'true' | 'false';
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          id: string;
          name: string;
          description?: string;
          /** @default [] */
          sources?: {
            /** Format: uri */
            url: string;
            facts: string;
          }[];
          /**
           * @description From a machine-readable description; the main API from documentation; common endpoints
           * @enum {string}
           */
          coverage?: 'generated' | 'main' | 'common';
          /**
           * @default https
           * @enum {string}
           */
          scheme?: 'https' | 'http';
          /** @description The first is the default */
          hosts: string[];
          tenant?: {
            /** @description If the tenant is a host */
            suffixes?: string[];
            /** @description If it is a name in the path of the OAuth URLs */
            default?: string;
            example: string;
          };
          oauth?: {
            authorizationUrl: string;
            tokenUrl: string;
            /** @description Only if it follows RFC 7009 */
            revocationUrl?: string;
            /** @description If given, an "iss" in the answer must equal it */
            issuer?: string;
            /**
             * @description Asked for by default, in the vendor's spelling
             * @default []
             */
            scopes?: string[];
            /**
             * @default
             * @enum {string}
             */
            scopeSeparator?: ' ' | ',';
            /** @default {} */
            authorizationParams?: {
              [key: string]: string;
            };
            /** @default true */
            pkce?: boolean;
            /**
             * @default body
             * @enum {string}
             */
            clientAuth?: 'body' | 'basic';
            /**
             * @default form
             * @enum {string}
             */
            tokenRequest?: 'form' | 'json';
          };
          apiKey?: {
            /** @default authorization */
            header?: string;
            /**
             * Format: includes
             * @default Bearer {key}
             */
            format?: string & string;
            /**
             * @description The formatted key is "user:password" of HTTP Basic
             * @default false
             */
            basic?: boolean;
            /** @description What a person is to enter */
            hint?: string;
          };
          /** @description The provider's own words for a dead grant or client */
          errors?: {
            /**
             * @description Where a JSON answer has its word, as "a/b"
             * @default [
             *       "error"
             *     ]
             */
            fields?: string[];
            /**
             * @description The account must be connected again
             * @default []
             */
            grant?: string[];
            /**
             * @description The app's id or secret is wrong
             * @default []
             */
            client?: string[];
            /** @description False in an answer that reports a failure with the status 200 */
            okField?: string;
            /** @description A POST to it has no effect, and shows whether the token is good */
            checkPath?: string & string;
          };
          /**
           * @description Sent unless the caller sets them
           * @default {}
           */
          headers?: {
            [key: string]: string;
          };
          /**
           * @description Fields of JSON answers, as "a/b", whose URLs a client follows
           * @default []
           */
          linkFields?: string[];
          /**
           * @description Fields of JSON requests, as "a/b", that an approver is also shown decoded
           * @default []
           */
          base64Fields?: string[];
          /**
           * @description Another spelling of the beginning of a path, and the spelling in the map
           * @default {}
           */
          aliases?: {
            [key: string]: string;
          };
          /**
           * @description Paths that take GraphQL
           * @default []
           */
          graphql?: string[];
          /**
           * @description Paths that run other requests of any kind
           * @default []
           */
          batch?: string[];
          /**
           * @description A write to the path falls under the scope too, if it has the word or its body cannot be read
           * @default []
           */
          escalations?: {
            path: string;
            word: string;
            scope: string & string;
          }[];
          scopes: {
            [key: string]: {
              /** @enum {string} */
              risk: 'read' | 'write' | 'destructive';
              /** @description Such as untrusted, private and outbound */
              labels?: string[];
              description?: string;
            };
          };
          endpoints: {
            [key: string]: {
              scope: string & string;
              /** @description The id of its operation */
              name?: string;
              operation?: {
                summary?: string;
                description?: string;
                tags?: string[];
                /**
                 * @description If not the endpoint's first
                 * @enum {string}
                 */
                method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
                /** @description Another of the provider's hosts. Unless it is one, the first is used */
                host?: string;
                /** @description The media type to ask for */
                accept?: string;
                parameters?: {
                  name: string;
                  /** @enum {string} */
                  in: 'path' | 'query' | 'header';
                  /** @description A path parameter always is */
                  required?: boolean;
                  description?: string;
                  /** @description JSON Schema 2020-12, without references */
                  schema: {
                    [key: string]: unknown;
                  };
                  /**
                   * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                   * @enum {string}
                   */
                  style?:
                    | 'simple'
                    | 'label'
                    | 'matrix'
                    | 'form'
                    | 'spaceDelimited'
                    | 'pipeDelimited'
                    | 'tabDelimited'
                    | 'deepObject'
                    | 'json';
                  explode?: boolean;
                }[];
                body?: {
                  /** @description The media type that is sent */
                  type: string;
                  required?: boolean;
                  description?: string;
                  /** @description A string with `contentEncoding: base64` stands for bytes */
                  schema: {
                    [key: string]: unknown;
                  };
                  /** @description Of the fields of a form, or the parts of a multipart body */
                  encoding?: {
                    [key: string]: {
                      /**
                       * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                       * @enum {string}
                       */
                      style?:
                        | 'simple'
                        | 'label'
                        | 'matrix'
                        | 'form'
                        | 'spaceDelimited'
                        | 'pipeDelimited'
                        | 'tabDelimited'
                        | 'deepObject'
                        | 'json';
                      explode?: boolean;
                      type?: string;
                    };
                  };
                };
              };
            };
          };
        };
      };
    };
    responses: {
      /** @description Add a provider */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            name: string;
            description?: string;
            /** @default [] */
            sources: {
              /** Format: uri */
              url: string;
              facts: string;
            }[];
            /**
             * @description From a machine-readable description; the main API from documentation; common endpoints
             * @enum {string}
             */
            coverage?: 'generated' | 'main' | 'common';
            /**
             * @default https
             * @enum {string}
             */
            scheme: 'https' | 'http';
            /** @description The first is the default */
            hosts: string[];
            tenant?: {
              /** @description If the tenant is a host */
              suffixes?: string[];
              /** @description If it is a name in the path of the OAuth URLs */
              default?: string;
              example: string;
            };
            oauth?: {
              authorizationUrl: string;
              tokenUrl: string;
              /** @description Only if it follows RFC 7009 */
              revocationUrl?: string;
              /** @description If given, an "iss" in the answer must equal it */
              issuer?: string;
              /**
               * @description Asked for by default, in the vendor's spelling
               * @default []
               */
              scopes: string[];
              /**
               * @default
               * @enum {string}
               */
              scopeSeparator: ' ' | ',';
              /** @default {} */
              authorizationParams: {
                [key: string]: string;
              };
              /** @default true */
              pkce: boolean;
              /**
               * @default body
               * @enum {string}
               */
              clientAuth: 'body' | 'basic';
              /**
               * @default form
               * @enum {string}
               */
              tokenRequest: 'form' | 'json';
            };
            apiKey?: {
              /** @default authorization */
              header: string;
              /**
               * Format: includes
               * @default Bearer {key}
               */
              format: string & string;
              /**
               * @description The formatted key is "user:password" of HTTP Basic
               * @default false
               */
              basic: boolean;
              /** @description What a person is to enter */
              hint?: string;
            };
            /** @description The provider's own words for a dead grant or client */
            errors?: {
              /**
               * @description Where a JSON answer has its word, as "a/b"
               * @default [
               *       "error"
               *     ]
               */
              fields: string[];
              /**
               * @description The account must be connected again
               * @default []
               */
              grant: string[];
              /**
               * @description The app's id or secret is wrong
               * @default []
               */
              client: string[];
              /** @description False in an answer that reports a failure with the status 200 */
              okField?: string;
              /** @description A POST to it has no effect, and shows whether the token is good */
              checkPath?: string & string;
            };
            /**
             * @description Sent unless the caller sets them
             * @default {}
             */
            headers: {
              [key: string]: string;
            };
            /**
             * @description Fields of JSON answers, as "a/b", whose URLs a client follows
             * @default []
             */
            linkFields: string[];
            /**
             * @description Fields of JSON requests, as "a/b", that an approver is also shown decoded
             * @default []
             */
            base64Fields: string[];
            /**
             * @description Another spelling of the beginning of a path, and the spelling in the map
             * @default {}
             */
            aliases: {
              [key: string]: string;
            };
            /**
             * @description Paths that take GraphQL
             * @default []
             */
            graphql: string[];
            /**
             * @description Paths that run other requests of any kind
             * @default []
             */
            batch: string[];
            /**
             * @description A write to the path falls under the scope too, if it has the word or its body cannot be read
             * @default []
             */
            escalations: {
              path: string;
              word: string;
              scope: string & string;
            }[];
            scopes: {
              [key: string]: {
                /** @enum {string} */
                risk: 'read' | 'write' | 'destructive';
                /** @description Such as untrusted, private and outbound */
                labels?: string[];
                description?: string;
              };
            };
            endpoints: {
              [key: string]: {
                scope: string & string;
                /** @description The id of its operation */
                name?: string;
                operation?: {
                  summary?: string;
                  description?: string;
                  tags?: string[];
                  /**
                   * @description If not the endpoint's first
                   * @enum {string}
                   */
                  method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
                  /** @description Another of the provider's hosts. Unless it is one, the first is used */
                  host?: string;
                  /** @description The media type to ask for */
                  accept?: string;
                  parameters?: {
                    name: string;
                    /** @enum {string} */
                    in: 'path' | 'query' | 'header';
                    /** @description A path parameter always is */
                    required?: boolean;
                    description?: string;
                    /** @description JSON Schema 2020-12, without references */
                    schema: {
                      [key: string]: unknown;
                    };
                    /**
                     * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                     * @enum {string}
                     */
                    style?:
                      | 'simple'
                      | 'label'
                      | 'matrix'
                      | 'form'
                      | 'spaceDelimited'
                      | 'pipeDelimited'
                      | 'tabDelimited'
                      | 'deepObject'
                      | 'json';
                    explode?: boolean;
                  }[];
                  body?: {
                    /** @description The media type that is sent */
                    type: string;
                    required?: boolean;
                    description?: string;
                    /** @description A string with `contentEncoding: base64` stands for bytes */
                    schema: {
                      [key: string]: unknown;
                    };
                    /** @description Of the fields of a form, or the parts of a multipart body */
                    encoding?: {
                      [key: string]: {
                        /**
                         * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                         * @enum {string}
                         */
                        style?:
                          | 'simple'
                          | 'label'
                          | 'matrix'
                          | 'form'
                          | 'spaceDelimited'
                          | 'pipeDelimited'
                          | 'tabDelimited'
                          | 'deepObject'
                          | 'json';
                        explode?: boolean;
                        type?: string;
                      };
                    };
                  };
                };
              };
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_import: {
    parameters: {
      query?: {
        /** @description With false, the answer leaves the operations out */
        operations?: 'true' | 'false';
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Made from the document's title unless given. To import again, give it */
          id?: string;
          /** @description OpenAPI 3 or Swagger 2: JSON, or its text in JSON or YAML */
          document?:
            | string
            | {
                [key: string]: unknown;
              };
          /**
           * Format: uri
           * @description Where to fetch the document, in place of `document`
           */
          url?: string;
          name?: string;
          /** @description In place of those that the document names */
          hosts?: string[];
          /**
           * @description That of the document's server, or https, unless given
           * @enum {string}
           */
          scheme?: 'https' | 'http';
          /**
           * Format: uri
           * @description In place of the document's server, with its base path
           */
          baseUrl?: string;
          /** @description Values for the variables in the document's server URL */
          variables?: {
            [key: string]: string;
          };
          oauth?: {
            authorizationUrl: string;
            tokenUrl: string;
            /** @description Only if it follows RFC 7009 */
            revocationUrl?: string;
            /** @description If given, an "iss" in the answer must equal it */
            issuer?: string;
            /**
             * @description Asked for by default, in the vendor's spelling
             * @default []
             */
            scopes?: string[];
            /**
             * @default
             * @enum {string}
             */
            scopeSeparator?: ' ' | ',';
            /** @default {} */
            authorizationParams?: {
              [key: string]: string;
            };
            /** @default true */
            pkce?: boolean;
            /**
             * @default body
             * @enum {string}
             */
            clientAuth?: 'body' | 'basic';
            /**
             * @default form
             * @enum {string}
             */
            tokenRequest?: 'form' | 'json';
          };
          apiKey?: {
            /** @default authorization */
            header?: string;
            /**
             * Format: includes
             * @default Bearer {key}
             */
            format?: string & string;
            /**
             * @description The formatted key is "user:password" of HTTP Basic
             * @default false
             */
            basic?: boolean;
            /** @description What a person is to enter */
            hint?: string;
          };
          /** @description Risk classes by the id of the operation, in place of those that the import would give */
          risks?: {
            [key: string]: 'read' | 'write' | 'destructive';
          };
          /** @description Keeps no setting, class or edit from earlier imports of this id */
          fresh?: boolean;
          /** @description Gives the definition without saving it */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Add a provider from an OpenAPI document, or import one again */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            provider: {
              id: string;
              name: string;
              description?: string;
              /** @default [] */
              sources: {
                /** Format: uri */
                url: string;
                facts: string;
              }[];
              /**
               * @description From a machine-readable description; the main API from documentation; common endpoints
               * @enum {string}
               */
              coverage?: 'generated' | 'main' | 'common';
              /**
               * @default https
               * @enum {string}
               */
              scheme: 'https' | 'http';
              /** @description The first is the default */
              hosts: string[];
              tenant?: {
                /** @description If the tenant is a host */
                suffixes?: string[];
                /** @description If it is a name in the path of the OAuth URLs */
                default?: string;
                example: string;
              };
              oauth?: {
                authorizationUrl: string;
                tokenUrl: string;
                /** @description Only if it follows RFC 7009 */
                revocationUrl?: string;
                /** @description If given, an "iss" in the answer must equal it */
                issuer?: string;
                /**
                 * @description Asked for by default, in the vendor's spelling
                 * @default []
                 */
                scopes: string[];
                /**
                 * @default
                 * @enum {string}
                 */
                scopeSeparator: ' ' | ',';
                /** @default {} */
                authorizationParams: {
                  [key: string]: string;
                };
                /** @default true */
                pkce: boolean;
                /**
                 * @default body
                 * @enum {string}
                 */
                clientAuth: 'body' | 'basic';
                /**
                 * @default form
                 * @enum {string}
                 */
                tokenRequest: 'form' | 'json';
              };
              apiKey?: {
                /** @default authorization */
                header: string;
                /**
                 * Format: includes
                 * @default Bearer {key}
                 */
                format: string & string;
                /**
                 * @description The formatted key is "user:password" of HTTP Basic
                 * @default false
                 */
                basic: boolean;
                /** @description What a person is to enter */
                hint?: string;
              };
              /** @description The provider's own words for a dead grant or client */
              errors?: {
                /**
                 * @description Where a JSON answer has its word, as "a/b"
                 * @default [
                 *       "error"
                 *     ]
                 */
                fields: string[];
                /**
                 * @description The account must be connected again
                 * @default []
                 */
                grant: string[];
                /**
                 * @description The app's id or secret is wrong
                 * @default []
                 */
                client: string[];
                /** @description False in an answer that reports a failure with the status 200 */
                okField?: string;
                /** @description A POST to it has no effect, and shows whether the token is good */
                checkPath?: string & string;
              };
              /**
               * @description Sent unless the caller sets them
               * @default {}
               */
              headers: {
                [key: string]: string;
              };
              /**
               * @description Fields of JSON answers, as "a/b", whose URLs a client follows
               * @default []
               */
              linkFields: string[];
              /**
               * @description Fields of JSON requests, as "a/b", that an approver is also shown decoded
               * @default []
               */
              base64Fields: string[];
              /**
               * @description Another spelling of the beginning of a path, and the spelling in the map
               * @default {}
               */
              aliases: {
                [key: string]: string;
              };
              /**
               * @description Paths that take GraphQL
               * @default []
               */
              graphql: string[];
              /**
               * @description Paths that run other requests of any kind
               * @default []
               */
              batch: string[];
              /**
               * @description A write to the path falls under the scope too, if it has the word or its body cannot be read
               * @default []
               */
              escalations: {
                path: string;
                word: string;
                scope: string & string;
              }[];
              scopes: {
                [key: string]: {
                  /** @enum {string} */
                  risk: 'read' | 'write' | 'destructive';
                  /** @description Such as untrusted, private and outbound */
                  labels?: string[];
                  description?: string;
                };
              };
              endpoints: {
                [key: string]: {
                  scope: string & string;
                  /** @description The id of its operation */
                  name?: string;
                  operation?: {
                    summary?: string;
                    description?: string;
                    tags?: string[];
                    /**
                     * @description If not the endpoint's first
                     * @enum {string}
                     */
                    method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
                    /** @description Another of the provider's hosts. Unless it is one, the first is used */
                    host?: string;
                    /** @description The media type to ask for */
                    accept?: string;
                    parameters?: {
                      name: string;
                      /** @enum {string} */
                      in: 'path' | 'query' | 'header';
                      /** @description A path parameter always is */
                      required?: boolean;
                      description?: string;
                      /** @description JSON Schema 2020-12, without references */
                      schema: {
                        [key: string]: unknown;
                      };
                      /**
                       * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                       * @enum {string}
                       */
                      style?:
                        | 'simple'
                        | 'label'
                        | 'matrix'
                        | 'form'
                        | 'spaceDelimited'
                        | 'pipeDelimited'
                        | 'tabDelimited'
                        | 'deepObject'
                        | 'json';
                      explode?: boolean;
                    }[];
                    body?: {
                      /** @description The media type that is sent */
                      type: string;
                      required?: boolean;
                      description?: string;
                      /** @description A string with `contentEncoding: base64` stands for bytes */
                      schema: {
                        [key: string]: unknown;
                      };
                      /** @description Of the fields of a form, or the parts of a multipart body */
                      encoding?: {
                        [key: string]: {
                          /**
                           * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                           * @enum {string}
                           */
                          style?:
                            | 'simple'
                            | 'label'
                            | 'matrix'
                            | 'form'
                            | 'spaceDelimited'
                            | 'pipeDelimited'
                            | 'tabDelimited'
                            | 'deepObject'
                            | 'json';
                          explode?: boolean;
                          type?: string;
                        };
                      };
                    };
                  };
                };
              };
            };
            operations: {
              id: string;
              endpoint: string;
              scope: string;
              /** @enum {string} */
              risk: 'read' | 'write' | 'destructive';
              tags: string[];
              summary?: string;
              /** @description If its class is not that of its method */
              why?: string;
            }[];
            /** @description These get no tool */
            skipped: {
              endpoint: string;
              reason: string;
            }[];
            /** @description What was assumed, cut or dropped */
            notes: string[];
            /** @description There already was a provider with this id */
            exists: boolean;
            /** @description How the document differs from that provider */
            changes: {
              id: string;
              /** @description The id of the operation, or "(provider)" for the provider's own fields */
              name: string;
              /** @enum {string} */
              change: 'added' | 'changed' | 'removed';
              /** @description Its endpoint, name, scope, risk and operation; or the provider's own fields */
              accepted: {
                [key: string]: unknown;
              } | null;
              /** @description Its endpoint, name, scope, risk and operation; or the provider's own fields */
              proposed: {
                [key: string]: unknown;
              } | null;
              diff: {
                path: string;
                before?: unknown;
                after?: unknown;
              }[];
            }[];
            /** @description The provider has accounts, so the changes wait until an admin accepts them */
            held: boolean;
            /** @description This very import has been made before, so it changes nothing */
            upToDate: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_get: {
    parameters: {
      query?: {
        /** @description With false, the answer leaves the operations out */
        operations?: 'true' | 'false';
      };
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a provider's whole definition */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            name: string;
            description?: string;
            /** @default [] */
            sources: {
              /** Format: uri */
              url: string;
              facts: string;
            }[];
            /**
             * @description From a machine-readable description; the main API from documentation; common endpoints
             * @enum {string}
             */
            coverage?: 'generated' | 'main' | 'common';
            /**
             * @default https
             * @enum {string}
             */
            scheme: 'https' | 'http';
            /** @description The first is the default */
            hosts: string[];
            tenant?: {
              /** @description If the tenant is a host */
              suffixes?: string[];
              /** @description If it is a name in the path of the OAuth URLs */
              default?: string;
              example: string;
            };
            oauth?: {
              authorizationUrl: string;
              tokenUrl: string;
              /** @description Only if it follows RFC 7009 */
              revocationUrl?: string;
              /** @description If given, an "iss" in the answer must equal it */
              issuer?: string;
              /**
               * @description Asked for by default, in the vendor's spelling
               * @default []
               */
              scopes: string[];
              /**
               * @default
               * @enum {string}
               */
              scopeSeparator: ' ' | ',';
              /** @default {} */
              authorizationParams: {
                [key: string]: string;
              };
              /** @default true */
              pkce: boolean;
              /**
               * @default body
               * @enum {string}
               */
              clientAuth: 'body' | 'basic';
              /**
               * @default form
               * @enum {string}
               */
              tokenRequest: 'form' | 'json';
            };
            apiKey?: {
              /** @default authorization */
              header: string;
              /**
               * Format: includes
               * @default Bearer {key}
               */
              format: string & string;
              /**
               * @description The formatted key is "user:password" of HTTP Basic
               * @default false
               */
              basic: boolean;
              /** @description What a person is to enter */
              hint?: string;
            };
            /** @description The provider's own words for a dead grant or client */
            errors?: {
              /**
               * @description Where a JSON answer has its word, as "a/b"
               * @default [
               *       "error"
               *     ]
               */
              fields: string[];
              /**
               * @description The account must be connected again
               * @default []
               */
              grant: string[];
              /**
               * @description The app's id or secret is wrong
               * @default []
               */
              client: string[];
              /** @description False in an answer that reports a failure with the status 200 */
              okField?: string;
              /** @description A POST to it has no effect, and shows whether the token is good */
              checkPath?: string & string;
            };
            /**
             * @description Sent unless the caller sets them
             * @default {}
             */
            headers: {
              [key: string]: string;
            };
            /**
             * @description Fields of JSON answers, as "a/b", whose URLs a client follows
             * @default []
             */
            linkFields: string[];
            /**
             * @description Fields of JSON requests, as "a/b", that an approver is also shown decoded
             * @default []
             */
            base64Fields: string[];
            /**
             * @description Another spelling of the beginning of a path, and the spelling in the map
             * @default {}
             */
            aliases: {
              [key: string]: string;
            };
            /**
             * @description Paths that take GraphQL
             * @default []
             */
            graphql: string[];
            /**
             * @description Paths that run other requests of any kind
             * @default []
             */
            batch: string[];
            /**
             * @description A write to the path falls under the scope too, if it has the word or its body cannot be read
             * @default []
             */
            escalations: {
              path: string;
              word: string;
              scope: string & string;
            }[];
            scopes: {
              [key: string]: {
                /** @enum {string} */
                risk: 'read' | 'write' | 'destructive';
                /** @description Such as untrusted, private and outbound */
                labels?: string[];
                description?: string;
              };
            };
            endpoints: {
              [key: string]: {
                scope: string & string;
                /** @description The id of its operation */
                name?: string;
                operation?: {
                  summary?: string;
                  description?: string;
                  tags?: string[];
                  /**
                   * @description If not the endpoint's first
                   * @enum {string}
                   */
                  method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
                  /** @description Another of the provider's hosts. Unless it is one, the first is used */
                  host?: string;
                  /** @description The media type to ask for */
                  accept?: string;
                  parameters?: {
                    name: string;
                    /** @enum {string} */
                    in: 'path' | 'query' | 'header';
                    /** @description A path parameter always is */
                    required?: boolean;
                    description?: string;
                    /** @description JSON Schema 2020-12, without references */
                    schema: {
                      [key: string]: unknown;
                    };
                    /**
                     * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                     * @enum {string}
                     */
                    style?:
                      | 'simple'
                      | 'label'
                      | 'matrix'
                      | 'form'
                      | 'spaceDelimited'
                      | 'pipeDelimited'
                      | 'tabDelimited'
                      | 'deepObject'
                      | 'json';
                    explode?: boolean;
                  }[];
                  body?: {
                    /** @description The media type that is sent */
                    type: string;
                    required?: boolean;
                    description?: string;
                    /** @description A string with `contentEncoding: base64` stands for bytes */
                    schema: {
                      [key: string]: unknown;
                    };
                    /** @description Of the fields of a form, or the parts of a multipart body */
                    encoding?: {
                      [key: string]: {
                        /**
                         * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                         * @enum {string}
                         */
                        style?:
                          | 'simple'
                          | 'label'
                          | 'matrix'
                          | 'form'
                          | 'spaceDelimited'
                          | 'pipeDelimited'
                          | 'tabDelimited'
                          | 'deepObject'
                          | 'json';
                        explode?: boolean;
                        type?: string;
                      };
                    };
                  };
                };
              };
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_replace: {
    parameters: {
      query?: {
        /** @description Replace it although an account would then permit more */
        force?: 'true' | 'false';
        /** @description With false, the answer leaves the operations out */
        operations?: 'true' | 'false';
      };
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          id: string;
          name: string;
          description?: string;
          /** @default [] */
          sources?: {
            /** Format: uri */
            url: string;
            facts: string;
          }[];
          /**
           * @description From a machine-readable description; the main API from documentation; common endpoints
           * @enum {string}
           */
          coverage?: 'generated' | 'main' | 'common';
          /**
           * @default https
           * @enum {string}
           */
          scheme?: 'https' | 'http';
          /** @description The first is the default */
          hosts: string[];
          tenant?: {
            /** @description If the tenant is a host */
            suffixes?: string[];
            /** @description If it is a name in the path of the OAuth URLs */
            default?: string;
            example: string;
          };
          oauth?: {
            authorizationUrl: string;
            tokenUrl: string;
            /** @description Only if it follows RFC 7009 */
            revocationUrl?: string;
            /** @description If given, an "iss" in the answer must equal it */
            issuer?: string;
            /**
             * @description Asked for by default, in the vendor's spelling
             * @default []
             */
            scopes?: string[];
            /**
             * @default
             * @enum {string}
             */
            scopeSeparator?: ' ' | ',';
            /** @default {} */
            authorizationParams?: {
              [key: string]: string;
            };
            /** @default true */
            pkce?: boolean;
            /**
             * @default body
             * @enum {string}
             */
            clientAuth?: 'body' | 'basic';
            /**
             * @default form
             * @enum {string}
             */
            tokenRequest?: 'form' | 'json';
          };
          apiKey?: {
            /** @default authorization */
            header?: string;
            /**
             * Format: includes
             * @default Bearer {key}
             */
            format?: string & string;
            /**
             * @description The formatted key is "user:password" of HTTP Basic
             * @default false
             */
            basic?: boolean;
            /** @description What a person is to enter */
            hint?: string;
          };
          /** @description The provider's own words for a dead grant or client */
          errors?: {
            /**
             * @description Where a JSON answer has its word, as "a/b"
             * @default [
             *       "error"
             *     ]
             */
            fields?: string[];
            /**
             * @description The account must be connected again
             * @default []
             */
            grant?: string[];
            /**
             * @description The app's id or secret is wrong
             * @default []
             */
            client?: string[];
            /** @description False in an answer that reports a failure with the status 200 */
            okField?: string;
            /** @description A POST to it has no effect, and shows whether the token is good */
            checkPath?: string & string;
          };
          /**
           * @description Sent unless the caller sets them
           * @default {}
           */
          headers?: {
            [key: string]: string;
          };
          /**
           * @description Fields of JSON answers, as "a/b", whose URLs a client follows
           * @default []
           */
          linkFields?: string[];
          /**
           * @description Fields of JSON requests, as "a/b", that an approver is also shown decoded
           * @default []
           */
          base64Fields?: string[];
          /**
           * @description Another spelling of the beginning of a path, and the spelling in the map
           * @default {}
           */
          aliases?: {
            [key: string]: string;
          };
          /**
           * @description Paths that take GraphQL
           * @default []
           */
          graphql?: string[];
          /**
           * @description Paths that run other requests of any kind
           * @default []
           */
          batch?: string[];
          /**
           * @description A write to the path falls under the scope too, if it has the word or its body cannot be read
           * @default []
           */
          escalations?: {
            path: string;
            word: string;
            scope: string & string;
          }[];
          scopes: {
            [key: string]: {
              /** @enum {string} */
              risk: 'read' | 'write' | 'destructive';
              /** @description Such as untrusted, private and outbound */
              labels?: string[];
              description?: string;
            };
          };
          endpoints: {
            [key: string]: {
              scope: string & string;
              /** @description The id of its operation */
              name?: string;
              operation?: {
                summary?: string;
                description?: string;
                tags?: string[];
                /**
                 * @description If not the endpoint's first
                 * @enum {string}
                 */
                method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
                /** @description Another of the provider's hosts. Unless it is one, the first is used */
                host?: string;
                /** @description The media type to ask for */
                accept?: string;
                parameters?: {
                  name: string;
                  /** @enum {string} */
                  in: 'path' | 'query' | 'header';
                  /** @description A path parameter always is */
                  required?: boolean;
                  description?: string;
                  /** @description JSON Schema 2020-12, without references */
                  schema: {
                    [key: string]: unknown;
                  };
                  /**
                   * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                   * @enum {string}
                   */
                  style?:
                    | 'simple'
                    | 'label'
                    | 'matrix'
                    | 'form'
                    | 'spaceDelimited'
                    | 'pipeDelimited'
                    | 'tabDelimited'
                    | 'deepObject'
                    | 'json';
                  explode?: boolean;
                }[];
                body?: {
                  /** @description The media type that is sent */
                  type: string;
                  required?: boolean;
                  description?: string;
                  /** @description A string with `contentEncoding: base64` stands for bytes */
                  schema: {
                    [key: string]: unknown;
                  };
                  /** @description Of the fields of a form, or the parts of a multipart body */
                  encoding?: {
                    [key: string]: {
                      /**
                       * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                       * @enum {string}
                       */
                      style?:
                        | 'simple'
                        | 'label'
                        | 'matrix'
                        | 'form'
                        | 'spaceDelimited'
                        | 'pipeDelimited'
                        | 'tabDelimited'
                        | 'deepObject'
                        | 'json';
                      explode?: boolean;
                      type?: string;
                    };
                  };
                };
              };
            };
          };
        };
      };
    };
    responses: {
      /** @description Replace one of the workspace's own providers */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            name: string;
            description?: string;
            /** @default [] */
            sources: {
              /** Format: uri */
              url: string;
              facts: string;
            }[];
            /**
             * @description From a machine-readable description; the main API from documentation; common endpoints
             * @enum {string}
             */
            coverage?: 'generated' | 'main' | 'common';
            /**
             * @default https
             * @enum {string}
             */
            scheme: 'https' | 'http';
            /** @description The first is the default */
            hosts: string[];
            tenant?: {
              /** @description If the tenant is a host */
              suffixes?: string[];
              /** @description If it is a name in the path of the OAuth URLs */
              default?: string;
              example: string;
            };
            oauth?: {
              authorizationUrl: string;
              tokenUrl: string;
              /** @description Only if it follows RFC 7009 */
              revocationUrl?: string;
              /** @description If given, an "iss" in the answer must equal it */
              issuer?: string;
              /**
               * @description Asked for by default, in the vendor's spelling
               * @default []
               */
              scopes: string[];
              /**
               * @default
               * @enum {string}
               */
              scopeSeparator: ' ' | ',';
              /** @default {} */
              authorizationParams: {
                [key: string]: string;
              };
              /** @default true */
              pkce: boolean;
              /**
               * @default body
               * @enum {string}
               */
              clientAuth: 'body' | 'basic';
              /**
               * @default form
               * @enum {string}
               */
              tokenRequest: 'form' | 'json';
            };
            apiKey?: {
              /** @default authorization */
              header: string;
              /**
               * Format: includes
               * @default Bearer {key}
               */
              format: string & string;
              /**
               * @description The formatted key is "user:password" of HTTP Basic
               * @default false
               */
              basic: boolean;
              /** @description What a person is to enter */
              hint?: string;
            };
            /** @description The provider's own words for a dead grant or client */
            errors?: {
              /**
               * @description Where a JSON answer has its word, as "a/b"
               * @default [
               *       "error"
               *     ]
               */
              fields: string[];
              /**
               * @description The account must be connected again
               * @default []
               */
              grant: string[];
              /**
               * @description The app's id or secret is wrong
               * @default []
               */
              client: string[];
              /** @description False in an answer that reports a failure with the status 200 */
              okField?: string;
              /** @description A POST to it has no effect, and shows whether the token is good */
              checkPath?: string & string;
            };
            /**
             * @description Sent unless the caller sets them
             * @default {}
             */
            headers: {
              [key: string]: string;
            };
            /**
             * @description Fields of JSON answers, as "a/b", whose URLs a client follows
             * @default []
             */
            linkFields: string[];
            /**
             * @description Fields of JSON requests, as "a/b", that an approver is also shown decoded
             * @default []
             */
            base64Fields: string[];
            /**
             * @description Another spelling of the beginning of a path, and the spelling in the map
             * @default {}
             */
            aliases: {
              [key: string]: string;
            };
            /**
             * @description Paths that take GraphQL
             * @default []
             */
            graphql: string[];
            /**
             * @description Paths that run other requests of any kind
             * @default []
             */
            batch: string[];
            /**
             * @description A write to the path falls under the scope too, if it has the word or its body cannot be read
             * @default []
             */
            escalations: {
              path: string;
              word: string;
              scope: string & string;
            }[];
            scopes: {
              [key: string]: {
                /** @enum {string} */
                risk: 'read' | 'write' | 'destructive';
                /** @description Such as untrusted, private and outbound */
                labels?: string[];
                description?: string;
              };
            };
            endpoints: {
              [key: string]: {
                scope: string & string;
                /** @description The id of its operation */
                name?: string;
                operation?: {
                  summary?: string;
                  description?: string;
                  tags?: string[];
                  /**
                   * @description If not the endpoint's first
                   * @enum {string}
                   */
                  method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
                  /** @description Another of the provider's hosts. Unless it is one, the first is used */
                  host?: string;
                  /** @description The media type to ask for */
                  accept?: string;
                  parameters?: {
                    name: string;
                    /** @enum {string} */
                    in: 'path' | 'query' | 'header';
                    /** @description A path parameter always is */
                    required?: boolean;
                    description?: string;
                    /** @description JSON Schema 2020-12, without references */
                    schema: {
                      [key: string]: unknown;
                    };
                    /**
                     * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                     * @enum {string}
                     */
                    style?:
                      | 'simple'
                      | 'label'
                      | 'matrix'
                      | 'form'
                      | 'spaceDelimited'
                      | 'pipeDelimited'
                      | 'tabDelimited'
                      | 'deepObject'
                      | 'json';
                    explode?: boolean;
                  }[];
                  body?: {
                    /** @description The media type that is sent */
                    type: string;
                    required?: boolean;
                    description?: string;
                    /** @description A string with `contentEncoding: base64` stands for bytes */
                    schema: {
                      [key: string]: unknown;
                    };
                    /** @description Of the fields of a form, or the parts of a multipart body */
                    encoding?: {
                      [key: string]: {
                        /**
                         * @description As in OpenAPI, with its defaults. `json` sends the value as JSON text
                         * @enum {string}
                         */
                        style?:
                          | 'simple'
                          | 'label'
                          | 'matrix'
                          | 'form'
                          | 'spaceDelimited'
                          | 'pipeDelimited'
                          | 'tabDelimited'
                          | 'deepObject'
                          | 'json';
                        explode?: boolean;
                        type?: string;
                      };
                    };
                  };
                };
              };
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_remove: {
    parameters: {
      query?: {
        /** @description Remove people's personal accounts of it too */
        force?: 'true' | 'false';
      };
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove one of the workspace's own providers */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_accounts: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List a provider's accounts, personal ones too */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              label: string;
              /** @description The address of the person whose personal account it is */
              owner: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_listChanges: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the changes of a new import that wait to be accepted */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              /** @description The id of the operation, or "(provider)" for the provider's own fields */
              name: string;
              /** @enum {string} */
              change: 'added' | 'changed' | 'removed';
              /** @description Its endpoint, name, scope, risk and operation; or the provider's own fields */
              accepted: {
                [key: string]: unknown;
              } | null;
              /** @description Its endpoint, name, scope, risk and operation; or the provider's own fields */
              proposed: {
                [key: string]: unknown;
              } | null;
              diff: {
                path: string;
                before?: unknown;
                after?: unknown;
              }[];
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ProviderController_acceptChanges: {
    parameters: {
      query?: {
        /** @description Replace it although an account would then permit more */
        force?: 'true' | 'false';
      };
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          ids: string[];
        };
      };
    };
    responses: {
      /** @description Accept changes of a new import */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  QuotaController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
        /** @description The label of a server or an account */
        connection?: string;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the quotas that you manage, with their use */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              name?: string | null;
              /** @description The label of a server or an account, or "*" for all, personal ones too */
              connection: string;
              /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
              target: string;
              /** @description The most calls, or the most of the sum, in any window */
              limit: number;
              /** @description In seconds. It slides */
              window: number;
              /** @description A CEL expression such as args.amount. Without it, calls are counted */
              sum?: string | null;
              agent?: string | null;
              group?: string | null;
              person?: string | null;
              /**
               * @description Gives each agent or person a pool of their own. Without it, all whom it covers share one
               * @enum {string|null}
               */
              per?: 'agent' | 'person' | null;
              /** @description Shown to the agent that it refuses */
              message?: string | null;
              /**
               * @description With "observe" it changes nothing, and the audit log has what it would have done
               * @enum {string}
               */
              mode?: 'enforce' | 'observe';
              /** @description In the present window; with per, of the fullest pool. Missing while no executor answers */
              used?: number;
              /** @description With per: the 20 fullest pools. One with neither name is of somebody who has been removed */
              pools?: {
                agent: string | null;
                person: string | null;
                used: number;
              }[];
              /** @description Its connection does not list the tool, prompt or scope at present */
              matchesNothing: boolean;
              /** @description How many calls it would have refused while it only observed */
              observedCalls?: number;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  QuotaController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string | null;
          /** @description The label of a server or an account, or "*" for all, personal ones too */
          connection: string;
          /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
          target: string;
          /** @description The most calls, or the most of the sum, in any window */
          limit: number;
          /** @description In seconds. It slides */
          window: number;
          /** @description A CEL expression such as args.amount. Without it, calls are counted */
          sum?: string | null;
          agent?: string | null;
          group?: string | null;
          person?: string | null;
          /**
           * @description Gives each agent or person a pool of their own. Without it, all whom it covers share one
           * @enum {string|null}
           */
          per?: 'agent' | 'person' | null;
          /** @description Shown to the agent that it refuses */
          message?: string | null;
          /**
           * @description With "observe" it changes nothing, and the audit log has what it would have done
           * @enum {string}
           */
          mode?: 'enforce' | 'observe';
          /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
          force?: boolean;
        };
      };
    };
    responses: {
      /** @description Add a quota */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @description The most calls, or the most of the sum, in any window */
            limit: number;
            /** @description In seconds. It slides */
            window: number;
            /** @description A CEL expression such as args.amount. Without it, calls are counted */
            sum?: string | null;
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /**
             * @description Gives each agent or person a pool of their own. Without it, all whom it covers share one
             * @enum {string|null}
             */
            per?: 'agent' | 'person' | null;
            /** @description Shown to the agent that it refuses */
            message?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description In the present window; with per, of the fullest pool. Missing while no executor answers */
            used?: number;
            /** @description With per: the 20 fullest pools. One with neither name is of somebody who has been removed */
            pools?: {
              agent: string | null;
              person: string | null;
              used: number;
            }[];
            /** @description Its connection does not list the tool, prompt or scope at present */
            matchesNothing: boolean;
            /** @description How many calls it would have refused while it only observed */
            observedCalls?: number;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  QuotaController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Read a quota, with its use */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @description The most calls, or the most of the sum, in any window */
            limit: number;
            /** @description In seconds. It slides */
            window: number;
            /** @description A CEL expression such as args.amount. Without it, calls are counted */
            sum?: string | null;
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /**
             * @description Gives each agent or person a pool of their own. Without it, all whom it covers share one
             * @enum {string|null}
             */
            per?: 'agent' | 'person' | null;
            /** @description Shown to the agent that it refuses */
            message?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description In the present window; with per, of the fullest pool. Missing while no executor answers */
            used?: number;
            /** @description With per: the 20 fullest pools. One with neither name is of somebody who has been removed */
            pools?: {
              agent: string | null;
              person: string | null;
              used: number;
            }[];
            /** @description Its connection does not list the tool, prompt or scope at present */
            matchesNothing: boolean;
            /** @description How many calls it would have refused while it only observed */
            observedCalls?: number;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  QuotaController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a quota */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  QuotaController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string | null;
          /** @description The most calls, or the most of the sum, in any window */
          limit?: number;
          /** @description In seconds. It slides */
          window?: number;
          /** @description A CEL expression such as args.amount. Without it, calls are counted */
          sum?: string | null;
          /** @description Shown to the agent that it refuses */
          message?: string | null;
          /**
           * @description With "observe" it changes nothing, and the audit log has what it would have done
           * @enum {string}
           */
          mode?: 'enforce' | 'observe';
        };
      };
    };
    responses: {
      /** @description Change a quota, except for what and whom it covers. Its use stays */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @description The most calls, or the most of the sum, in any window */
            limit: number;
            /** @description In seconds. It slides */
            window: number;
            /** @description A CEL expression such as args.amount. Without it, calls are counted */
            sum?: string | null;
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /**
             * @description Gives each agent or person a pool of their own. Without it, all whom it covers share one
             * @enum {string|null}
             */
            per?: 'agent' | 'person' | null;
            /** @description Shown to the agent that it refuses */
            message?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description In the present window; with per, of the fullest pool. Missing while no executor answers */
            used?: number;
            /** @description With per: the 20 fullest pools. One with neither name is of somebody who has been removed */
            pools?: {
              agent: string | null;
              person: string | null;
              used: number;
            }[];
            /** @description Its connection does not list the tool, prompt or scope at present */
            matchesNothing: boolean;
            /** @description How many calls it would have refused while it only observed */
            observedCalls?: number;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  RemovalController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the removed people whom single sign-on keeps out */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              email: string;
              removedBy: string;
              /** Format: date-time */
              removedAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  RemovalController_lift: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        email: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Lift a removal, so that the mappings of single sign-on apply to the person again */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  RuleController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
        /** @description The label of a server or an account */
        connection?: string;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the rules that you can change */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              name?: string | null;
              /** @description The label of a server or an account, or "*" for all, personal ones too */
              connection: string;
              /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
              target: string;
              /** @enum {string} */
              effect: 'allow' | 'review' | 'block';
              agent?: string | null;
              group?: string | null;
              person?: string | null;
              /** @description For yourself on a shared server. Such a rule can only tighten */
              own?: boolean;
              /** @description A CEL condition on args, caller, call and now */
              when?: string | null;
              /**
               * @description With "other", the person whom a call is for cannot approve it
               * @enum {string}
               */
              approver?: 'any' | 'other';
              /** @description Of a review: so many people of this group must approve, none of them the requester */
              approvers?: {
                group: string;
                /** @description By default 1 */
                count?: number;
              } | null;
              /** @description How long a caller is held for a decision */
              holdSeconds?: number | null;
              /** @description How long an approval lasts */
              approvalExpirySeconds?: number | null;
              /** @description Shown to the agent that it refuses, and to the approver */
              message?: string | null;
              /**
               * Format: date-time
               * @description The rule is removed then
               */
              expiresAt?: string | null;
              /**
               * @description With "observe" it changes nothing, and the audit log has what it would have done
               * @enum {string}
               */
              mode?: 'enforce' | 'observe';
              /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
              fromApproval?: boolean;
              /** @description Its connection does not list the tool, prompt or scope at present */
              matchesNothing: boolean;
              /**
               * Format: date-time
               * @description When it last applied to a call
               */
              lastMatchedAt?: string | null;
              /** @description How many calls it would have decided while it only observed */
              observedCalls?: number;
              /** @description Why the rule does not do what it seems to */
              warning: string | null;
              /** @description The rule to add beside it, if one would help */
              suggestedRule: {
                name?: string | null;
                /** @description The label of a server or an account, or "*" for all, personal ones too */
                connection: string;
                /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
                target: string;
                /** @enum {string} */
                effect: 'allow' | 'review' | 'block';
                agent?: string | null;
                group?: string | null;
                person?: string | null;
                /** @description For yourself on a shared server. Such a rule can only tighten */
                own?: boolean;
                /** @description A CEL condition on args, caller, call and now */
                when?: string | null;
                /**
                 * @description With "other", the person whom a call is for cannot approve it
                 * @enum {string}
                 */
                approver?: 'any' | 'other';
                /** @description Of a review: so many people of this group must approve, none of them the requester */
                approvers?: {
                  group: string;
                  /** @description By default 1 */
                  count?: number;
                } | null;
                /** @description How long a caller is held for a decision */
                holdSeconds?: number | null;
                /** @description How long an approval lasts */
                approvalExpirySeconds?: number | null;
                /** @description Shown to the agent that it refuses, and to the approver */
                message?: string | null;
                /**
                 * Format: date-time
                 * @description The rule is removed then
                 */
                expiresAt?: string | null;
                /**
                 * @description With "observe" it changes nothing, and the audit log has what it would have done
                 * @enum {string}
                 */
                mode?: 'enforce' | 'observe';
                /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
                fromApproval?: boolean;
                /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
                force?: boolean;
              } | null;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  RuleController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string | null;
          /** @description The label of a server or an account, or "*" for all, personal ones too */
          connection: string;
          /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
          target: string;
          /** @enum {string} */
          effect: 'allow' | 'review' | 'block';
          agent?: string | null;
          group?: string | null;
          person?: string | null;
          /** @description For yourself on a shared server. Such a rule can only tighten */
          own?: boolean;
          /** @description A CEL condition on args, caller, call and now */
          when?: string | null;
          /**
           * @description With "other", the person whom a call is for cannot approve it
           * @enum {string}
           */
          approver?: 'any' | 'other';
          /** @description Of a review: so many people of this group must approve, none of them the requester */
          approvers?: {
            group: string;
            /** @description By default 1 */
            count?: number;
          } | null;
          /** @description How long a caller is held for a decision */
          holdSeconds?: number | null;
          /** @description How long an approval lasts */
          approvalExpirySeconds?: number | null;
          /** @description Shown to the agent that it refuses, and to the approver */
          message?: string | null;
          /**
           * Format: date-time
           * @description The rule is removed then
           */
          expiresAt?: string | null;
          /**
           * @description With "observe" it changes nothing, and the audit log has what it would have done
           * @enum {string}
           */
          mode?: 'enforce' | 'observe';
          /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
          fromApproval?: boolean;
          /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
          force?: boolean;
        };
      };
    };
    responses: {
      /** @description Add a rule */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @enum {string} */
            effect: 'allow' | 'review' | 'block';
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /** @description For yourself on a shared server. Such a rule can only tighten */
            own?: boolean;
            /** @description A CEL condition on args, caller, call and now */
            when?: string | null;
            /**
             * @description With "other", the person whom a call is for cannot approve it
             * @enum {string}
             */
            approver?: 'any' | 'other';
            /** @description Of a review: so many people of this group must approve, none of them the requester */
            approvers?: {
              group: string;
              /** @description By default 1 */
              count?: number;
            } | null;
            /** @description How long a caller is held for a decision */
            holdSeconds?: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds?: number | null;
            /** @description Shown to the agent that it refuses, and to the approver */
            message?: string | null;
            /**
             * Format: date-time
             * @description The rule is removed then
             */
            expiresAt?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
            fromApproval?: boolean;
            /** @description Its connection does not list the tool, prompt or scope at present */
            matchesNothing: boolean;
            /**
             * Format: date-time
             * @description When it last applied to a call
             */
            lastMatchedAt?: string | null;
            /** @description How many calls it would have decided while it only observed */
            observedCalls?: number;
            /** @description Why the rule does not do what it seems to */
            warning: string | null;
            /** @description The rule to add beside it, if one would help */
            suggestedRule: {
              name?: string | null;
              /** @description The label of a server or an account, or "*" for all, personal ones too */
              connection: string;
              /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
              target: string;
              /** @enum {string} */
              effect: 'allow' | 'review' | 'block';
              agent?: string | null;
              group?: string | null;
              person?: string | null;
              /** @description For yourself on a shared server. Such a rule can only tighten */
              own?: boolean;
              /** @description A CEL condition on args, caller, call and now */
              when?: string | null;
              /**
               * @description With "other", the person whom a call is for cannot approve it
               * @enum {string}
               */
              approver?: 'any' | 'other';
              /** @description Of a review: so many people of this group must approve, none of them the requester */
              approvers?: {
                group: string;
                /** @description By default 1 */
                count?: number;
              } | null;
              /** @description How long a caller is held for a decision */
              holdSeconds?: number | null;
              /** @description How long an approval lasts */
              approvalExpirySeconds?: number | null;
              /** @description Shown to the agent that it refuses, and to the approver */
              message?: string | null;
              /**
               * Format: date-time
               * @description The rule is removed then
               */
              expiresAt?: string | null;
              /**
               * @description With "observe" it changes nothing, and the audit log has what it would have done
               * @enum {string}
               */
              mode?: 'enforce' | 'observe';
              /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
              fromApproval?: boolean;
              /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
              force?: boolean;
            } | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  RuleController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a rule */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  RuleController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string | null;
          /** @enum {string} */
          effect?: 'allow' | 'review' | 'block';
          /** @description A CEL condition on args, caller, call and now */
          when?: string | null;
          /**
           * @description With "other", the person whom a call is for cannot approve it
           * @enum {string}
           */
          approver?: 'any' | 'other';
          /** @description Of a review: so many people of this group must approve, none of them the requester */
          approvers?: {
            group: string;
            /** @description By default 1 */
            count?: number;
          } | null;
          /** @description How long a caller is held for a decision */
          holdSeconds?: number | null;
          /** @description How long an approval lasts */
          approvalExpirySeconds?: number | null;
          /** @description Shown to the agent that it refuses, and to the approver */
          message?: string | null;
          /**
           * Format: date-time
           * @description The rule is removed then
           */
          expiresAt?: string | null;
          /**
           * @description With "observe" it changes nothing, and the audit log has what it would have done
           * @enum {string}
           */
          mode?: 'enforce' | 'observe';
        };
      };
    };
    responses: {
      /** @description Change a rule, except for its connection, target and audience */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name?: string | null;
            /** @description The label of a server or an account, or "*" for all, personal ones too */
            connection: string;
            /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
            target: string;
            /** @enum {string} */
            effect: 'allow' | 'review' | 'block';
            agent?: string | null;
            group?: string | null;
            person?: string | null;
            /** @description For yourself on a shared server. Such a rule can only tighten */
            own?: boolean;
            /** @description A CEL condition on args, caller, call and now */
            when?: string | null;
            /**
             * @description With "other", the person whom a call is for cannot approve it
             * @enum {string}
             */
            approver?: 'any' | 'other';
            /** @description Of a review: so many people of this group must approve, none of them the requester */
            approvers?: {
              group: string;
              /** @description By default 1 */
              count?: number;
            } | null;
            /** @description How long a caller is held for a decision */
            holdSeconds?: number | null;
            /** @description How long an approval lasts */
            approvalExpirySeconds?: number | null;
            /** @description Shown to the agent that it refuses, and to the approver */
            message?: string | null;
            /**
             * Format: date-time
             * @description The rule is removed then
             */
            expiresAt?: string | null;
            /**
             * @description With "observe" it changes nothing, and the audit log has what it would have done
             * @enum {string}
             */
            mode?: 'enforce' | 'observe';
            /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
            fromApproval?: boolean;
            /** @description Its connection does not list the tool, prompt or scope at present */
            matchesNothing: boolean;
            /**
             * Format: date-time
             * @description When it last applied to a call
             */
            lastMatchedAt?: string | null;
            /** @description How many calls it would have decided while it only observed */
            observedCalls?: number;
            /** @description Why the rule does not do what it seems to */
            warning: string | null;
            /** @description The rule to add beside it, if one would help */
            suggestedRule: {
              name?: string | null;
              /** @description The label of a server or an account, or "*" for all, personal ones too */
              connection: string;
              /** @description The upstream's own name of a tool, "prompt:NAME", "resource:URI"; an account's scope or "unmapped"; a risk class or "*" */
              target: string;
              /** @enum {string} */
              effect: 'allow' | 'review' | 'block';
              agent?: string | null;
              group?: string | null;
              person?: string | null;
              /** @description For yourself on a shared server. Such a rule can only tighten */
              own?: boolean;
              /** @description A CEL condition on args, caller, call and now */
              when?: string | null;
              /**
               * @description With "other", the person whom a call is for cannot approve it
               * @enum {string}
               */
              approver?: 'any' | 'other';
              /** @description Of a review: so many people of this group must approve, none of them the requester */
              approvers?: {
                group: string;
                /** @description By default 1 */
                count?: number;
              } | null;
              /** @description How long a caller is held for a decision */
              holdSeconds?: number | null;
              /** @description How long an approval lasts */
              approvalExpirySeconds?: number | null;
              /** @description Shown to the agent that it refuses, and to the approver */
              message?: string | null;
              /**
               * Format: date-time
               * @description The rule is removed then
               */
              expiresAt?: string | null;
              /**
               * @description With "observe" it changes nothing, and the audit log has what it would have done
               * @enum {string}
               */
              mode?: 'enforce' | 'observe';
              /** @description Of an allow that "always allow" saved: it spares a review, and never lifts a block */
              fromApproval?: boolean;
              /** @description Save it although the server lacks the tool or prompt, as "tool:NAME" does */
              force?: boolean;
            } | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List servers */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              label: string;
              personal: boolean;
              /** @description A shared connection has since taken its label. For its owner, the label still means this one */
              hidesShared: boolean;
              /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
              stopReason: string | null;
              name: string;
              /** @description Shown to the model in the instructions of the endpoint */
              description: string;
              enabled: boolean;
              /** @enum {string} */
              availability: 'granted' | 'opt_in' | 'everyone';
              /**
               * @description For calls that no rule matches; null for the workspace's
               * @enum {string|null}
               */
              defaultEffect: 'allow' | 'review' | 'block' | null;
              /** @description For all callers together; null for no limit */
              rateLimitPerSecond: number | null;
              callTimeoutSeconds: number | null;
              /** @description On each executor */
              maxConcurrentCalls: number | null;
              /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
              auditArguments: boolean | null;
              /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
              auditResults: boolean | null;
              /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
              assertIdentity: boolean;
              /** @description The upstream's own names; null for all */
              allowedTools: string[] | null;
              /**
               * @description Whether new and changed tools wait for a manager
               * @enum {string}
               */
              acceptChanges: 'manual' | 'automatic';
              /** @enum {string} */
              sessionMode: 'caller' | 'client_session' | 'shared';
              /** @description With the query and anything like a token masked. Null if it is hosted */
              url: string | null;
              /** @description Null unless the server is hosted */
              command: string | null;
              args: string[];
              /** @description Each is text, or a secret without its value: { hosts, headers, expose } */
              env: {
                [key: string]:
                  | string
                  | {
                      hosts: string[];
                      headers: string[];
                      expose: boolean;
                      /**
                       * @description Only if it is per_person
                       * @enum {string}
                       */
                      grant?: 'shared' | 'per_person';
                    };
              };
              allowedHosts: string[];
              mounts: {
                path: string;
                writable: boolean;
              }[];
              /** @description What npx or uvx installs */
              package: string | null;
              /** @description Of that package, once it is installed */
              pinnedVersion: string | null;
              headers: {
                [key: string]: string;
              };
              auth: {
                /** @enum {string} */
                type:
                  | 'none'
                  | 'bearer'
                  | 'headers'
                  | 'oauth'
                  | 'client_credentials'
                  | 'forward_user_token'
                  | 'token_exchange';
                headerNames?: string[];
                /** @enum {string} */
                grant?: 'shared' | 'per_person';
                clientId?: string;
                scope?: string;
                issuer?: string;
                authorizationEndpoint?: string;
                tokenEndpoint?: string;
                sendResource?: boolean;
                /** @enum {string} */
                flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
                audience?: string;
                resource?: string;
                /** @enum {string} */
                subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
                idpTokenEndpoint?: string;
                idpClientId?: string;
                hasIdpClientSecret?: boolean;
                /** @enum {string} */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth';
                /** @enum {string} */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
                keyId?: string;
                certificateThumbprint?: string;
                /** @enum {string} */
                assertionAudience?: 'issuer' | 'token_endpoint';
                importedKey?: boolean;
                dpop?: boolean;
                hasClientSecret?: boolean;
              };
              /** @description With private_key_jwt: what to register at the authorization server */
              clientKey: {
                /** @description In PEM */
                publicKey: string;
                jwk: {
                  [key: string]: string;
                };
                /** @description On the edge. It follows a replacement of the key */
                jwksUrl: string;
              } | null;
              /** @description For mutual TLS */
              clientCertificate: {
                subject: string;
                issuer: string;
                /** Format: date-time */
                expiresAt: string;
                /** @description SHA-256 */
                fingerprint: string;
              } | null;
              /** @description What it had before a single sign-on dropped its credential, until it is given one again */
              droppedAuth: {
                /** @enum {string} */
                type:
                  | 'none'
                  | 'bearer'
                  | 'headers'
                  | 'oauth'
                  | 'client_credentials'
                  | 'forward_user_token'
                  | 'token_exchange';
                headerNames?: string[];
                /** @enum {string} */
                grant?: 'shared' | 'per_person';
                clientId?: string;
                scope?: string;
                issuer?: string;
                authorizationEndpoint?: string;
                tokenEndpoint?: string;
                sendResource?: boolean;
                /** @enum {string} */
                flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
                audience?: string;
                resource?: string;
                /** @enum {string} */
                subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
                idpTokenEndpoint?: string;
                idpClientId?: string;
                hasIdpClientSecret?: boolean;
                /** @enum {string} */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth';
                /** @enum {string} */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
                keyId?: string;
                certificateThumbprint?: string;
                /** @enum {string} */
                assertionAudience?: 'issuer' | 'token_endpoint';
                importedKey?: boolean;
                dpop?: boolean;
                hasClientSecret?: boolean;
              } | null;
              /** @description The classes that a manager has set */
              risks: {
                [key: string]: 'read' | 'write' | 'destructive';
              };
              /** @description Set before the server moved to another origin. They restrict calls, and permit none */
              formerRisks: {
                [key: string]: 'read' | 'write' | 'destructive';
              };
              /** @description A tool has its own, and those of "*" */
              labels: {
                [key: string]: string[];
              };
              /** @description The keys of labels from before the server moved to another origin. They permit no call */
              unconfirmedLabels: string[];
              /** @description What the upstream must check the statement against. Null without assertIdentity */
              identityAssertion: {
                issuer: string;
                audience: string;
                jwksUrl: string;
              } | null;
              /** @description The own names of the tools that have a shape */
              shapedTools: string[];
              /** Format: date-time */
              createdAt: string;
              /**
               * @description What real calls, sign-ins and discovery show. The reason is in health.error
               * @enum {string}
               */
              status:
                | 'unchecked'
                | 'healthy'
                | 'disabled'
                | 'not_connected'
                | 'needs_reconnect'
                | 'needs_scope'
                | 'needs_credential'
                | 'credential_refused'
                | 'unreachable'
                | 'failing';
              health: {
                /** @enum {string} */
                status: 'unknown' | 'healthy' | 'unhealthy';
                error: {
                  code: string;
                  message: string;
                } | null;
                /** @enum {string} */
                circuit: 'closed' | 'open';
                /** Format: date-time */
                checkedAt: string | null;
                /** Format: date-time */
                discoveredAt: string | null;
                protocolVersion: string | null;
                toolCount: number | null;
                pendingChanges: number;
              };
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          /** @description Shown to the model in the instructions of the endpoint */
          description?: string;
          enabled?: boolean;
          /** @enum {string} */
          availability?: 'granted' | 'opt_in' | 'everyone';
          /**
           * @description For calls that no rule matches; null for the workspace's
           * @enum {string|null}
           */
          defaultEffect?: 'allow' | 'review' | 'block' | null;
          /** @description For all callers together; null for no limit */
          rateLimitPerSecond?: number | null;
          callTimeoutSeconds?: number | null;
          /** @description On each executor */
          maxConcurrentCalls?: number | null;
          /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
          auditArguments?: boolean | null;
          /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
          auditResults?: boolean | null;
          /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
          assertIdentity?: boolean;
          /** @description The upstream's own names; null for all */
          allowedTools?: string[] | null;
          /**
           * @description Whether new and changed tools wait for a manager
           * @enum {string}
           */
          acceptChanges?: 'manual' | 'automatic';
          /** @enum {string} */
          sessionMode?: 'caller' | 'client_session' | 'shared';
          url?: string;
          auth?:
            | {
                /** @enum {string} */
                type: 'oauth';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                /** @description Of a pre-registered client */
                clientId?: string | null;
                authorizationEndpoint?: string | null;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
              }
            | {
                /** @enum {string} */
                type: 'client_credentials';
                clientId: string;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
              }
            | {
                /** @enum {string} */
                type: 'none';
              }
            | {
                /** @enum {string} */
                type: 'forward_user_token';
              }
            | {
                /** @enum {string} */
                type: 'token_exchange';
                clientId: string;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
                /**
                 * @description As it was, or rfc8693, unless given
                 * @enum {string}
                 */
                flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
                /** @description The name of the server at the authorization server */
                audience?: string | null;
                /** @description The server's URL, unless this or audience is given */
                resource?: string | null;
                /**
                 * @description Which of the person's tokens is exchanged: access_token unless given
                 * @enum {string|null}
                 */
                subjectTokenType?: 'access_token' | 'id_token' | 'jwt' | null;
                /** @description For id_jag with another client than that of single sign-on */
                idpTokenEndpoint?: string | null;
                idpClientId?: string | null;
                /** @description Missing or blank keeps the stored one; null removes it */
                idpClientSecret?: string | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasIdpClientSecret?: boolean;
              }
            | {
                /** @enum {string} */
                type: 'bearer';
                token?: string | null;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              }
            | {
                /** @enum {string} */
                type: 'headers';
                headers?: {
                  [key: string]: string;
                };
                /** @description With the grant per_person, the headers that people must enter. Otherwise it is ignored */
                headerNames?: string[] | null;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              };
          /** @description For an upstream that wants mutual TLS. Missing keeps the stored one; null removes it */
          clientCertificate?: {
            /** @description In PEM, with any intermediate certificates */
            certificate: string;
            /** @description In PEM, without a passphrase */
            privateKey: string;
          } | null;
          /** @description Settings that go with every request. They are readable, so a secret belongs in auth */
          headers?: {
            [key: string]: string;
          } | null;
          /** @description Of a hosted server, such as npx or uvx */
          command?: string;
          args?: string[];
          /** @description Each is text, or a secret: { value, hosts, headers } or { value, expose: true }, with grant: "per_person" in place of value if each person has their own */
          env?: {
            [key: string]:
              | string
              | {
                  /** @description Never shown again. Without it, the stored one is kept */
                  value?: string;
                  /** @description The program gets a placeholder, which becomes the value toward these */
                  hosts?: string[];
                  /** @description The only headers that it may go into. By default, Authorization */
                  headers?: string[];
                  /** @description The program holds the value itself */
                  expose?: boolean;
                  /**
                   * @description With per_person it has no value here: each person enters their own
                   * @enum {string}
                   */
                  grant?: 'shared' | 'per_person';
                };
          };
          /** @description All that the program can reach, each a host or host:port */
          allowedHosts?: string[];
          mounts?: {
            /**
             * Format: starts_with
             * @description A folder of the runner. The program sees it at the same path
             */
            path: string;
            writable?: boolean;
          }[];
          label?: string;
          /** @description For you alone */
          personal?: boolean;
        };
      };
    };
    responses: {
      /** @description Register a server by its url, or host one by its command */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            label: string;
            personal: boolean;
            /** @description A shared connection has since taken its label. For its owner, the label still means this one */
            hidesShared: boolean;
            /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
            stopReason: string | null;
            name: string;
            /** @description Shown to the model in the instructions of the endpoint */
            description: string;
            enabled: boolean;
            /** @enum {string} */
            availability: 'granted' | 'opt_in' | 'everyone';
            /**
             * @description For calls that no rule matches; null for the workspace's
             * @enum {string|null}
             */
            defaultEffect: 'allow' | 'review' | 'block' | null;
            /** @description For all callers together; null for no limit */
            rateLimitPerSecond: number | null;
            callTimeoutSeconds: number | null;
            /** @description On each executor */
            maxConcurrentCalls: number | null;
            /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
            auditArguments: boolean | null;
            /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
            auditResults: boolean | null;
            /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
            assertIdentity: boolean;
            /** @description The upstream's own names; null for all */
            allowedTools: string[] | null;
            /**
             * @description Whether new and changed tools wait for a manager
             * @enum {string}
             */
            acceptChanges: 'manual' | 'automatic';
            /** @enum {string} */
            sessionMode: 'caller' | 'client_session' | 'shared';
            /** @description With the query and anything like a token masked. Null if it is hosted */
            url: string | null;
            /** @description Null unless the server is hosted */
            command: string | null;
            args: string[];
            /** @description Each is text, or a secret without its value: { hosts, headers, expose } */
            env: {
              [key: string]:
                | string
                | {
                    hosts: string[];
                    headers: string[];
                    expose: boolean;
                    /**
                     * @description Only if it is per_person
                     * @enum {string}
                     */
                    grant?: 'shared' | 'per_person';
                  };
            };
            allowedHosts: string[];
            mounts: {
              path: string;
              writable: boolean;
            }[];
            /** @description What npx or uvx installs */
            package: string | null;
            /** @description Of that package, once it is installed */
            pinnedVersion: string | null;
            headers: {
              [key: string]: string;
            };
            auth: {
              /** @enum {string} */
              type:
                | 'none'
                | 'bearer'
                | 'headers'
                | 'oauth'
                | 'client_credentials'
                | 'forward_user_token'
                | 'token_exchange';
              headerNames?: string[];
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              issuer?: string;
              authorizationEndpoint?: string;
              tokenEndpoint?: string;
              sendResource?: boolean;
              /** @enum {string} */
              flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
              audience?: string;
              resource?: string;
              /** @enum {string} */
              subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
              idpTokenEndpoint?: string;
              idpClientId?: string;
              hasIdpClientSecret?: boolean;
              /** @enum {string} */
              clientAuth?: 'private_key_jwt' | 'tls_client_auth';
              /** @enum {string} */
              signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
              keyId?: string;
              certificateThumbprint?: string;
              /** @enum {string} */
              assertionAudience?: 'issuer' | 'token_endpoint';
              importedKey?: boolean;
              dpop?: boolean;
              hasClientSecret?: boolean;
            };
            /** @description With private_key_jwt: what to register at the authorization server */
            clientKey: {
              /** @description In PEM */
              publicKey: string;
              jwk: {
                [key: string]: string;
              };
              /** @description On the edge. It follows a replacement of the key */
              jwksUrl: string;
            } | null;
            /** @description For mutual TLS */
            clientCertificate: {
              subject: string;
              issuer: string;
              /** Format: date-time */
              expiresAt: string;
              /** @description SHA-256 */
              fingerprint: string;
            } | null;
            /** @description What it had before a single sign-on dropped its credential, until it is given one again */
            droppedAuth: {
              /** @enum {string} */
              type:
                | 'none'
                | 'bearer'
                | 'headers'
                | 'oauth'
                | 'client_credentials'
                | 'forward_user_token'
                | 'token_exchange';
              headerNames?: string[];
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              issuer?: string;
              authorizationEndpoint?: string;
              tokenEndpoint?: string;
              sendResource?: boolean;
              /** @enum {string} */
              flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
              audience?: string;
              resource?: string;
              /** @enum {string} */
              subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
              idpTokenEndpoint?: string;
              idpClientId?: string;
              hasIdpClientSecret?: boolean;
              /** @enum {string} */
              clientAuth?: 'private_key_jwt' | 'tls_client_auth';
              /** @enum {string} */
              signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
              keyId?: string;
              certificateThumbprint?: string;
              /** @enum {string} */
              assertionAudience?: 'issuer' | 'token_endpoint';
              importedKey?: boolean;
              dpop?: boolean;
              hasClientSecret?: boolean;
            } | null;
            /** @description The classes that a manager has set */
            risks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description Set before the server moved to another origin. They restrict calls, and permit none */
            formerRisks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description A tool has its own, and those of "*" */
            labels: {
              [key: string]: string[];
            };
            /** @description The keys of labels from before the server moved to another origin. They permit no call */
            unconfirmedLabels: string[];
            /** @description What the upstream must check the statement against. Null without assertIdentity */
            identityAssertion: {
              issuer: string;
              audience: string;
              jwksUrl: string;
            } | null;
            /** @description The own names of the tools that have a shape */
            shapedTools: string[];
            /** Format: date-time */
            createdAt: string;
            /**
             * @description What real calls, sign-ins and discovery show. The reason is in health.error
             * @enum {string}
             */
            status:
              | 'unchecked'
              | 'healthy'
              | 'disabled'
              | 'not_connected'
              | 'needs_reconnect'
              | 'needs_scope'
              | 'needs_credential'
              | 'credential_refused'
              | 'unreachable'
              | 'failing';
            health: {
              /** @enum {string} */
              status: 'unknown' | 'healthy' | 'unhealthy';
              error: {
                code: string;
                message: string;
              } | null;
              /** @enum {string} */
              circuit: 'closed' | 'open';
              /** Format: date-time */
              checkedAt: string | null;
              /** Format: date-time */
              discoveredAt: string | null;
              protocolVersion: string | null;
              toolCount: number | null;
              pendingChanges: number;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a server */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            label: string;
            personal: boolean;
            /** @description A shared connection has since taken its label. For its owner, the label still means this one */
            hidesShared: boolean;
            /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
            stopReason: string | null;
            name: string;
            /** @description Shown to the model in the instructions of the endpoint */
            description: string;
            enabled: boolean;
            /** @enum {string} */
            availability: 'granted' | 'opt_in' | 'everyone';
            /**
             * @description For calls that no rule matches; null for the workspace's
             * @enum {string|null}
             */
            defaultEffect: 'allow' | 'review' | 'block' | null;
            /** @description For all callers together; null for no limit */
            rateLimitPerSecond: number | null;
            callTimeoutSeconds: number | null;
            /** @description On each executor */
            maxConcurrentCalls: number | null;
            /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
            auditArguments: boolean | null;
            /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
            auditResults: boolean | null;
            /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
            assertIdentity: boolean;
            /** @description The upstream's own names; null for all */
            allowedTools: string[] | null;
            /**
             * @description Whether new and changed tools wait for a manager
             * @enum {string}
             */
            acceptChanges: 'manual' | 'automatic';
            /** @enum {string} */
            sessionMode: 'caller' | 'client_session' | 'shared';
            /** @description With the query and anything like a token masked. Null if it is hosted */
            url: string | null;
            /** @description Null unless the server is hosted */
            command: string | null;
            args: string[];
            /** @description Each is text, or a secret without its value: { hosts, headers, expose } */
            env: {
              [key: string]:
                | string
                | {
                    hosts: string[];
                    headers: string[];
                    expose: boolean;
                    /**
                     * @description Only if it is per_person
                     * @enum {string}
                     */
                    grant?: 'shared' | 'per_person';
                  };
            };
            allowedHosts: string[];
            mounts: {
              path: string;
              writable: boolean;
            }[];
            /** @description What npx or uvx installs */
            package: string | null;
            /** @description Of that package, once it is installed */
            pinnedVersion: string | null;
            headers: {
              [key: string]: string;
            };
            auth: {
              /** @enum {string} */
              type:
                | 'none'
                | 'bearer'
                | 'headers'
                | 'oauth'
                | 'client_credentials'
                | 'forward_user_token'
                | 'token_exchange';
              headerNames?: string[];
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              issuer?: string;
              authorizationEndpoint?: string;
              tokenEndpoint?: string;
              sendResource?: boolean;
              /** @enum {string} */
              flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
              audience?: string;
              resource?: string;
              /** @enum {string} */
              subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
              idpTokenEndpoint?: string;
              idpClientId?: string;
              hasIdpClientSecret?: boolean;
              /** @enum {string} */
              clientAuth?: 'private_key_jwt' | 'tls_client_auth';
              /** @enum {string} */
              signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
              keyId?: string;
              certificateThumbprint?: string;
              /** @enum {string} */
              assertionAudience?: 'issuer' | 'token_endpoint';
              importedKey?: boolean;
              dpop?: boolean;
              hasClientSecret?: boolean;
            };
            /** @description With private_key_jwt: what to register at the authorization server */
            clientKey: {
              /** @description In PEM */
              publicKey: string;
              jwk: {
                [key: string]: string;
              };
              /** @description On the edge. It follows a replacement of the key */
              jwksUrl: string;
            } | null;
            /** @description For mutual TLS */
            clientCertificate: {
              subject: string;
              issuer: string;
              /** Format: date-time */
              expiresAt: string;
              /** @description SHA-256 */
              fingerprint: string;
            } | null;
            /** @description What it had before a single sign-on dropped its credential, until it is given one again */
            droppedAuth: {
              /** @enum {string} */
              type:
                | 'none'
                | 'bearer'
                | 'headers'
                | 'oauth'
                | 'client_credentials'
                | 'forward_user_token'
                | 'token_exchange';
              headerNames?: string[];
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              issuer?: string;
              authorizationEndpoint?: string;
              tokenEndpoint?: string;
              sendResource?: boolean;
              /** @enum {string} */
              flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
              audience?: string;
              resource?: string;
              /** @enum {string} */
              subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
              idpTokenEndpoint?: string;
              idpClientId?: string;
              hasIdpClientSecret?: boolean;
              /** @enum {string} */
              clientAuth?: 'private_key_jwt' | 'tls_client_auth';
              /** @enum {string} */
              signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
              keyId?: string;
              certificateThumbprint?: string;
              /** @enum {string} */
              assertionAudience?: 'issuer' | 'token_endpoint';
              importedKey?: boolean;
              dpop?: boolean;
              hasClientSecret?: boolean;
            } | null;
            /** @description The classes that a manager has set */
            risks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description Set before the server moved to another origin. They restrict calls, and permit none */
            formerRisks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description A tool has its own, and those of "*" */
            labels: {
              [key: string]: string[];
            };
            /** @description The keys of labels from before the server moved to another origin. They permit no call */
            unconfirmedLabels: string[];
            /** @description What the upstream must check the statement against. Null without assertIdentity */
            identityAssertion: {
              issuer: string;
              audience: string;
              jwksUrl: string;
            } | null;
            /** @description The own names of the tools that have a shape */
            shapedTools: string[];
            /** Format: date-time */
            createdAt: string;
            /**
             * @description What real calls, sign-ins and discovery show. The reason is in health.error
             * @enum {string}
             */
            status:
              | 'unchecked'
              | 'healthy'
              | 'disabled'
              | 'not_connected'
              | 'needs_reconnect'
              | 'needs_scope'
              | 'needs_credential'
              | 'credential_refused'
              | 'unreachable'
              | 'failing';
            health: {
              /** @enum {string} */
              status: 'unknown' | 'healthy' | 'unhealthy';
              error: {
                code: string;
                message: string;
              } | null;
              /** @enum {string} */
              circuit: 'closed' | 'open';
              /** Format: date-time */
              checkedAt: string | null;
              /** Format: date-time */
              discoveredAt: string | null;
              protocolVersion: string | null;
              toolCount: number | null;
              pendingChanges: number;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a server with its tools, grants, rules and secrets */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          /** @description Shown to the model in the instructions of the endpoint */
          description?: string;
          enabled?: boolean;
          /** @enum {string} */
          availability?: 'granted' | 'opt_in' | 'everyone';
          /**
           * @description For calls that no rule matches; null for the workspace's
           * @enum {string|null}
           */
          defaultEffect?: 'allow' | 'review' | 'block' | null;
          /** @description For all callers together; null for no limit */
          rateLimitPerSecond?: number | null;
          callTimeoutSeconds?: number | null;
          /** @description On each executor */
          maxConcurrentCalls?: number | null;
          /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
          auditArguments?: boolean | null;
          /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
          auditResults?: boolean | null;
          /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
          assertIdentity?: boolean;
          /** @description The upstream's own names; null for all */
          allowedTools?: string[] | null;
          /**
           * @description Whether new and changed tools wait for a manager
           * @enum {string}
           */
          acceptChanges?: 'manual' | 'automatic';
          /** @enum {string} */
          sessionMode?: 'caller' | 'client_session' | 'shared';
          url?: string;
          auth?:
            | {
                /** @enum {string} */
                type: 'oauth';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                /** @description Of a pre-registered client */
                clientId?: string | null;
                authorizationEndpoint?: string | null;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
              }
            | {
                /** @enum {string} */
                type: 'client_credentials';
                clientId: string;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
              }
            | {
                /** @enum {string} */
                type: 'none';
              }
            | {
                /** @enum {string} */
                type: 'forward_user_token';
              }
            | {
                /** @enum {string} */
                type: 'token_exchange';
                clientId: string;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
                /**
                 * @description As it was, or rfc8693, unless given
                 * @enum {string}
                 */
                flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
                /** @description The name of the server at the authorization server */
                audience?: string | null;
                /** @description The server's URL, unless this or audience is given */
                resource?: string | null;
                /**
                 * @description Which of the person's tokens is exchanged: access_token unless given
                 * @enum {string|null}
                 */
                subjectTokenType?: 'access_token' | 'id_token' | 'jwt' | null;
                /** @description For id_jag with another client than that of single sign-on */
                idpTokenEndpoint?: string | null;
                idpClientId?: string | null;
                /** @description Missing or blank keeps the stored one; null removes it */
                idpClientSecret?: string | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasIdpClientSecret?: boolean;
              }
            | {
                /** @enum {string} */
                type: 'bearer';
                token?: string | null;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              }
            | {
                /** @enum {string} */
                type: 'headers';
                headers?: {
                  [key: string]: string;
                };
                /** @description With the grant per_person, the headers that people must enter. Otherwise it is ignored */
                headerNames?: string[] | null;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              };
          /** @description For an upstream that wants mutual TLS. Missing keeps the stored one; null removes it */
          clientCertificate?: {
            /** @description In PEM, with any intermediate certificates */
            certificate: string;
            /** @description In PEM, without a passphrase */
            privateKey: string;
          } | null;
          /** @description Settings that go with every request. They are readable, so a secret belongs in auth */
          headers?: {
            [key: string]: string;
          } | null;
          /** @description Of a hosted server, such as npx or uvx */
          command?: string;
          args?: string[];
          /** @description Each is text, or a secret: { value, hosts, headers } or { value, expose: true }, with grant: "per_person" in place of value if each person has their own */
          env?: {
            [key: string]:
              | string
              | {
                  /** @description Never shown again. Without it, the stored one is kept */
                  value?: string;
                  /** @description The program gets a placeholder, which becomes the value toward these */
                  hosts?: string[];
                  /** @description The only headers that it may go into. By default, Authorization */
                  headers?: string[];
                  /** @description The program holds the value itself */
                  expose?: boolean;
                  /**
                   * @description With per_person it has no value here: each person enters their own
                   * @enum {string}
                   */
                  grant?: 'shared' | 'per_person';
                };
          };
          /** @description All that the program can reach, each a host or host:port */
          allowedHosts?: string[];
          mounts?: {
            /**
             * Format: starts_with
             * @description A folder of the runner. The program sees it at the same path
             */
            path: string;
            writable?: boolean;
          }[];
        };
      };
    };
    responses: {
      /** @description Change a server; a missing or blank token keeps the stored one */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            label: string;
            personal: boolean;
            /** @description A shared connection has since taken its label. For its owner, the label still means this one */
            hidesShared: boolean;
            /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
            stopReason: string | null;
            name: string;
            /** @description Shown to the model in the instructions of the endpoint */
            description: string;
            enabled: boolean;
            /** @enum {string} */
            availability: 'granted' | 'opt_in' | 'everyone';
            /**
             * @description For calls that no rule matches; null for the workspace's
             * @enum {string|null}
             */
            defaultEffect: 'allow' | 'review' | 'block' | null;
            /** @description For all callers together; null for no limit */
            rateLimitPerSecond: number | null;
            callTimeoutSeconds: number | null;
            /** @description On each executor */
            maxConcurrentCalls: number | null;
            /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
            auditArguments: boolean | null;
            /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
            auditResults: boolean | null;
            /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
            assertIdentity: boolean;
            /** @description The upstream's own names; null for all */
            allowedTools: string[] | null;
            /**
             * @description Whether new and changed tools wait for a manager
             * @enum {string}
             */
            acceptChanges: 'manual' | 'automatic';
            /** @enum {string} */
            sessionMode: 'caller' | 'client_session' | 'shared';
            /** @description With the query and anything like a token masked. Null if it is hosted */
            url: string | null;
            /** @description Null unless the server is hosted */
            command: string | null;
            args: string[];
            /** @description Each is text, or a secret without its value: { hosts, headers, expose } */
            env: {
              [key: string]:
                | string
                | {
                    hosts: string[];
                    headers: string[];
                    expose: boolean;
                    /**
                     * @description Only if it is per_person
                     * @enum {string}
                     */
                    grant?: 'shared' | 'per_person';
                  };
            };
            allowedHosts: string[];
            mounts: {
              path: string;
              writable: boolean;
            }[];
            /** @description What npx or uvx installs */
            package: string | null;
            /** @description Of that package, once it is installed */
            pinnedVersion: string | null;
            headers: {
              [key: string]: string;
            };
            auth: {
              /** @enum {string} */
              type:
                | 'none'
                | 'bearer'
                | 'headers'
                | 'oauth'
                | 'client_credentials'
                | 'forward_user_token'
                | 'token_exchange';
              headerNames?: string[];
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              issuer?: string;
              authorizationEndpoint?: string;
              tokenEndpoint?: string;
              sendResource?: boolean;
              /** @enum {string} */
              flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
              audience?: string;
              resource?: string;
              /** @enum {string} */
              subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
              idpTokenEndpoint?: string;
              idpClientId?: string;
              hasIdpClientSecret?: boolean;
              /** @enum {string} */
              clientAuth?: 'private_key_jwt' | 'tls_client_auth';
              /** @enum {string} */
              signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
              keyId?: string;
              certificateThumbprint?: string;
              /** @enum {string} */
              assertionAudience?: 'issuer' | 'token_endpoint';
              importedKey?: boolean;
              dpop?: boolean;
              hasClientSecret?: boolean;
            };
            /** @description With private_key_jwt: what to register at the authorization server */
            clientKey: {
              /** @description In PEM */
              publicKey: string;
              jwk: {
                [key: string]: string;
              };
              /** @description On the edge. It follows a replacement of the key */
              jwksUrl: string;
            } | null;
            /** @description For mutual TLS */
            clientCertificate: {
              subject: string;
              issuer: string;
              /** Format: date-time */
              expiresAt: string;
              /** @description SHA-256 */
              fingerprint: string;
            } | null;
            /** @description What it had before a single sign-on dropped its credential, until it is given one again */
            droppedAuth: {
              /** @enum {string} */
              type:
                | 'none'
                | 'bearer'
                | 'headers'
                | 'oauth'
                | 'client_credentials'
                | 'forward_user_token'
                | 'token_exchange';
              headerNames?: string[];
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              issuer?: string;
              authorizationEndpoint?: string;
              tokenEndpoint?: string;
              sendResource?: boolean;
              /** @enum {string} */
              flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
              audience?: string;
              resource?: string;
              /** @enum {string} */
              subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
              idpTokenEndpoint?: string;
              idpClientId?: string;
              hasIdpClientSecret?: boolean;
              /** @enum {string} */
              clientAuth?: 'private_key_jwt' | 'tls_client_auth';
              /** @enum {string} */
              signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
              keyId?: string;
              certificateThumbprint?: string;
              /** @enum {string} */
              assertionAudience?: 'issuer' | 'token_endpoint';
              importedKey?: boolean;
              dpop?: boolean;
              hasClientSecret?: boolean;
            } | null;
            /** @description The classes that a manager has set */
            risks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description Set before the server moved to another origin. They restrict calls, and permit none */
            formerRisks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description A tool has its own, and those of "*" */
            labels: {
              [key: string]: string[];
            };
            /** @description The keys of labels from before the server moved to another origin. They permit no call */
            unconfirmedLabels: string[];
            /** @description What the upstream must check the statement against. Null without assertIdentity */
            identityAssertion: {
              issuer: string;
              audience: string;
              jwksUrl: string;
            } | null;
            /** @description The own names of the tools that have a shape */
            shapedTools: string[];
            /** Format: date-time */
            createdAt: string;
            /**
             * @description What real calls, sign-ins and discovery show. The reason is in health.error
             * @enum {string}
             */
            status:
              | 'unchecked'
              | 'healthy'
              | 'disabled'
              | 'not_connected'
              | 'needs_reconnect'
              | 'needs_scope'
              | 'needs_credential'
              | 'credential_refused'
              | 'unreachable'
              | 'failing';
            health: {
              /** @enum {string} */
              status: 'unknown' | 'healthy' | 'unhealthy';
              error: {
                code: string;
                message: string;
              } | null;
              /** @enum {string} */
              circuit: 'closed' | 'open';
              /** Format: date-time */
              checkedAt: string | null;
              /** Format: date-time */
              discoveredAt: string | null;
              protocolVersion: string | null;
              toolCount: number | null;
              pendingChanges: number;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_catalogue: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a server's stored catalogue */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            protocolVersion: string;
            /** @enum {string} */
            transport: 'streamable-http' | 'sse' | 'stdio';
            serverInfo: {
              [key: string]: unknown;
            };
            tools: ({
              name: string;
              exposedName: string;
              /**
               * @description Until set, it counts as destructive
               * @enum {string|null}
               */
              risk: 'read' | 'write' | 'destructive' | null;
              /** @enum {string} */
              suggestedRisk: 'read' | 'write' | 'destructive';
              /** @description The definition that clients are shown, if the tool has a shape */
              shaped?: {
                [key: string]: unknown;
              };
            } & {
              [key: string]: unknown;
            })[];
            /** @description The tools that only other people have been shown. Their definitions are left out */
            othersTools: string[];
            changes: {
              id: string;
              name: string;
              /** @enum {string} */
              change: 'added' | 'changed';
              /** @description Set if it has hidden text, which is held even where other changes are not */
              reason: string | null;
              accepted: {
                [key: string]: unknown;
              } | null;
              proposed: {
                [key: string]: unknown;
              };
              diff: {
                path: string;
                before?: unknown;
                after?: unknown;
              }[];
            }[];
            prompts: ({
              name: string;
              exposedName: string;
            } & {
              [key: string]: unknown;
            })[];
            resources: {
              [key: string]: unknown;
            }[];
            resourceTemplates: {
              [key: string]: unknown;
            }[];
            withheld: {
              kind: string;
              name: string | null;
              reason: string;
            }[];
            /** @description Served, but changed so that every common client takes them */
            adjusted: {
              kind: string;
              name: string | null;
              reason: string;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_listChanges: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the new and changed tools that wait to be accepted */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              name: string;
              /** @enum {string} */
              change: 'added' | 'changed';
              /** @description Set if it has hidden text, which is held even where other changes are not */
              reason: string | null;
              accepted: {
                [key: string]: unknown;
              } | null;
              proposed: {
                [key: string]: unknown;
              };
              diff: {
                path: string;
                before?: unknown;
                after?: unknown;
              }[];
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_acceptChanges: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          ids: string[];
        };
      };
    };
    responses: {
      /** @description Accept new and changed tools */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GrantController_connect: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @description For a server that does not use OAuth yet; shared unless given
           * @enum {string}
           */
          grant?: 'shared' | 'per_person';
          /**
           * Format: uuid
           * @description From a link to connect, which then works for that person alone
           */
          for?: string;
        };
      };
    };
    responses: {
      /** @description Start signing in at the authorization server */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description To be opened in a browser within 15 minutes */
            authorizationUrl: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  OwnCredentialController_view: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description See whether you have entered a token of your own */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            hasCredential: boolean;
            /**
             * @description It is needs_reconnect if the upstream last refused it
             * @enum {string}
             */
            status: 'not_connected' | 'connected' | 'needs_scope' | 'needs_reconnect';
            /** Format: date-time */
            enteredAt: string | null;
            /** @enum {string} */
            takes: 'token' | 'headers' | 'secrets';
            /** @description The headers to enter. If there are none, any are taken */
            headerNames: string[];
            /** @description The secrets to enter for a hosted server */
            secrets: {
              hosts: string[];
              headers: string[];
              expose: boolean;
              name: string;
            }[];
            /** @description Changes when what you enter would go somewhere else */
            version: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  OwnCredentialController_enter: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description A bearer token, an account's key, or the value of the one header or secret */
          token?: string;
          /** @description Another name for token */
          key?: string;
          headers?: {
            [key: string]: string;
          };
          /** @description Of a hosted server, by their variables' names */
          secrets?: {
            [key: string]: string;
          };
          /** @description As you have read it. If it has changed since, nothing is stored */
          version?: string;
        };
      };
    };
    responses: {
      /** @description Enter your own token, in place of any earlier one */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            hasCredential: boolean;
            /**
             * @description It is needs_reconnect if the upstream last refused it
             * @enum {string}
             */
            status: 'not_connected' | 'connected' | 'needs_scope' | 'needs_reconnect';
            /** Format: date-time */
            enteredAt: string | null;
            /** @enum {string} */
            takes: 'token' | 'headers' | 'secrets';
            /** @description The headers to enter. If there are none, any are taken */
            headerNames: string[];
            /** @description The secrets to enter for a hosted server */
            secrets: {
              hosts: string[];
              headers: string[];
              expose: boolean;
              name: string;
            }[];
            /** @description Changes when what you enter would go somewhere else */
            version: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  OwnCredentialController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove your own token */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GrantController_disconnect: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Revoke your OAuth grant, or the shared one */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Whether the authorization server confirmed it. Toolgate forgets the tokens either way */
            revokedUpstream: boolean;
            /** @description Why Toolgate did not ask for that, and what to do */
            notice?: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_discover: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Connect to a server now and list what it offers */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            protocolVersion: string;
            /** @enum {string} */
            transport: 'streamable-http' | 'sse' | 'stdio';
            serverInfo: {
              [key: string]: unknown;
            };
            tools: ({
              name: string;
              exposedName: string;
              /**
               * @description Until set, it counts as destructive
               * @enum {string|null}
               */
              risk: 'read' | 'write' | 'destructive' | null;
              /** @enum {string} */
              suggestedRisk: 'read' | 'write' | 'destructive';
              /** @description The definition that clients are shown, if the tool has a shape */
              shaped?: {
                [key: string]: unknown;
              };
            } & {
              [key: string]: unknown;
            })[];
            /** @description The tools that only other people have been shown. Their definitions are left out */
            othersTools: string[];
            changes: {
              id: string;
              name: string;
              /** @enum {string} */
              change: 'added' | 'changed';
              /** @description Set if it has hidden text, which is held even where other changes are not */
              reason: string | null;
              accepted: {
                [key: string]: unknown;
              } | null;
              proposed: {
                [key: string]: unknown;
              };
              diff: {
                path: string;
                before?: unknown;
                after?: unknown;
              }[];
            }[];
            prompts: ({
              name: string;
              exposedName: string;
            } & {
              [key: string]: unknown;
            })[];
            resources: {
              [key: string]: unknown;
            }[];
            resourceTemplates: {
              [key: string]: unknown;
            }[];
            withheld: {
              kind: string;
              name: string | null;
              reason: string;
            }[];
            /** @description Served, but changed so that every common client takes them */
            adjusted: {
              kind: string;
              name: string | null;
              reason: string;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  GrantController_view: {
    parameters: {
      query?: {
        for?: string;
      };
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get the state of your OAuth grant, or of the shared one */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @enum {string} */
            status: 'not_connected' | 'connected' | 'needs_scope' | 'needs_reconnect';
            scope: string | null;
            /** @description What a tool has since asked for */
            wantedScope: string | null;
            /** Format: date-time */
            connectedAt: string | null;
            /** @description Why calls with it fail, although it is connected */
            refusal?: string;
            /** @enum {string} */
            kind: 'server' | 'account';
            name: string;
            origin: string;
            personal: boolean;
            /**
             * @description Null while the server does not use OAuth
             * @enum {string|null}
             */
            grant: 'shared' | 'per_person' | null;
            /** @description True if you connect it by entering your own token at its /credential */
            takesCredential?: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_emptyHomes: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Stop a hosted server's processes, and empty the homes of all its callers */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_setLabels: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          [key: string]: string[] | null;
        };
      };
    };
    responses: {
      /** @description Set the labels of some tools, or with "*" of all; null takes them away */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_logs: {
    parameters: {
      query?: {
        /** @description How many of the latest lines */
        limit?: number;
      };
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a hosted server's log, and the hosts that it was refused */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Oldest first, with its secrets masked */
            lines: {
              /** Format: date-time */
              time: string;
              /** @enum {string} */
              source: 'stderr' | 'stdout' | 'installer' | 'runner';
              text: string;
            }[];
            /** @description Latest first */
            refusedHosts: {
              host: string;
              reason: string;
              count: number;
              /** Format: date-time */
              lastRefusedAt: string;
              /** @description Whether allowedHosts has it by now */
              allowed: boolean;
            }[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_preview: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          /** @description Shown to the model in the instructions of the endpoint */
          description?: string;
          enabled?: boolean;
          /** @enum {string} */
          availability?: 'granted' | 'opt_in' | 'everyone';
          /**
           * @description For calls that no rule matches; null for the workspace's
           * @enum {string|null}
           */
          defaultEffect?: 'allow' | 'review' | 'block' | null;
          /** @description For all callers together; null for no limit */
          rateLimitPerSecond?: number | null;
          callTimeoutSeconds?: number | null;
          /** @description On each executor */
          maxConcurrentCalls?: number | null;
          /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
          auditArguments?: boolean | null;
          /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
          auditResults?: boolean | null;
          /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
          assertIdentity?: boolean;
          /** @description The upstream's own names; null for all */
          allowedTools?: string[] | null;
          /**
           * @description Whether new and changed tools wait for a manager
           * @enum {string}
           */
          acceptChanges?: 'manual' | 'automatic';
          /** @enum {string} */
          sessionMode?: 'caller' | 'client_session' | 'shared';
          url?: string;
          auth?:
            | {
                /** @enum {string} */
                type: 'oauth';
                /**
                 * @description As it was, or shared, unless given
                 * @enum {string}
                 */
                grant?: 'shared' | 'per_person';
                /** @description Of a pre-registered client */
                clientId?: string | null;
                authorizationEndpoint?: string | null;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
              }
            | {
                /** @enum {string} */
                type: 'client_credentials';
                clientId: string;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
              }
            | {
                /** @enum {string} */
                type: 'none';
              }
            | {
                /** @enum {string} */
                type: 'forward_user_token';
              }
            | {
                /** @enum {string} */
                type: 'token_exchange';
                clientId: string;
                /** @description Missing or blank keeps the stored one; null removes it */
                clientSecret?: string | null;
                /** @description Asked for in place of what the server suggests */
                scope?: string | null;
                /** @description Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly */
                issuer?: string | null;
                tokenEndpoint?: string | null;
                /** @description True at first. False for an authorization server that rejects RFC 8707 */
                sendResource?: boolean;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasClientSecret?: boolean;
                /**
                 * @description In place of a client secret
                 * @enum {string|null}
                 */
                clientAuth?: 'private_key_jwt' | 'tls_client_auth' | null;
                /** @description A key in PEM to import. Without one, Vault makes the key */
                privateKey?: string | null;
                /** @description Has Vault make a key in place of the present one */
                newKey?: boolean;
                /**
                 * @description ES256, or RS256 for an RSA key, unless given
                 * @enum {string|null}
                 */
                signingAlgorithm?: 'ES256' | 'RS256' | 'PS256' | null;
                /** @description The assertion's kid, if the authorization server has chosen it */
                keyId?: string | null;
                /** @description Of the key's certificate, as Entra shows it */
                certificateThumbprint?: string | null;
                /**
                 * @description The issuer, except at Entra, unless given
                 * @enum {string|null}
                 */
                assertionAudience?: 'issuer' | 'token_endpoint' | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                importedKey?: boolean;
                /** @description Whether new grants use DPoP. Null leaves it to the server */
                dpop?: boolean | null;
                /**
                 * @description As it was, or rfc8693, unless given
                 * @enum {string}
                 */
                flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
                /** @description The name of the server at the authorization server */
                audience?: string | null;
                /** @description The server's URL, unless this or audience is given */
                resource?: string | null;
                /**
                 * @description Which of the person's tokens is exchanged: access_token unless given
                 * @enum {string|null}
                 */
                subjectTokenType?: 'access_token' | 'id_token' | 'jwt' | null;
                /** @description For id_jag with another client than that of single sign-on */
                idpTokenEndpoint?: string | null;
                idpClientId?: string | null;
                /** @description Missing or blank keeps the stored one; null removes it */
                idpClientSecret?: string | null;
                /** @description Ignored, so that an answer can be sent back as it is */
                hasIdpClientSecret?: boolean;
              }
            | {
                /** @enum {string} */
                type: 'bearer';
                token?: string | null;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              }
            | {
                /** @enum {string} */
                type: 'headers';
                headers?: {
                  [key: string]: string;
                };
                /** @description With the grant per_person, the headers that people must enter. Otherwise it is ignored */
                headerNames?: string[] | null;
                /**
                 * @description With per_person, each person enters their own. As it was, or shared, unless given
                 * @enum {string|null}
                 */
                grant?: 'shared' | 'per_person' | null;
              };
          /** @description For an upstream that wants mutual TLS. Missing keeps the stored one; null removes it */
          clientCertificate?: {
            /** @description In PEM, with any intermediate certificates */
            certificate: string;
            /** @description In PEM, without a passphrase */
            privateKey: string;
          } | null;
          /** @description Settings that go with every request. They are readable, so a secret belongs in auth */
          headers?: {
            [key: string]: string;
          } | null;
          /** @description Of a hosted server, such as npx or uvx */
          command?: string;
          args?: string[];
          /** @description Each is text, or a secret: { value, hosts, headers } or { value, expose: true }, with grant: "per_person" in place of value if each person has their own */
          env?: {
            [key: string]:
              | string
              | {
                  /** @description Never shown again. Without it, the stored one is kept */
                  value?: string;
                  /** @description The program gets a placeholder, which becomes the value toward these */
                  hosts?: string[];
                  /** @description The only headers that it may go into. By default, Authorization */
                  headers?: string[];
                  /** @description The program holds the value itself */
                  expose?: boolean;
                  /**
                   * @description With per_person it has no value here: each person enters their own
                   * @enum {string}
                   */
                  grant?: 'shared' | 'per_person';
                };
          };
          /** @description All that the program can reach, each a host or host:port */
          allowedHosts?: string[];
          mounts?: {
            /**
             * Format: starts_with
             * @description A folder of the runner. The program sees it at the same path
             */
            path: string;
            writable?: boolean;
          }[];
        };
      };
    };
    responses: {
      /** @description Say what a change to a server would end, without making it */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Calls with these fail until they are connected again */
            endedSignIns: {
              /** @description Their address; null for the sign-in that serves everybody */
              person: string | null;
            }[];
            /** @description A stored secret is deleted, and no new one takes its place */
            dropsCredential: boolean;
            /** @description How many risk classes stop permitting, since the origin changes */
            lapsedRisks: number;
            /** @description A hosted server becomes another program, which gets homes of its own */
            leavesHomes?: boolean;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_setRisks: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          [key: string]: 'read' | 'write' | 'destructive' | null;
        };
      };
    };
    responses: {
      /** @description Set the risk class of some tools; null takes it away */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerShapeController_list: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List the shapes of a server's tools */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** @description The upstream's own name, or the id of the operation */
              tool: string;
              exposedName: string;
              name: string | null;
              description: string | null;
              /** @description They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge */
              fixedArguments: {
                [key: string]: unknown;
              };
              /** @description Why it may not do what it seems to, as when the tool has gone */
              warnings: string[];
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_signIns: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List who has connected a server */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** @description Their address; null for the sign-in that serves everybody */
              person: string | null;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerShapeController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a tool's shape */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description The upstream's own name, or the id of the operation */
            tool: string;
            exposedName: string;
            name: string | null;
            description: string | null;
            /** @description They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge */
            fixedArguments: {
              [key: string]: unknown;
            };
            /** @description Why it may not do what it seems to, as when the tool has gone */
            warnings: string[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerShapeController_set: {
    parameters: {
      query?: {
        /** @description Also for a tool or an argument that the upstream does not list */
        force?: 'true' | 'false';
      };
      header?: never;
      path: {
        label: string;
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description What models call it, without the label. Rules and the audit log keep the upstream's own name */
          name?: string | null;
          /** @description In place of the upstream's */
          description?: string | null;
          /** @description They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge */
          fixedArguments?: {
            [key: string]: unknown;
          } | null;
        };
      };
    };
    responses: {
      /** @description Give a tool another name or description, or fix some of its arguments */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description The upstream's own name, or the id of the operation */
            tool: string;
            exposedName: string;
            name: string | null;
            description: string | null;
            /** @description They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge */
            fixedArguments: {
              [key: string]: unknown;
            };
            /** @description Why it may not do what it seems to, as when the tool has gone */
            warnings: string[];
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerShapeController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        name: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a tool's shape */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  ServerController_upgrade: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        label: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Have a hosted server's package installed anew, at the latest version that its arguments allow */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            label: string;
            personal: boolean;
            /** @description A shared connection has since taken its label. For its owner, the label still means this one */
            hidesShared: boolean;
            /** @description Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile */
            stopReason: string | null;
            name: string;
            /** @description Shown to the model in the instructions of the endpoint */
            description: string;
            enabled: boolean;
            /** @enum {string} */
            availability: 'granted' | 'opt_in' | 'everyone';
            /**
             * @description For calls that no rule matches; null for the workspace's
             * @enum {string|null}
             */
            defaultEffect: 'allow' | 'review' | 'block' | null;
            /** @description For all callers together; null for no limit */
            rateLimitPerSecond: number | null;
            callTimeoutSeconds: number | null;
            /** @description On each executor */
            maxConcurrentCalls: number | null;
            /** @description Keep the arguments of every call; null for the workspace's setting. Only admins change it */
            auditArguments: boolean | null;
            /** @description Keep the result of every call; null for the workspace's setting. Only admins change it */
            auditResults: boolean | null;
            /** @description Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it */
            assertIdentity: boolean;
            /** @description The upstream's own names; null for all */
            allowedTools: string[] | null;
            /**
             * @description Whether new and changed tools wait for a manager
             * @enum {string}
             */
            acceptChanges: 'manual' | 'automatic';
            /** @enum {string} */
            sessionMode: 'caller' | 'client_session' | 'shared';
            /** @description With the query and anything like a token masked. Null if it is hosted */
            url: string | null;
            /** @description Null unless the server is hosted */
            command: string | null;
            args: string[];
            /** @description Each is text, or a secret without its value: { hosts, headers, expose } */
            env: {
              [key: string]:
                | string
                | {
                    hosts: string[];
                    headers: string[];
                    expose: boolean;
                    /**
                     * @description Only if it is per_person
                     * @enum {string}
                     */
                    grant?: 'shared' | 'per_person';
                  };
            };
            allowedHosts: string[];
            mounts: {
              path: string;
              writable: boolean;
            }[];
            /** @description What npx or uvx installs */
            package: string | null;
            /** @description Of that package, once it is installed */
            pinnedVersion: string | null;
            headers: {
              [key: string]: string;
            };
            auth: {
              /** @enum {string} */
              type:
                | 'none'
                | 'bearer'
                | 'headers'
                | 'oauth'
                | 'client_credentials'
                | 'forward_user_token'
                | 'token_exchange';
              headerNames?: string[];
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              issuer?: string;
              authorizationEndpoint?: string;
              tokenEndpoint?: string;
              sendResource?: boolean;
              /** @enum {string} */
              flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
              audience?: string;
              resource?: string;
              /** @enum {string} */
              subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
              idpTokenEndpoint?: string;
              idpClientId?: string;
              hasIdpClientSecret?: boolean;
              /** @enum {string} */
              clientAuth?: 'private_key_jwt' | 'tls_client_auth';
              /** @enum {string} */
              signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
              keyId?: string;
              certificateThumbprint?: string;
              /** @enum {string} */
              assertionAudience?: 'issuer' | 'token_endpoint';
              importedKey?: boolean;
              dpop?: boolean;
              hasClientSecret?: boolean;
            };
            /** @description With private_key_jwt: what to register at the authorization server */
            clientKey: {
              /** @description In PEM */
              publicKey: string;
              jwk: {
                [key: string]: string;
              };
              /** @description On the edge. It follows a replacement of the key */
              jwksUrl: string;
            } | null;
            /** @description For mutual TLS */
            clientCertificate: {
              subject: string;
              issuer: string;
              /** Format: date-time */
              expiresAt: string;
              /** @description SHA-256 */
              fingerprint: string;
            } | null;
            /** @description What it had before a single sign-on dropped its credential, until it is given one again */
            droppedAuth: {
              /** @enum {string} */
              type:
                | 'none'
                | 'bearer'
                | 'headers'
                | 'oauth'
                | 'client_credentials'
                | 'forward_user_token'
                | 'token_exchange';
              headerNames?: string[];
              /** @enum {string} */
              grant?: 'shared' | 'per_person';
              clientId?: string;
              scope?: string;
              issuer?: string;
              authorizationEndpoint?: string;
              tokenEndpoint?: string;
              sendResource?: boolean;
              /** @enum {string} */
              flow?: 'rfc8693' | 'on_behalf_of' | 'id_jag';
              audience?: string;
              resource?: string;
              /** @enum {string} */
              subjectTokenType?: 'access_token' | 'id_token' | 'jwt';
              idpTokenEndpoint?: string;
              idpClientId?: string;
              hasIdpClientSecret?: boolean;
              /** @enum {string} */
              clientAuth?: 'private_key_jwt' | 'tls_client_auth';
              /** @enum {string} */
              signingAlgorithm?: 'ES256' | 'RS256' | 'PS256';
              keyId?: string;
              certificateThumbprint?: string;
              /** @enum {string} */
              assertionAudience?: 'issuer' | 'token_endpoint';
              importedKey?: boolean;
              dpop?: boolean;
              hasClientSecret?: boolean;
            } | null;
            /** @description The classes that a manager has set */
            risks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description Set before the server moved to another origin. They restrict calls, and permit none */
            formerRisks: {
              [key: string]: 'read' | 'write' | 'destructive';
            };
            /** @description A tool has its own, and those of "*" */
            labels: {
              [key: string]: string[];
            };
            /** @description The keys of labels from before the server moved to another origin. They permit no call */
            unconfirmedLabels: string[];
            /** @description What the upstream must check the statement against. Null without assertIdentity */
            identityAssertion: {
              issuer: string;
              audience: string;
              jwksUrl: string;
            } | null;
            /** @description The own names of the tools that have a shape */
            shapedTools: string[];
            /** Format: date-time */
            createdAt: string;
            /**
             * @description What real calls, sign-ins and discovery show. The reason is in health.error
             * @enum {string}
             */
            status:
              | 'unchecked'
              | 'healthy'
              | 'disabled'
              | 'not_connected'
              | 'needs_reconnect'
              | 'needs_scope'
              | 'needs_credential'
              | 'credential_refused'
              | 'unreachable'
              | 'failing';
            health: {
              /** @enum {string} */
              status: 'unknown' | 'healthy' | 'unhealthy';
              error: {
                code: string;
                message: string;
              } | null;
              /** @enum {string} */
              circuit: 'closed' | 'open';
              /** Format: date-time */
              checkedAt: string | null;
              /** Format: date-time */
              discoveredAt: string | null;
              protocolVersion: string | null;
              toolCount: number | null;
              pendingChanges: number;
            };
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SignInController_issueLink: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          email: string;
          /** @enum {string} */
          role?: 'admin' | 'power_user' | 'auditor' | 'member';
          /**
           * @description Make a link that works although passwords are turned off
           * @default false
           */
          recovery?: boolean;
        };
      };
    };
    responses: {
      /** @description Make a link that signs a person in once, within an hour, without a password */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string;
            /** @description Shown this once */
            url: string;
            /** Format: date-time */
            expiresAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SlackController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get the set-up for deciding in Slack, with its status */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /**
             * @description Connected means that clicks arrive and the latest message went out. It is unknown while no executor answers
             * @enum {string}
             */
            status: 'off' | 'connecting' | 'connected' | 'failing' | 'unknown';
            /** @description Why it is failing */
            lastError: string | null;
            channel: string | null;
            /** @description The name of Slack's workspace */
            team: string | null;
            teamId: string | null;
            savedBy: string | null;
            /** Format: date-time */
            savedAt: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SlackController_set: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description The channel's id. Everybody in it can read the arguments of calls that need approval */
          channel: string;
          /** @description Write-only. Leave out both tokens to keep them */
          botToken?: string;
          /** @description Write-only. It needs connections:write */
          appToken?: string;
        };
      };
    };
    responses: {
      /** @description Try the tokens and the channel, and save them if they work */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /**
             * @description Connected means that clicks arrive and the latest message went out. It is unknown while no executor answers
             * @enum {string}
             */
            status: 'off' | 'connecting' | 'connected' | 'failing' | 'unknown';
            /** @description Why it is failing */
            lastError: string | null;
            channel: string | null;
            /** @description The name of Slack's workspace */
            team: string | null;
            teamId: string | null;
            savedBy: string | null;
            /** Format: date-time */
            savedAt: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SlackController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Stop deciding in Slack, and delete the tokens and links */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SlackController_createCode: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a command that links the Slack user who sends it to you */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description To send in Slack. Whoever sends it decides as you, so show it to nobody */
            command: string;
            /** Format: date-time */
            expiresAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SlackController_listLinks: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List who is linked to a Slack user; only admins and auditors see those of others */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              person: string;
              teamId: string;
              userId: string;
              /** @description The admin on whose word it was made. Null if the person proved it */
              vouchedBy: string | null;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SlackController_link: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          userId: string;
        };
      };
    };
    responses: {
      /** @description Let a Slack user decide as a person, on your word */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            person: string;
            teamId: string;
            userId: string;
            /** @description The admin on whose word it was made. Null if the person proved it */
            vouchedBy: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SlackController_unlink: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        person: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description End your own link, or as an admin anybody's */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  SlackController_manifest: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get the manifest from which Slack creates the app */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description JSON, to paste into Slack */
            manifest: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WebhookController_list: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List webhooks, each with its status */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** Format: uuid */
              id: string;
              name: string;
              url: string;
              events: string[];
              /** @enum {string} */
              format: 'standard' | 'slack';
              /**
               * @description Follows the latest attempt, of an event or a test. It is unknown while no executor answers
               * @enum {string}
               */
              status: 'untried' | 'healthy' | 'failing' | 'unknown';
              /** @description Why it is failing */
              lastError: string | null;
              /** Format: date-time */
              lastAttemptAt: string | null;
              /** @description Who made it. Null if the maker is unknown */
              madeBy: string | null;
              /**
               * Format: uuid
               * @description The management key that made it, and with which it ends
               */
              madeWith: string | null;
              /** @description The admin with whom it ends: who made it, or who was handed it */
              owner: string | null;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WebhookController_create: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Unique in the workspace. The URL's host unless given */
          name?: string;
          url: string;
          /**
           * @default [
           *       "approval-requested",
           *       "approval-decided",
           *       "tool-catalog-changed"
           *     ]
           */
          events?: (
            | 'tool-catalog-changed'
            | 'approval-requested'
            | 'approval-answered'
            | 'approval-decided'
            | 'call-finished'
          )[];
          /**
           * @default standard
           * @enum {string}
           */
          format?: 'standard' | 'slack';
        };
      };
    };
    responses: {
      /** @description Add a webhook */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            url: string;
            events: string[];
            /** @enum {string} */
            format: 'standard' | 'slack';
            /**
             * @description Follows the latest attempt, of an event or a test. It is unknown while no executor answers
             * @enum {string}
             */
            status: 'untried' | 'healthy' | 'failing' | 'unknown';
            /** @description Why it is failing */
            lastError: string | null;
            /** Format: date-time */
            lastAttemptAt: string | null;
            /** @description Who made it. Null if the maker is unknown */
            madeBy: string | null;
            /**
             * Format: uuid
             * @description The management key that made it, and with which it ends
             */
            madeWith: string | null;
            /** @description The admin with whom it ends: who made it, or who was handed it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
            /** @description The signing secret, shown this once */
            secret: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WebhookController_get: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Get a webhook */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            url: string;
            events: string[];
            /** @enum {string} */
            format: 'standard' | 'slack';
            /**
             * @description Follows the latest attempt, of an event or a test. It is unknown while no executor answers
             * @enum {string}
             */
            status: 'untried' | 'healthy' | 'failing' | 'unknown';
            /** @description Why it is failing */
            lastError: string | null;
            /** Format: date-time */
            lastAttemptAt: string | null;
            /** @description Who made it. Null if the maker is unknown */
            madeBy: string | null;
            /**
             * Format: uuid
             * @description The management key that made it, and with which it ends
             */
            madeWith: string | null;
            /** @description The admin with whom it ends: who made it, or who was handed it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WebhookController_remove: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Remove a webhook */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WebhookController_update: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          events?: (
            | 'tool-catalog-changed'
            | 'approval-requested'
            | 'approval-answered'
            | 'approval-decided'
            | 'call-finished'
          )[];
          /** @enum {string} */
          format?: 'standard' | 'slack';
        };
      };
    };
    responses: {
      /** @description Change a webhook's name, events or format */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** Format: uuid */
            id: string;
            name: string;
            url: string;
            events: string[];
            /** @enum {string} */
            format: 'standard' | 'slack';
            /**
             * @description Follows the latest attempt, of an event or a test. It is unknown while no executor answers
             * @enum {string}
             */
            status: 'untried' | 'healthy' | 'failing' | 'unknown';
            /** @description Why it is failing */
            lastError: string | null;
            /** Format: date-time */
            lastAttemptAt: string | null;
            /** @description Who made it. Null if the maker is unknown */
            madeBy: string | null;
            /**
             * Format: uuid
             * @description The management key that made it, and with which it ends
             */
            madeWith: string | null;
            /** @description The admin with whom it ends: who made it, or who was handed it */
            owner: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WebhookController_deliveries: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description List a webhook's latest 100 deliveries */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              eventId: string;
              event: string;
              /** @enum {string} */
              status: 'pending' | 'delivered' | 'failed';
              attempts: number;
              lastError: string | null;
              /**
               * Format: date-time
               * @description When the latest attempt ended
               */
              lastAttemptAt: string | null;
              /**
               * Format: date-time
               * @description Null unless it is pending
               */
              nextAttemptAt: string | null;
              /** Format: date-time */
              createdAt: string;
            }[];
            nextCursor: string | null;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  WebhookController_test: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Send a test event once, and tell how that went */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            eventId: string;
            event: string;
            /** @enum {string} */
            status: 'pending' | 'delivered' | 'failed';
            attempts: number;
            lastError: string | null;
            /**
             * Format: date-time
             * @description When the latest attempt ended
             */
            lastAttemptAt: string | null;
            /**
             * Format: date-time
             * @description Null unless it is pending
             */
            nextAttemptAt: string | null;
            /** Format: date-time */
            createdAt: string;
          };
        };
      };
      /** @description An error */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description If an authorization server's metadata names another issuer than expected */
            issuers?: {
              expected: string;
              named: string;
            };
          };
        };
      };
    };
  };
  HealthController_live: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      200: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
    };
  };
  HealthController_ready: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      200: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
    };
  };
}
