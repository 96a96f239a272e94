export const SCHEMA = 'router';
