import { slackCommandOf } from '#contracts/slack';

const MAX_NAME_LENGTH = 35;

/** The app may post, and take its one command. It can read no message and no profile. */
export function manifestOf(workspace: string): object {
  const name = (workspace === 'default' ? 'Toolgate' : `Toolgate ${workspace}`).slice(0, MAX_NAME_LENGTH);
  return {
    display_information: { name, description: 'Approve or deny what AI agents ask to do' },
    features: {
      bot_user: { display_name: 'toolgate', always_online: false },
      slash_commands: [
        {
          command: slackCommandOf(workspace),
          description: 'Link your Slack account to Toolgate',
          usage_hint: 'link CODE',
          should_escape: false,
        },
      ],
    },
    oauth_config: { scopes: { bot: ['chat:write', 'commands'] } },
    settings: {
      interactivity: { is_enabled: true },
      socket_mode_enabled: true,
      org_deploy_enabled: false,
      token_rotation_enabled: false,
    },
  };
}
