import { ProviderMock } from '#testing/provider-mock';

export async function prepare() {
  const crm = await ProviderMock.start();
  crm.token = 'my-crm-api-key';
  crm.handler = () => ({ id: 7, company: 'Acme' });
  return {
    'hosts: [crm.example.com]': `hosts: ['${crm.host}']\nscheme: http`,
    'crm.example.com': crm.host,
  };
}
