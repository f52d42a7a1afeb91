// The map of tree space. Trees that would cover each other are one larger dot.
const map = byId("map");
const placed = everyTree.filter((tree) => data.x[tree] !== null);
const colourings = [
  { title: "Cluster", levels: data.colors.map((_, label) => groupName(label)), colors: data.colors, values: data.labels },
  ...data.histories.filter(({ title }) => !title.startsWith("Cluster")).map((each) => ({ ...each, unit: "%" })),
  ...data.columns,
];
colourings.forEach(({ title }, i) => add(byId("colour"), "option", { value: i }, title));
let spots = [];
let cursor = null; // the keyboard's spot

function extent(values, trees) {
  let [low, high] = [Infinity, -Infinity];
  for (const tree of trees) [low, high] = [Math.min(low, values[tree]), Math.max(high, values[tree])];
  const margin = Math.max(0.05 * (high - low), 20);
  return [low - margin, high + margin];
}

// Categories past the palette's colours are grey, but the largest come first.
function categories({ levels, values, colors }) {
  const sizes = levels.map(() => 0);
  for (const value of values) if (value >= 0) sizes[value]++;
  const all = levels.map((_, level) => level);
  const largest = all.sort((a, b) => sizes[b] - sizes[a]).slice(0, data.palette.length).sort((a, b) => a - b);
  const shown = colors ? [...levels.keys()].slice(1).concat(0) : largest;
  const looks = shown.map((level, i) => ({ name: levels[level], color: colors?.[level] ?? data.palette[i] }));
  const place = new Map(shown.map((level, i) => [level, i]));
  return { looks: [...looks, { name: "Other", color: "#b5bbc1" }], of: (tree) => place.get(values[tree]) ?? shown.length };
}

function spotsOf(trees, view, kindOf) {
  const cells = trees.length > 4000 ? 70 : 400;
  const step = Math.max(view.x[1] - view.x[0], view.y[1] - view.y[0]) / cells;
  const cellOf = (tree) => `${Math.round(data.x[tree] / step)} ${Math.round(data.y[tree] / step)} ${kindOf(tree)}`;
  return [...Map.groupBy(trees, cellOf).values()];
}

function dots(trees, view, colouring, isFaint) {
  const { values } = colouring;
  const numbers = { looks: [{}, { name: "No value", color: "#b5bbc1" }], of: (tree) => Number(values[tree] === null) };
  const { looks, of } = colouring.levels ? categories(colouring) : numbers;
  const known = colouring.levels ? [] : values.filter((value) => value !== null).sort((a, b) => a - b);
  const [cmin, cmax] = colouring.unit ? [0, 100] : [0.02, 0.98].map((share) => known[Math.floor(share * known.length)]);
  const byKind = Map.groupBy(spotsOf(trees, view, of), (spot) => of(spot[0]));
  const mean = (spot) => spot.reduce((sum, tree) => sum + values[tree], 0) / spot.length;
  const size = trees.length > 2000 ? 3 : 8;
  return looks.flatMap(({ name, color }, kind) => {
    const own = byKind.get(kind);
    if (!own) return [];
    const scale = () => ({ color: own.map(mean), colorscale: "Viridis", cmin, cmax, showscale: !isFaint, colorbar: { thickness: 10, ticksuffix: colouring.unit } });
    const label = (spot) => spot.slice(0, 5).map((tree) => plain(describe(tree))).concat(spot.length > 5 ? `and ${count(spot.length - 5)} more` : []);
    const marker = { size: own.map((spot) => Math.min(size * Math.cbrt(spot.length), 4 * size)), symbol: name === "Set aside" ? "x" : "circle", line: { width: 0 } };
    return {
      mode: "markers",
      name: plain(name),
      showlegend: Boolean(name) && !isFaint,
      x: own.map(([tree]) => data.x[tree]),
      y: own.map(([tree]) => data.y[tree]),
      customdata: own,
      hovertext: own.map((spot) => label(spot).join("<br>")),
      hoverinfo: "text",
      marker: { ...marker, opacity: isFaint ? 0.1 : 0.75, ...(color ? { color } : scale()) },
    };
  });
}

function drawMap() {
  const chosen = selection()?.filter((tree) => data.x[tree] !== null);
  const view = state.zoom ?? { x: extent(data.x, placed), y: extent(data.y, placed) };
  const inView = (trees) => trees.filter((tree) => between(data.x[tree], view.x) && between(data.y[tree], view.y));
  const colouring = colourings[state.colour];
  const marked = new Set(chosen);
  const traces = dots(inView(placed.filter((tree) => !marked.has(tree))), view, colouring, Boolean(chosen));
  if (chosen) traces.push(...dots(inView(chosen), view, colouring, false));
  [spots, cursor] = [traces.flatMap((trace) => trace.customdata), null];
  const at = (values) => data.medoids.map((tree) => values[tree]);
  const central = { mode: "markers", name: "Most central", x: at(data.x), y: at(data.y), hoverinfo: "skip", marker: { symbol: "diamond-open", size: 14, color: INK } };
  const axis = (i, range) => ({ title: { text: data.axes[i], standoff: 6 }, range: [...range], showticklabels: false, showgrid: false, zeroline: false, mirror: true, linecolor: "#dde1e5" });
  const { box } = state;
  plot(map, [...traces, central], {
    height: Math.min(540, map.clientWidth + 60),
    margin: { l: 30, r: 4, t: 4, b: 30 },
    xaxis: axis(0, view.x),
    yaxis: { ...axis(1, view.y), scaleanchor: "x" },
    showlegend: true,
    legend: { orientation: "h", y: 1, yanchor: "bottom", itemsizing: "constant", itemclick: false, itemdoubleclick: false },
    hoverlabel: { align: "left" },
    shapes: box ? [{ x0: box.x[0], x1: box.x[1], y0: box.y[0], y1: box.y[1], line: { width: 1, dash: "dot" } }] : [],
  });
  byId("reset").hidden = !state.zoom;
  byId("zoom").hidden = !chosen?.length;
  byId("zoom").onclick = () => choose({ zoom: { x: extent(data.x, chosen), y: extent(data.y, chosen) } });
  // These outlive a redraw, but exist only after the first.
  for (const event of ["plotly_click", "plotly_selected"]) map.removeAllListeners(event);
  map.on("plotly_click", ({ points }) => choose({ locus: points[0].customdata[0] }));
  map.on("plotly_selected", (event) => event?.range && setTimeout(() => choose({ box: { x: event.range.x, y: event.range.y } })));
}

// Arrows move to the nearest dot in their direction, Enter draws its tree, and Space selects it.
map.onkeydown = (event) => {
  const way = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
  const [x, y] = [data.x, data.y].map((values) => values[cursor?.[0]]);
  if (way && spots.length) {
    const cost = ([tree]) => {
      const [dx, dy] = [data.x[tree] - x, data.y[tree] - y];
      const ahead = dx * way[0] + dy * way[1];
      return ahead > 0 ? ahead + 2 * Math.abs(dx * way[1] + dy * way[0]) : Infinity;
    };
    cursor = cursor ? spots.reduce((best, spot) => (cost(spot) < cost(best) ? spot : best), cursor) : spots[0];
    byId("cursor").textContent = describe(cursor[0]);
    Plotly.relayout(map, { annotations: [{ x: data.x[cursor[0]], y: data.y[cursor[0]], text: "", ax: 20, ay: -20, arrowhead: 2 }] });
  } else if (cursor && event.key === "Enter") choose({ locus: cursor[0] });
  else if (cursor && event.key === " ") choose({ box: { x: extent(data.x, cursor), y: extent(data.y, cursor) } });
  else return;
  event.preventDefault();
};

bind("colour", "colour");
byId("reset").onclick = () => choose({ zoom: null });
views.push([[...SELECTION, "zoom", "colour", "dragging"], drawMap]);
