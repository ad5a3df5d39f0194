# Twelve policies of an ordinary company. docs/guides/cookbook.md says what each does and does not stop.
#
#   toolgate test examples/policies/toolgate.yaml    # needs no running Toolgate
#   toolgate apply examples/policies/toolgate.yaml   # once the URLs and the names of tools are yours

workspace:
  # A tool is destructive until it is classed below, so policy 1 holds back whatever nobody has looked at.
  defaultEffect: allow
  # 10. Members add personal servers only from these hosts. The rules for '*' hold there too.
  personalHosts: [mcp.partner.example, '*.tools.example']

servers:
  db: { url: 'https://db.internal.example/mcp', risks: { query: read }, labels: { '*': [private] } }
  mail: { url: 'https://mail.internal.example/mcp', risks: { send: write }, labels: { send: [outbound] } }
  files: { url: 'https://files.internal.example/mcp', risks: { read_file: read, write_file: write }, labels: { read_file: [private] } }
  ci: { url: 'https://ci.internal.example/mcp', risks: { deploy: write } }
  shop: { url: 'https://shop.internal.example/mcp', risks: { refund: write } }
  jira: { url: 'https://jira.internal.example/mcp', risks: { search: read } }
  helpdesk: { url: 'https://helpdesk.internal.example/mcp', risks: { search: read }, labels: { '*': [untrusted] } }

groups:
  # People are no part of the file: toolgate people invite fay@example.com --groups Finance
  Finance: { servers: [shop] }
  # 8. Contractors may use Jira until Friday. For one of them: toolgate groups join Contractors carl@example.com --until 5d
  Contractors: { servers: [jira], until: { jira: '2036-01-04T18:00:00+01:00' } }

agents:
  support-bot: { servers: [db, mail, files, ci, shop, jira, helpdesk] }
  # 9. This agent is stopped, and keeps its set-up. In a hurry: toolgate agents pause night-bot
  night-bot: { servers: [db], paused: true }

rules:
  # 1. No destructive tool runs unreviewed on any connection, those added next month included.
  - { name: Review what destroys, connection: '*', target: destructive, effect: review }
  # 2. On the database server, only SELECT.
  - { name: Only SELECT, connection: db, target: '*', effect: block, when: 'sqlKinds(args.sql) != ["SELECT"]' }
  # 3. Mail only to our own domain.
  - { name: Mail stays inside, connection: mail, target: send, effect: block, when: '!mailDomains(args.to, args.cc, args.bcc).all(d, d == "example.com")' }
  # 4. Files only under /srv/share.
  - { name: Only the share, connection: files, target: '*', effect: block, when: '!pathUnder(args.path, "/srv/share")' }
  # 5. Deployments only on weekdays from 9 to 17, Berlin time.
  - { name: Office hours, connection: ci, target: deploy, effect: block, when: 'now.getDayOfWeek("Europe/Berlin") in [0, 6] || now.getHours("Europe/Berlin") < 9 || now.getHours("Europe/Berlin") >= 17' }
  # 6. A refund over 500 needs two people from Finance, neither of them the requester.
  - { name: Large refunds, connection: shop, target: refund, effect: review, when: 'args.amount > 500', approvers: { group: Finance, count: 2 } }
  # 12. Whoever has read both a customer's text and our own data sends nothing out unreviewed.
  - { name: Data flow, connection: '*', target: '*', effect: review, when: '"outbound" in call.labels && "untrusted" in caller.seen && "private" in caller.seen' }

quotas:
  # 7. An agent refunds at most 2,000 a day, and sends at most 50 mails an hour.
  - { name: Refunds a day, connection: shop, target: refund, per: agent, sum: args.amount, limit: 2000, window: 86400 }
  - { name: Mails an hour, connection: mail, target: send, per: agent, limit: 50, window: 3600 }

# 11. An auditor reads everything, and changes nothing: toolgate people invite audrey@example.com --role auditor

tests:
  # 1
  - { caller: support-bot, tool: jira__search, expect: allow }
  - { caller: support-bot, tool: jira__delete_project, expect: review, rule: Review what destroys }
  # 2
  - { caller: support-bot, tool: db__query, arguments: { sql: SELECT * FROM orders }, expect: allow }
  - { caller: support-bot, tool: db__query, arguments: { sql: DELETE FROM orders }, expect: block, rule: Only SELECT }
  - { caller: support-bot, tool: db__query, arguments: { sql: SELECT 1; DROP TABLE orders }, expect: block }
  - { caller: support-bot, tool: db__query, arguments: { sql: SELECT * INTO copy FROM orders }, expect: block }
  - { caller: support-bot, tool: db__query, arguments: { sql: WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone }, expect: block }
  # 3
  - { caller: support-bot, tool: mail__send, arguments: { to: 'Ann <ann@Example.com>', cc: [bob@example.com] }, expect: allow }
  - { caller: support-bot, tool: mail__send, arguments: { to: ann@example.com, bcc: eve@evil.example }, expect: block, rule: Mail stays inside }
  - { caller: support-bot, tool: mail__send, arguments: { to: '"ann@example.com" <eve@evil.example>' }, expect: block }
  - { caller: support-bot, tool: mail__send, arguments: { to: eve@example.com.evil.example }, expect: block }
  # 4
  - { caller: support-bot, tool: files__read_file, arguments: { path: /srv/share/plans//2027.txt }, expect: allow }
  - { caller: support-bot, tool: files__read_file, arguments: { path: /srv/share/../keys }, expect: block, rule: Only the share }
  - { caller: support-bot, tool: files__write_file, arguments: { path: /srv/shared/plan.txt }, expect: block }
  # 5: a Monday in winter, one in summer, and a Saturday
  - { caller: support-bot, tool: ci__deploy, at: '2027-01-04T08:00:00Z', expect: allow }
  - { caller: support-bot, tool: ci__deploy, at: '2027-01-04T07:59:59Z', expect: block, rule: Office hours }
  - { caller: support-bot, tool: ci__deploy, at: '2027-07-05T14:59:59Z', expect: allow }
  - { caller: support-bot, tool: ci__deploy, at: '2027-07-05T15:00:00Z', expect: block }
  - { caller: support-bot, tool: ci__deploy, at: '2027-01-09T12:00:00+01:00', expect: block }
  # 6
  - { caller: support-bot, tool: shop__refund, arguments: { amount: 500 }, expect: allow }
  - { caller: { groups: [Finance] }, tool: shop__refund, arguments: { amount: 500.01 }, expect: review, approvers: { group: Finance, count: 2 } }
  # 7
  - { caller: support-bot, tool: shop__refund, arguments: { amount: 2001 }, expect: block, rule: Refunds a day }
  - { caller: support-bot, tool: shop__refund, arguments: { amount: -100 }, expect: block, rule: Refunds a day }
  # 8
  - { caller: { groups: [Contractors] }, tool: jira__search, at: '2036-01-04T17:59:00+01:00', expect: allow }
  - { caller: { groups: [Contractors] }, tool: jira__search, at: '2036-01-04T18:00:00+01:00', expect: unreachable }
  # 9
  - { caller: night-bot, tool: db__query, arguments: { sql: SELECT 1 }, expect: paused }
  # 10
  - { caller: { role: member }, tool: notes__erase, personal: 'https://mcp.partner.example/mcp', expect: review, rule: Review what destroys }
  - { caller: { role: member }, tool: notes__erase, personal: 'https://elsewhere.example/mcp', expect: unreachable }
  # 11
  - { caller: { role: auditor, groups: [Finance] }, tool: shop__refund, arguments: { amount: 1 }, expect: unreachable }
  # 12
  - { caller: support-bot, tool: mail__send, arguments: { to: ann@example.com }, seen: [private], expect: allow }
  - { caller: support-bot, tool: mail__send, arguments: { to: ann@example.com }, seen: [private, untrusted], expect: review, rule: Data flow }
  - { caller: support-bot, tool: helpdesk__search, seen: [private, untrusted], expect: allow }
