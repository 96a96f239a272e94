// These share one installation.
import './tenants/profiles.cases.js';
import './tenants/secrets.cases.js';
import './tenants/rights.cases.js';
import './tenants/guilds.cases.js';
import './tenants/numbers.cases.js';
import './tenants/thirty-guilds.cases.js';
