export const SCHEMA = 'outbound_sender';
