export const SCHEMA = 'tenant_config';
