// These share one installation. The last break its servers.
import './workers/answers.cases.js';
import './workers/queues.cases.js';
import './workers/observers.cases.js';
import './workers/permissions.cases.js';
import './workers/faults.cases.js';
