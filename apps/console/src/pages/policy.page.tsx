import type { ReactNode } from 'react';
import { useRead } from '../api/reading-hooks.js';
import { Page, PageTabs } from '../components/page.js';
import { InspectionsSection } from '../features/inspections/inspections-section.js';
import { FlowSection } from '../features/marks/flow-section.js';
import { MarksSection } from '../features/marks/marks-section.js';
import { useConnectionChoices } from '../features/policy/choices-hooks.js';
import { ExplainSection } from '../features/policy/explain-section.js';
import { RulesSection } from '../features/policy/rules-section.js';
import { SimulateSection } from '../features/policy/simulate-section.js';
import { QuotasSection } from '../features/quotas/quotas-section.js';

export function PolicyPage(): ReactNode {
  const connections = useConnectionChoices();
  const { data: workspace } = useRead('GET /', {});
  const fallback = workspace
    ? ` Without a rule or a connection’s own default, the effect is “${workspace.defaultEffect}”.`
    : '';
  return (
    <Page title="Policy" description={`What runs, what waits for a person, and what is refused.${fallback}`}>
      <PageTabs
        tabs={{
          rules: { label: 'Rules', content: <RulesSection connections={connections} /> },
          quotas: { label: 'Quotas', content: <QuotasSection connections={connections} /> },
          inspections: { label: 'Inspections', content: <InspectionsSection connections={connections} /> },
          flow: {
            label: 'Data flow',
            content: (
              <>
                <FlowSection />
                <MarksSection />
              </>
            ),
          },
          explain: { label: 'Explain', content: <ExplainSection connections={connections} /> },
          simulate: { label: 'Simulate', content: <SimulateSection connections={connections} /> },
        }}
      />
    </Page>
  );
}
