const TABLES = ['connections', 'rules', 'agents', 'keys'];

/**
 * Has Postgres count the statements that read the registry's tables for one workspace, while `work` runs. A row policy
 * that refuses nothing draws a number for each.
 */
export async function countingReads(workspace, work) {
  const name = `reads_${workspace.id.replace('-', '_')}`;
  const drawn = async () =>
    Number((await workspace.sql(`SELECT last_value FROM registry.${name}`))[0].last_value);
  await workspace.sql(
    `CREATE SEQUENCE registry.${name}; GRANT ALL ON registry.${name} TO PUBLIC; SELECT nextval('registry.${name}')`,
  );
  // One table at a time, since other tests go on meanwhile and two locks could deadlock with theirs.
  for (const table of TABLES) {
    await workspace.alterTable(`CREATE POLICY ${name} ON registry.${table} AS RESTRICTIVE FOR SELECT USING ((
      SELECT CASE WHEN current_setting('toolgate.workspace', true) = '${workspace.id}'
        THEN nextval('registry.${name}') > 0 ELSE true END))`);
  }
  try {
    await work(async (action) => {
      const before = await drawn();
      await action();
      return (await drawn()) - before;
    });
  } finally {
    for (const table of TABLES) await workspace.alterTable(`DROP POLICY ${name} ON registry.${table}`);
  }
}
