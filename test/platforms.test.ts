// These share one installation, with two senders.
import './platforms/reported-errors.cases.js';
import './platforms/calls.cases.js';
import './platforms/moves.cases.js';
import './platforms/failed-parts.cases.js';
import './platforms/buckets.cases.js';
import './platforms/throughput.cases.js';
