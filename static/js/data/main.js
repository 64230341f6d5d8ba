// The Data section's behaviour. Each module listens on the document, so it also serves what htmx swaps in.
import "./cells.js";
import "./editor.js";
import "./sheets.js";
