import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { LICENSES, otherNotices } from './other-notices.js';
import { youngClosures } from './young-closures.js';

const compiled = (file) => fileURLToPath(new URL(`../../dist/${file}`, import.meta.url));

// Node takes twice as long over the command's 2,500 modules when each is a file. This bundles what the
// compiler wrote, since Nest needs the compiler's decorator metadata.
export default defineConfig({
  plugins: [otherNotices, youngClosures],
  ssr: {
    noExternal: true,
    external: [
      // They read files that lie beside their code.
      '@fastify/swagger',
      '@fastify/swagger-ui',
      // Loaded only when tracing is on. The SDK and Relevo must share one copy of the API.
      '@opentelemetry/api',
      '@opentelemetry/sdk-node',
    ],
  },
  build: {
    ssr: true,
    outDir: '../../dist/cli',
    emptyOutDir: true,
    target: 'node20.19',
    license: { fileName: LICENSES },
    rolldownOptions: {
      input: {
        main: compiled('apps/cli/src/main.js'),
        // It is started by its name, from the code beside it.
        'assets/call-thread-main': compiled('libs/egress/src/call-thread-main.js'),
      },
      // Optional imports of @discordjs/ws and of Nest, for a compression and a transport that Relevo does not ask for.
      external: ['zlib-sync', '@grpc/grpc-js'],
      // As globals, these two are fetched through a getter at every use.
      transform: {
        inject: { performance: ['node:perf_hooks', 'performance'], Buffer: ['node:buffer', 'Buffer'] },
      },
      output: {
        // V8 folds a `const` into the code that reads it, and not a `var`.
        topLevelVar: false,
        keepNames: true,
        comments: false,
        // One other character doubles the memory that a file's text takes.
        charset: 'ascii',
      },
    },
  },
});
