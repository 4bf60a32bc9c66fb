// The shared style of all figures. It must have no imports, because offline pages inline it.

/** @typedef {{data: any[], layout?: any, frames?: any[], config?: any}} Figure */

/**
 * Returns `figure` styled for the colour scheme and the width of `element`.
 * An explicit `layout.template` takes precedence.
 * @param {HTMLElement} element
 * @param {Figure} figure
 * @returns {Figure}
 */
export function styled(element, figure) {
  const layout = figure.layout ?? {};
  const isNarrow = element.clientWidth < 480;
  return {
    ...figure,
    data: figure.data.map((trace) => ({ ...getColourDefaults(trace), ...getHoverDefaults(trace, layout), ...trace })),
    layout: { template: createTemplate(element, layout, isNarrow), height: 380, ...layout },
    config: {
      displaylogo: false,
      displayModeBar: isNarrow ? false : "hover",
      modeBarButtonsToRemove: ["select2d", "lasso2d", "sendChartToCloud", "autoScale2d"],
      ...figure.config,
    },
  };
}

/**
 * Without `autocolorscale`, a heatmap ignores the template's colour scales.
 * @param {any} trace
 */
function getColourDefaults(trace) {
  return trace.type === "heatmap" && !trace.colorscale ? { autocolorscale: true } : {};
}

/**
 * Replaces Plotly's "x, y, z" hover labels with the axis titles, or disables them if both axes are hidden.
 * @param {any} trace
 * @param {any} layout
 */
function getHoverDefaults(trace, layout) {
  const hasOwnLabels = ["hovertemplate", "hoverinfo", "hovertext", "text"].some((key) => key in trace);
  if (!["heatmap", "image"].includes(trace.type) || hasOwnLabels) return {};
  // The axis "x2" of a trace is "xaxis2" in the layout.
  const [x, y] = ["x", "y"].map((axis) => layout[`${axis}axis${trace[`${axis}axis`]?.slice(1) ?? ""}`]);
  if (x?.visible === false && y?.visible === false) return { hoverinfo: "skip" };
  const lines = [
    `${y?.title?.text ?? "row"}: %{y}`,
    `${x?.title?.text ?? "column"}: %{x}`,
    `${trace.colorbar?.title?.text ?? "value"}: %{z}`,
  ];
  return { hovertemplate: `${lines.join("<br>")}<extra></extra>` };
}

/**
 * @param {HTMLElement} element
 * @param {any} layout
 * @param {boolean} isNarrow
 */
function createTemplate(element, layout, isNarrow) {
  const style = getComputedStyle(element);
  const getColour = (/** @type {string} */ name) => style.getPropertyValue(`--tfg-${name}`).trim();
  const [ink, paper, grid] = ["ink", "paper", "grid"].map(getColour);
  const colorway = [1, 2, 3, 4, 5, 6].map((index) => getColour(`color-${index}`));
  const axis = {
    automargin: true,
    gridcolor: grid,
    linecolor: grid,
    zerolinecolor: grid,
    zerolinewidth: 2,
    exponentformat: "power",
    title: { standoff: 8 },
  };
  const sceneAxis = { gridcolor: grid, zerolinecolor: grid };
  const sequential = [[0, paper], [1, colorway[0]]];
  const diverging = [[0, colorway[1]], [0.5, paper], [1, colorway[0]]];
  const titleSize = isNarrow ? 13 : 16;
  const hasTitle = Boolean(layout.title?.text);
  const hasSubtitle = layout.annotations?.some(
    (/** @type {any} */ annotation) => annotation.yref === "paper" && annotation.y >= 1,
  );
  return {
    layout: {
      colorway,
      colorscale: { sequential, sequentialminus: sequential, diverging },
      font: { family: style.fontFamily, color: ink, size: isNarrow ? 11 : 13 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 8, r: 12, b: 8, t: (hasTitle ? 44 : 12) + (hasSubtitle ? 20 : 0) },
      title: { x: 0, xref: "container", y: 1, yanchor: "top", pad: { t: 12, l: 4 }, font: { size: titleSize } },
      legend: { orientation: "h", x: 0, y: 0, yref: "container", yanchor: "bottom" },
      hoverlabel: { bgcolor: paper, bordercolor: grid, font: { color: ink } },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: grid, activecolor: ink },
      // Drag-to-zoom would prevent touch scrolling.
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      xaxis: axis,
      yaxis: axis,
      scene: { xaxis: sceneAxis, yaxis: sceneAxis, zaxis: sceneAxis },
      annotationdefaults: { arrowcolor: ink },
      shapedefaults: { line: { color: ink } },
      sliderdefaults: { bgcolor: grid, activebgcolor: colorway[0], bordercolor: ink, tickcolor: grid, pad: { t: 44 } },
      // Plotly fills an active button with white in every colour scheme, so its label must stay dark.
      updatemenudefaults: { bgcolor: "#eef1f5", bordercolor: grid, font: { color: "#24292f" } },
    },
  };
}
