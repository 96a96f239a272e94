export const SCHEMA = 'dlq_inspector';
