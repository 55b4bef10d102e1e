// Draws one Plotly figure in the page's colours, and reports clicks on it.

function loadPlotly(path) {
  window.lonscapePlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL(path, window.location.origin);
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      delete window.lonscapePlotly;
      reject(new Error("Plotly did not load."));
    };
    document.head.append(script);
  });
  return window.lonscapePlotly;
}

function pageColours(plot) {
  const read = (name) => getComputedStyle(plot).getPropertyValue(name).trim();
  return { text: read("--st-text-color"), page: read("--st-background-color"), line: read("--st-border-color") };
}

function inColours(layout, { text, page, line }) {
  const template = { ...layout.template?.layout, paper_bgcolor: page };
  template.font = { ...template.font, color: text };
  template.hoverlabel = { ...template.hoverlabel, bgcolor: page, bordercolor: line, font: { color: text } };
  template.modebar = { bgcolor: "rgba(0,0,0,0)", color: "#8a8f98", activecolor: text };
  return { ...layout, template: { layout: template } };
}

function downloadSvg(Plotly, plot, filename) {
  // WebGL traces would be embedded as a bitmap, and a figure for print should be dark on white.
  const data = plot.data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
  const layout = inColours(plot.layout, { text: "#1d2733", page: "white", line: "#dde3ea" });
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  return Plotly.downloadImage({ data, layout }, { format: "svg", filename, ...size });
}

function settings(Plotly, plot) {
  const click = () => downloadSvg(Plotly, plot, plot.request.data.filename);
  return {
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    typesetMath: false,
    scrollZoom: plot.request.data.scrollZoom,
    plotGlPixelRatio: window.devicePixelRatio,
    modeBarButtonsToRemove: ["toImage", "select2d", "lasso2d", "autoScale2d", "resetCameraLastSave3d"],
    modeBarButtonsToAdd: [{ name: "svg", title: "Download as SVG", icon: Plotly.Icons.camera, click }],
  };
}

// One drawing at a time, each of the latest request, or an earlier one could finish last.
function redraw(plot) {
  const next = () => draw(plot);
  plot.drawing = (plot.drawing ?? Promise.resolve()).then(next, next);
}

async function draw(plot) {
  const Plotly = await loadPlotly(plot.request.data.script);
  const { figure, overlay, viewpoint } = plot.request.data;
  if (!plot.isConnected || !plot.clientWidth) return;
  const colours = pageColours(plot);
  const { traces = [], shapes = [] } = JSON.parse(overlay);
  const before = plot.drawn;
  const look = JSON.stringify([plot.clientWidth, traces]);
  plot.drawn = { figure, overlay, viewpoint, look, colours: JSON.stringify(colours) };
  const same = (part) => before?.[part] === plot.drawn[part];
  if (["figure", "viewpoint", "look", "colours"].every(same)) {
    if (!same("overlay")) await Plotly.relayout(plot, { shapes });
    plot.dataset.drawn = viewpoint;
    return;
  }

  const { data, layout } = JSON.parse(figure);
  await Plotly.react(
    plot,
    [...data, ...traces],
    { shapes, ...inColours(layout, colours), uirevision: viewpoint, width: plot.clientWidth },
    // New settings make Plotly start afresh: it forgets the zoom, and the view that a reset returns to.
    same("viewpoint") ? undefined : settings(Plotly, plot),
  );
  if (!before) listen(plot);
  plot.dataset.drawn = viewpoint;
}

function listen(plot) {
  // Plotly's own click event fires again and again in 3-D, and at the start of a drag.
  let hovered, pressed;
  const value = (event) => (plot.request.data.clickable ? event.points[0]?.customdata : undefined);
  const report = (clicked) => clicked != null && plot.request.setTriggerValue("clicked", { value: clicked });
  const hover = (found) => plot.classList.toggle("pointing", (hovered = found) != null);
  const solid = () => Boolean(plot.layout.scene);
  plot.on("plotly_hover", (event) => hover(value(event)));
  plot.on("plotly_unhover", () => hover(undefined));
  plot.on("plotly_click", (event) => solid() || report(value(event)));
  plot.addEventListener("pointerdown", (event) => (pressed = event), true);
  plot.addEventListener(
    "pointerup",
    (event) => solid() && pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) < 4 && report(hovered),
    true,
  );
}

function watch(plot) {
  const resized = new ResizeObserver(() => redraw(plot));
  resized.observe(plot);
  // Streamlit has no event for a change of theme, nor for the last use of a component's element.
  const timer = setInterval(() => {
    if (plot.isConnected) {
      if (plot.drawn?.colours !== JSON.stringify(pageColours(plot))) redraw(plot);
      return;
    }
    clearInterval(timer);
    resized.disconnect();
    window.Plotly?.purge(plot);
  }, 500);
}

export default function (request) {
  let plot = request.parentElement.querySelector(".chart");
  if (!plot) {
    plot = request.parentElement.appendChild(document.createElement("div"));
    plot.className = "chart";
    plot.setAttribute("role", "figure");
    watch(plot);
  }
  plot.request = request;
  plot.style.height = `${request.data.height}px`;
  plot.setAttribute("aria-label", request.data.filename);
  redraw(plot);
}
