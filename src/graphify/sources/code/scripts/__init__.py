"""Which file an import means in JavaScript and TypeScript, by tsconfig.json, package.json and workspaces."""
