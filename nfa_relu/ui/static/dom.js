// Small helpers for building elements. Text only ever goes in as text nodes.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(2).filter((child) => child !== false && child != null));
  return element;
}

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function show(parent, ...children) {
  parent.replaceChildren();
  return fill(parent, null, children);
}

// As `show`, for freshly made children: what is on the page is changed to match them, which spares
// the browser most of the layout, and keeps the focus where it is.
export function patch(parent, ...children) {
  matchChildren(parent, fill(document.createDocumentFragment(), null, children));
}

function matchChildren(parent, model) {
  const wanted = [...model.childNodes];
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  [...parent.childNodes].forEach((node, k) => {
    const fresh = wanted[k];
    if (node.nodeName !== fresh.nodeName) node.replaceWith(fresh);
    else if (node.nodeType === Node.TEXT_NODE) node.data === fresh.data || (node.data = fresh.data);
    else {
      for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
      for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
      node.onclick = fresh.onclick;
      matchChildren(node, fresh);
    }
  });
  parent.append(...wanted.slice(parent.childNodes.length));
}

export function button(label, title, onclick, attributes) {
  return html("button", { type: "button", title, onclick, ...attributes }, label);
}

export function iconButton(path, label, onclick) {
  const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
  return button(icon, label, onclick, { class: "icon", "aria-label": label });
}

export const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i);
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const shorten = (text, most) => (text.length > most ? text.slice(0, most - 1) + "…" : text);

// The entry point for Streamlit, which hands over the data as text (see components.py).
export function component(render) {
  return (host) => render({ ...host, data: JSON.parse(host.data.text) });
}

// Streamlit calls a component again for each new piece of data, so the view is built only once.
export function mountOnce(parent, build) {
  parent.mounted ??= build();
  if (!parent.mounted.root.isConnected) parent.append(parent.mounted.root);
  return parent.mounted;
}

// Storage may be full or forbidden; the page then simply does not remember.
const storage = (kind) => ({
  read(key) {
    try {
      return window[kind].getItem(`nfa-relu.${key}`) ?? "";
    } catch {
      return "";
    }
  },
  write(key, text) {
    try {
      window[kind].removeItem(`nfa-relu.${key}`);
      window[kind].setItem(`nfa-relu.${key}`, text);
    } catch {}
  },
});

export const tabStorage = storage("sessionStorage");
export const browserStorage = storage("localStorage");
