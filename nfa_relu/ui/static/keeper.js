import { tabStorage } from "./dom.js";

export default function ({ data, setStateValue }) {
  if (data.ask) setStateValue("stored", tabStorage.read("workspace"));
  else if (!(window.nfaReluKept > data.number)) {
    window.nfaReluKept = data.number;
    tabStorage.write("workspace", data.store);
  }
}
