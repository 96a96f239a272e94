import { tool, TOOL_NAMES } from '../support/tools.js';

/** Downloads take what the network allows, so they come before any test's clock starts. */
export default async function fetchTools() {
  for (const name of TOOL_NAMES)
    await tool(name).catch((error) =>
      console.error(`The tests that need ${name} will fail. ${error.message}`),
    );
}
