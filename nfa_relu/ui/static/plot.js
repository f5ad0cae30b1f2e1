import { component, html, mountOnce } from "./dom.js";

function loadPlotly(src) {
  window.plotlyLoading ??= new Promise((resolve, reject) => {
    document.head.append(html("script", { src, onload: () => resolve(window.Plotly), onerror: reject }));
  });
  return window.plotlyLoading;
}

export default component(({ data, parentElement }) => {
  const view = mountOnce(parentElement, () => {
    const root = html("div", { class: "live-plot", role: "img" });
    new ResizeObserver(() => root.data && root.offsetParent && window.Plotly.Plots.resize(root)).observe(root);
    return { root };
  });
  view.root.style.height = `${data.height}px`;
  view.figure = data.figure;
  // Drawn in the next frame, so that a slow browser skips to the newest figure.
  loadPlotly(data.script).then((Plotly) =>
    requestAnimationFrame(() => {
      const { color, fontFamily } = getComputedStyle(view.root);
      if (!view.root.isConnected || view.drawn === view.figure + color) return;
      view.drawn = view.figure + color;
      const figure = JSON.parse(view.figure);
      view.root.setAttribute("aria-label", figure.layout.title?.text || "Plot");
      const theme = { paper_bgcolor: "#0000", plot_bgcolor: "#0000", font: { color, family: fontFamily, size: 13 } };
      const layout = { ...theme, uirevision: "kept", ...figure.layout, height: data.height };
      Plotly.react(view.root, figure.data, layout, { displayModeBar: false });
    }),
  );
});
