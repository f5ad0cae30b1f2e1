import { tabStorage } from "./dom.js";

export default function ({ data, setStateValue }) {
  if (data.ask) setStateValue("stored", tabStorage.read("workspace"));
  else tabStorage.write("workspace", data.store);
}
