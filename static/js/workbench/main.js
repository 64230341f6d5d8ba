// The task page's behaviour. Each module listens on the document, so it also serves what htmx swaps in.
import "./widgets.js";
import "./live.js";
import "./saving.js";
import "./shortcuts.js";
