import { OAuthUpstream } from '#testing/oauth-upstream';

export async function prepare() {
  const crm = await OAuthUpstream.start();
  return { 'https://crm.example.com/mcp': crm.url, 'https://auth.example.com': crm.issuer };
}
