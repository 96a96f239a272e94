// These share one installation. The last stops and kills its processes.
import './ingest/webhooks.cases.js';
import './ingest/telegram.cases.js';
import './ingest/discord.cases.js';
import './ingest/whatsapp.cases.js';
import './ingest/second-replica.cases.js';
