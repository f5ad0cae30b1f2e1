// Keeps the workspace in the tab's storage, and hands it back to a new session.
import { browserStorage, component, tabStorage } from "./dom.js";

const PATIENCE_MS = 300;

// A refresh or a change of page can overtake the canvas's last edits, which it stored before sending.
function sendOvertakenEdits(data, setStateValue) {
  const { revision, number, document } = JSON.parse(tabStorage.read("canvas") || "{}");
  if (revision === data.revision && number > data.canvasEdits && data.number === window.nfaReluKept) {
    setStateValue("edit", { revision, number, document, tidy: false, attempt: data.number });
  }
}

export default component(({ data, setStateValue }) => {
  if (data.ask) setStateValue("stored", { workspace: tabStorage.read("workspace"), drawing: browserStorage.read("drawing") });
  else if (!(window.nfaReluKept > data.number)) {
    window.nfaReluKept = data.number;
    tabStorage.write("workspace", data.store);
    if (data.drawing) browserStorage.write("drawing", JSON.stringify(data.drawing));
    document.cookie = "nfa-relu-kept=1; path=/; max-age=31536000; samesite=lax";
    const { number } = JSON.parse(tabStorage.read("canvas") || "{}");
    if (number > data.canvasEdits) setTimeout(sendOvertakenEdits, PATIENCE_MS, data, setStateValue);
  }
});
