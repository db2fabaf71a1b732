// Type-checks the dashboards against @grafana/schema. Each one is inlined in a TypeScript file, because a JSON import
// widens literal types such as "dashboards" to string.
import { execFileSync } from "node:child_process";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const DASHBOARD_PATTERN = join(import.meta.dirname, "../../ops/grafana/dashboards/*.json");
const OUTPUT_DIRECTORY = join(import.meta.dirname, "node_modules/.cache/dashboards");
const TYPE_DECLARATIONS = `
import type { Dashboard } from "@grafana/schema";

/** Replaces each string enum with the union of its values. */
type Json<T> = T extends string ? \`\${T}\` : T extends object ? { [Key in keyof T]: Json<T[Key]> } : T;
`;

const dashboardFiles = globSync(DASHBOARD_PATTERN);
if (dashboardFiles.length === 0) {
  throw new Error(`No file matches ${DASHBOARD_PATTERN}.`);
}
const statements = dashboardFiles.map((file) => `(${readFileSync(file, "utf8")}) satisfies Json<Dashboard>;\n`);
const compilerOptions = { noEmit: true, strict: true, module: "preserve", types: [] };

mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
writeFileSync(join(OUTPUT_DIRECTORY, "dashboards.ts"), TYPE_DECLARATIONS + statements.join(""));
writeFileSync(join(OUTPUT_DIRECTORY, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["dashboards.ts"] }));
execFileSync(join(import.meta.dirname, "node_modules/.bin/tsc"), ["--project", OUTPUT_DIRECTORY], { stdio: "inherit" });
