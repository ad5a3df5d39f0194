import { stripeOperations } from '../formats/stripe-sdk.mjs';
import { allBut, byPath, destructive, read, unmapped, write } from './shared/rules.mjs';

// The SDK's `retrieve` reads the key's own account if it is given no id.
export const operations = (files) =>
  stripeOperations(files).map((each) =>
    each.path === '/v1/account' ? { ...each, name: 'accounts.retrieveCurrent' } : each,
  );

const under = (methods, resources) => new RegExp(`^(${methods}) /v[12]/(${resources})(/|$)`);
const reading = (name, what, resources) => read(`${name}.read`, `Read ${what}`, under('GET', resources));

/** The rules for things that move no money: reading, deleting, and every other change. */
const area = (name, what, resources) => [
  reading(name, what, resources),
  destructive(
    `${name}.delete`,
    `Delete or end ${what}`,
    under('DELETE', resources),
    under('POST', `(${resources})/.*(cancel|expire|void|detach|redact|disconnect|archive)`),
  ),
  write(`${name}.write`, `Create and change ${what}`, under('POST', resources)),
];
/** The rules for things of which every change is grave. */
const grave = (name, what, change, resources) => [
  reading(name, what, resources),
  destructive(`${name}.write`, change, under('POST|DELETE', resources)),
];

export const classify = byPath('', [
  unmapped(
    // They return keys, signing secrets, or links and secrets that sign someone in.
    under(
      '\\w+',
      'apps/secrets|ephemeral_keys|(account|customer)_sessions|(core/)?account_links|accounts/\\*/login_links|billing_portal/sessions|terminal/(connection_tokens|onboarding_links)|billing/meter_event_(session|stream)|financial_connections/sessions',
    ),
    /^POST \/v1\/webhook_endpoints$/,
    /^(GET|POST) \/v2\/core\/event_destinations(\/\*)?$/,
    // With `expand`, the answer has the card's number.
    /^GET \/v1\/issuing\/cards\/\*$/,
  ),
  destructive(
    'test_helpers.use',
    'Simulate events and use test clocks, in test mode only',
    under('\\w+', 'test_helpers'),
  ),
  reading('balance', 'the balance and its transactions', 'balance|balance_transactions|exchange_rates'),
  reading('events', 'events', '(core/)?events'),
  write('reports.run', 'Run reports', under('POST', 'reporting')),
  reading('reports', 'reports', 'reporting|sigma'),

  destructive(
    'refunds.write',
    'Refund payments and fees, and issue credit notes',
    under('POST', 'refunds|credit_notes|application_fees|terminal/readers/\\*/refund_payment'),
  ),
  reading('refunds', 'refunds and credit notes', 'refunds|credit_notes'),
  destructive(
    'payments.write',
    'Charge customers, and change, capture or cancel payments',
    under(
      'POST',
      'charges|payment_intents|payment_records|invoices/\\*/(pay|attach_payment)|terminal/readers/\\*/\\w+_payment_intent',
    ),
  ),
  reading(
    'payments',
    'payments and fees',
    'charges|payment_intents|payment_(attempt_)?records|application_fees',
  ),
  ...grave(
    'payouts',
    'payouts and their schedule',
    'Pay out, and change when and to which bank account',
    'payouts|balance_settings|accounts/\\*/external_accounts',
  ),
  ...grave(
    'transfers',
    'transfers, top-ups and climate orders',
    'Transfer funds, top up and buy carbon removal',
    'transfers|topups|climate',
  ),
  ...grave('disputes', 'disputes', 'Submit evidence for disputes or concede them', 'disputes'),
  ...grave(
    'treasury',
    'financial accounts and their transactions',
    'Move money in and out of financial accounts, and change them',
    'treasury',
  ),
  ...grave(
    'issuing',
    'issued cards, their holders and transactions',
    'Issue cards, approve spending, and change limits, holders and disputes',
    'issuing',
  ),
  ...grave(
    'accounts',
    'the account and connected accounts',
    'Create, change, reject and delete connected accounts',
    'account|(core/)?accounts|core/account_tokens|country_specs',
  ),
  ...grave(
    'webhooks',
    'webhook endpoints',
    'Change where events are sent',
    'webhook_endpoints|core/event_destinations',
  ),
  ...grave(
    'radar',
    'fraud warnings, reviews and lists',
    'Approve reviewed payments, and change block and allow lists',
    'radar|reviews',
  ),

  // A subscription charges as it starts or changes, and accepting a quote starts one.
  destructive(
    'subscriptions.cancel',
    'Cancel subscriptions and schedules at once',
    /^DELETE \/v1\/subscriptions\/\*$/,
    under('POST', 'subscription_schedules/\\*/cancel'),
  ),
  destructive(
    'subscriptions.write',
    'Start and change subscriptions, which charges customers, or end them with the period',
    under('POST|DELETE', 'subscriptions|subscription_(items|schedules)|quotes/\\*/accept'),
  ),
  reading('subscriptions', 'subscriptions and schedules', 'subscriptions|subscription_(items|schedules)'),
  destructive(
    'credits.write',
    "Change customers' balances and credit grants",
    under('POST', 'customers/\\*/(balance_transactions|cash_balance)|billing/credit_grants'),
  ),
  read(
    'invoices.read',
    'Read and preview invoices and quotes',
    under('GET', 'invoice\\w+|quotes'),
    under('POST', 'invoices/create_preview'),
  ),
  destructive(
    'invoices.delete',
    'Delete, void and write off invoices, and cancel quotes',
    under('DELETE', 'invoice\\w+'),
    under('POST', '(invoices|quotes)/\\*/(void|mark_uncollectible|remove_lines|cancel)'),
  ),
  // With `auto_advance`, Stripe finalizes and collects a draft by itself, so creating one is enough to charge.
  destructive(
    'invoices.issue',
    'Create, change, finalize and send invoices, which can charge customers',
    /^POST \/v1\/invoices(\/\*(\/(finalize|send))?)?$/,
  ),
  write(
    'invoices.write',
    'Change invoice items, lines, templates and quotes',
    under('POST', 'invoice\\w+|quotes'),
  ),
  reading('billing', 'usage, credits and portal settings', 'billing|billing_portal'),
  destructive('billing.delete', 'Archive usage alerts for good', under('POST', 'billing/alerts/\\*/archive')),
  write(
    'billing.write',
    'Report billable usage, and change meters, alerts and portal settings',
    under('POST', 'billing|billing_portal'),
  ),

  ...area(
    'payment_methods',
    'payment methods and their settings',
    'payment_method\\w+|setup_\\w+|sources|tokens|confirmation_tokens|mandates|apple_pay|financial_connections|customers/\\*/(sources|payment_methods)',
  ),
  ...area('customers', 'customers and their identity checks', 'customers|identity'),
  ...area(
    'products',
    'products, prices and discounts',
    'products|prices|plans|coupons|promotion_codes|shipping_rates|entitlements|commerce/product_catalog',
  ),
  ...area('checkout', 'checkout sessions and payment links', 'checkout|payment_links'),
  ...area('tax', 'tax settings, IDs and records', 'tax|tax_\\w+'),
  ...area('terminal', 'card readers and their locations', 'terminal'),
  reading('files', 'files and their links', 'files|file_links'),
  write('files.write', 'Upload files', under('POST', 'files')),
  destructive('files.share', 'Make public links to files', under('POST', 'file_links')),
]);

export const typed = allBut();
