// Keeps the workspace in the tab's storage, and hands it back to a new session.
import { tabStorage } from "./dom.js";

// A refresh or a change of page can overtake the canvas's last edits, which it stored before sending.
function sendOvertakenEdits(data, setStateValue) {
  if (window.nfaReluCanvas?.isConnected) return;
  const { revision, number, document } = JSON.parse(tabStorage.read("canvas") || "{}");
  if (revision === data.revision && number > data.canvasEdits && window.nfaReluSent !== revision + number) {
    window.nfaReluSent = revision + number;
    setStateValue("edit", { revision, number, document, tidy: false });
  }
}

export default function ({ data, setStateValue }) {
  if (data.ask) setStateValue("stored", tabStorage.read("workspace"));
  else if (!(window.nfaReluKept > data.number)) {
    window.nfaReluKept = data.number;
    tabStorage.write("workspace", data.store);
    sendOvertakenEdits(data, setStateValue);
  }
}
