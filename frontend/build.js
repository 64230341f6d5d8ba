// Rebuilds static/vendor from the packages pinned in package-lock.json.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const VENDOR = "../static/vendor";
const COPIES = {
  "tabler.css": "@tabler/core/dist/css/tabler.min.css",
  "htmx.js": "htmx.org/dist/htmx.min.js",
  "idiomorph.js": "idiomorph/dist/idiomorph-ext.min.js",
  "tom-select.js": "tom-select/dist/js/tom-select.complete.min.js",
  "tom-select.css": "tom-select/dist/css/tom-select.bootstrap5.min.css",
};

const read = (path) => readFileSync(`node_modules/${path}`, "utf8");
const packageOf = (path) => path.match(/^(@[^/]+\/)?[^/]+/)[0];

function copy(name, source) {
  const text = read(source).replace(/\/[*/]# sourceMappingURL=.*/, "");
  // Tom Select's theme reads Bootstrap's variables, which Tabler defines under its own prefix.
  writeFileSync(`${VENDOR}/${name}`, name === "tom-select.css" ? text.replaceAll("--bs-", "--tblr-") : text);
}

function symbol(name) {
  const shapes = read(`@tabler/icons/icons/outline/${name}.svg`).replace(/<\/?svg[^>]*>|\n */g, "");
  return `<symbol id="${name}" viewBox="0 0 24 24">${shapes}</symbol>`;
}

function licence(name) {
  const { version, license } = JSON.parse(read(`${name}/package.json`));
  // Packages that ship no licence file borrow the same text from a sibling by the same authors.
  const holder = { "@tabler/core": "@tabler/icons", "@orchidjs/sifter": "tom-select" }[name] ?? name;
  return `${name} ${version} (${license})\n${"=".repeat(72)}\n${read(`${holder}/LICENSE`).trim()}\n`;
}

mkdirSync(VENDOR, { recursive: true });
for (const [name, source] of Object.entries(COPIES)) copy(name, source);

const icons = [...new Set(readFileSync("icons.txt", "utf8").split(/\s+/).filter(Boolean))].sort();
writeFileSync(`${VENDOR}/icons.svg`, `<svg xmlns="http://www.w3.org/2000/svg">\n${icons.map(symbol).join("\n")}\n</svg>\n`);

const { metafile } = await build({
  entryPoints: ["codemirror.js"],
  outfile: `${VENDOR}/codemirror.js`,
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
});

const bundled = Object.keys(metafile.inputs).flatMap((path) => path.split("node_modules/").slice(1));
const insideTomSelect = ["@orchidjs/sifter", "@orchidjs/unicode-variants"];
const packages = new Set([...Object.values(COPIES), "@tabler/icons", ...insideTomSelect, ...bundled].map(packageOf));
writeFileSync(`${VENDOR}/LICENCES.txt`, [...packages].sort().map(licence).join("\n"));
