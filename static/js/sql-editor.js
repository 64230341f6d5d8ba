// Turns a textarea[data-sql] into an SQL editor. The attribute holds {table: [columns]}, and the textarea stays the
// form's field. An element with data-sql-error="<the textarea's id>" and data-offset marks that place in the query.
import * as cm from "../vendor/codemirror.js";

const editors = new WeakMap();
const HINT = "Ctrl+Space lists tables and columns. Tab moves on.";

const theme = cm.EditorView.theme({
  "&": {
    background: "var(--tblr-bg-forms)",
    border: "1px solid var(--tblr-border-color)",
    borderRadius: "var(--tblr-border-radius)",
    fontSize: "0.8125rem",
  },
  "&.cm-focused": { outline: "2px solid var(--tblr-primary)", outlineOffset: "-1px" },
  ".cm-scroller": { fontFamily: "var(--tblr-font-monospace)", lineHeight: "1.6" },
  ".cm-content": { minHeight: "6.5rem", padding: "0.5rem 0.25rem", caretColor: "currentColor" },
  ".cm-placeholder": { color: "var(--tblr-secondary-color)" },
  ".cm-tooltip": {
    background: "var(--tblr-bg-surface)",
    color: "var(--tblr-body-color)",
    border: "1px solid var(--tblr-border-color)",
    borderRadius: "var(--tblr-border-radius)",
    boxShadow: "var(--tblr-box-shadow-dropdown)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { maxHeight: "none" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0.2rem 0.6rem" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "#0559a8", color: "#fff" },
  ".cm-lintRange-error": { backgroundColor: "rgba(214, 57, 57, 0.14)" },
});

const colours = cm.HighlightStyle.define([
  { tag: cm.tags.keyword, color: "light-dark(#7a2bb5, #d2a8ff)" },
  { tag: cm.tags.string, color: "light-dark(#136c2e, #7ee787)" },
  { tag: [cm.tags.number, cm.tags.bool, cm.tags.null], color: "light-dark(#0550ae, #79c0ff)" },
  { tag: cm.tags.comment, color: "light-dark(#59636e, #a5b0bd)", fontStyle: "italic" },
]);

// The SQL package completes a column only after "table.". People write it bare.
function columnsOfNamedTables(schema) {
  return (context) => {
    const word = context.matchBefore(/[\w.']*/);
    if (/[.']/.test(word.text) || (!word.text && !context.explicit)) return null;
    const words = new Set(context.state.doc.toString().toLowerCase().match(/\w+/g));
    const tables = Object.keys(schema).filter((table) => words.has(table.toLowerCase()));
    const options = tables.flatMap((table) => schema[table].map((label) => ({ label, detail: table, boost: 2 })));
    return { from: word.from, options, validFor: /^\w*$/ };
  };
}

// Left to itself, Chromium carries the old text's colour over in a style attribute, which the CSP reports.
function typeOverSelection(event, view) {
  if (event.inputType !== "insertText" || !event.data || view.state.selection.main.empty || view.state.readOnly) return false;
  view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type" });
  return true;
}

function extensions(textarea) {
  const schema = JSON.parse(textarea.dataset.sql || "{}");
  const label = textarea.getAttribute("aria-label") ?? textarea.labels[0]?.textContent.trim() ?? "SQL";
  return [
    cm.sql({ dialect: cm.SQLite, schema, upperCaseKeywords: true }),
    cm.SQLite.language.data.of({ autocomplete: columnsOfNamedTables(schema) }),
    cm.autocompletion({ icons: false, maxRenderedOptions: 8 }),
    cm.EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
    cm.history(),
    cm.bracketMatching(),
    cm.syntaxHighlighting(colours),
    cm.placeholder(textarea.placeholder),
    cm.keymap.of([
      { key: "Tab", run: cm.acceptCompletion }, // otherwise Tab leaves, as in any field
      { key: "Mod-Enter", run: () => (textarea.form?.requestSubmit(), true) },
      ...cm.defaultKeymap,
      ...cm.historyKeymap,
    ]),
    cm.EditorState.readOnly.of(textarea.readOnly),
    cm.EditorView.lineWrapping,
    cm.EditorView.contentAttributes.of({ "aria-label": label, "aria-description": HINT }),
    cm.EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged || textarea.value === state.doc.toString()) return;
      textarea.value = state.doc.toString();
      textarea.dispatchEvent(new Event("input", { bubbles: true }));
    }),
    theme,
  ];
}

function enhance(textarea) {
  // In a shadow root CodeMirror adopts its style sheet, where it would otherwise write a <style> that the CSP blocks.
  const host = Object.assign(document.createElement("div"), { className: "sql-editor" });
  const root = host.attachShadow({ mode: "open" });
  textarea.after(host);
  const view = new cm.EditorView({ doc: textarea.value, extensions: extensions(textarea), parent: root, root });
  editors.set(textarea, view);
  // The page would see these as coming from a plain <div>, and take typing for shortcuts.
  for (const type of ["keydown", "input"]) host.addEventListener(type, (event) => event.stopPropagation());
  for (const label of textarea.labels) label.addEventListener("click", () => view.focus());
  if (document.activeElement === textarea || "focus" in textarea.dataset) view.focus();
  textarea.hidden = true;
  textarea.addEventListener("input", () => follow(textarea));
  textarea.form?.addEventListener("typing-restored", () => follow(textarea));
}

function follow(textarea) {
  const view = editors.get(textarea);
  if (view.state.doc.toString() !== textarea.value) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: textarea.value } });
}

function markError(textarea) {
  const view = editors.get(textarea);
  const error = document.querySelector(`[data-sql-error="${CSS.escape(textarea.id)}"]`);
  const marks = [];
  if (error?.dataset.offset) {
    // The server trims the query and counts whole characters. The editor counts UTF-16 units.
    const text = view.state.doc.toString();
    const from = text.length - text.trimStart().length + [...text.trimStart()].slice(0, Number(error.dataset.offset)).join("").length;
    const to = from + text.slice(from).match(/^[\w.]+|^\S?/u)[0].length;
    marks.push({ from, to, severity: "error", message: error.textContent.trim() });
  }
  view.dispatch(cm.setDiagnostics(view.state, marks));
}

function refresh() {
  for (const textarea of document.querySelectorAll("textarea[data-sql]")) {
    if (!editors.has(textarea)) enhance(textarea);
    markError(textarea);
  }
}

document.addEventListener("htmx:beforeCleanupElement", ({ target }) => editors.get(target)?.destroy());
document.addEventListener("htmx:afterSettle", refresh);
refresh();
