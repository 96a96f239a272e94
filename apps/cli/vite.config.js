import { defineConfig } from 'vite';

// Node takes three times as long over the command's 2,500 modules when each is a file. This bundles what the
// compiler wrote, since Nest needs the compiler's decorator metadata.
export default defineConfig({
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
    ssr: '../../dist/apps/cli/src/main.js',
    outDir: '../../dist/cli',
    emptyOutDir: true,
    target: 'node20.19',
    license: { fileName: 'licenses.txt' },
    rolldownOptions: {
      // An optional import of @discordjs/ws, for compression that Relevo does not ask for.
      external: ['zlib-sync'],
      output: {
        strictExecutionOrder: true,
        keepNames: true,
        comments: false,
        // One other character doubles the memory that a file's text takes.
        charset: 'ascii',
      },
    },
  },
});
