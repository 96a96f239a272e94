// These share one installation.
import './sending/messages.cases.js';
import './sending/limits.cases.js';
