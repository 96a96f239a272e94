// These share one installation, and one shop, which is exported before it is erased.
import './privacy/tables.cases.js';
import './privacy/export.cases.js';
import './privacy/erase-user.cases.js';
import './privacy/erase-tenant.cases.js';
import './privacy/reused-ids.cases.js';
import './privacy/retention.cases.js';
