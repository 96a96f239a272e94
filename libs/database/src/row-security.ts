import pg from 'pg';

const TENANT_SETTING = 'relevo.tenant_id';

/** Policies do not bind a superuser, so one steps down to this role, which every database has. */
const BOUND_ROLE = 'pg_database_owner';

/** From Postgres 16, a member may lack the right to take on the role. */
const MAY_SET_ROLE = `CASE WHEN current_setting('server_version_num')::int >= 160000 THEN 'SET' ELSE 'MEMBER' END`;

/** SQL: whether policies bind the current user, or a role that it may step down to. Only a database's owner may. */
export const CAN_BE_CONFINED = `(
  SELECT NOT rolbypassrls OR pg_has_role('${BOUND_ROLE}', ${MAY_SET_ROLE}) FROM pg_roles WHERE rolname = current_user
)`;

/** Confines the rest of the transaction to one tenant's rows. */
export function confineTo(tenantId: string): string {
  return `
    SELECT set_config('${TENANT_SETTING}', ${pg.escapeLiteral(tenantId)}, true),
           CASE WHEN rolsuper OR rolbypassrls THEN set_config('role', '${BOUND_ROLE}', true) END
    FROM pg_roles WHERE rolname = current_user`;
}

/**
 * The pipeline works for all tenants at once, and sets none. Written as a test for null, which the planner expects
 * nearly every row to pass: it would take a plain condition to pass one in 200, and scan where an index would do.
 */
const OWN_ROWS = `nullif(
  coalesce(current_setting('${TENANT_SETTING}', true), '') = '' OR tenant_id = current_setting('${TENANT_SETTING}', true), false
) IS NOT NULL`;

/**
 * Statements that give every table with a `tenant_id` the policy, so that no migration has to remember it, and renew
 * one of an earlier form. FORCE binds the table's owner, which is what the services usually are.
 */
export function secureSchema(schema: string): string[] {
  const policies = `
    DO $$
    DECLARE
      bare regclass;
    BEGIN
      FOR bare IN
        SELECT c.oid FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND attname = 'tenant_id'
        WHERE relnamespace = '${schema}'::regnamespace AND relkind = 'r' AND NOT (relforcerowsecurity AND EXISTS (
          SELECT FROM pg_policy WHERE polrelid = c.oid AND polname = 'own_rows' AND pg_get_expr(polqual, polrelid) LIKE '%NULLIF%'
        ))
      LOOP
        EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', bare);
        EXECUTE format('DROP POLICY IF EXISTS own_rows ON %s', bare);
        EXECUTE format($policy$ CREATE POLICY own_rows ON %s USING (${OWN_ROWS}) $policy$, bare);
        -- To hold one table while waiting for the next could deadlock with a running service.
        COMMIT;
      END LOOP;
    END $$`;
  return [
    policies,
    `GRANT USAGE ON SCHEMA ${schema} TO ${BOUND_ROLE};
     GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO ${BOUND_ROLE};
     GRANT USAGE ON ALL SEQUENCES IN SCHEMA ${schema} TO ${BOUND_ROLE}`,
  ];
}
