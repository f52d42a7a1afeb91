// Drawings of trees: the history with its arrows, two trees face to face, and a locus beside its cluster.
const ROW = 20;
const MARKED = "#c2410c";
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });
const TREE_STYLE = `.tree text { font: ${FONT}; dominant-baseline: central } .tree path { fill: none } .tree .support { font-size: 10px; text-anchor: middle; fill: #687078 }
  .tree .lit text:not(.support) { font-weight: bold; stroke: #ffe680; stroke-width: 6; paint-order: stroke } .tree path.lit { stroke: #e6b800; stroke-width: 2.5 }`;
const speciesColor = (key) => (data.speciesOf ? data.palette[key % data.palette.length] : INK);

function frame(svg, nRows, narrowest) {
  const [width, height] = [Math.max(narrowest, Math.min(svg.parentNode.clientWidth, 1100)), ROW * (Math.max(nRows, Math.min(1.6 * nRows, 14)) + 1)];
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", width);
  add(svg, "style", {}, TREE_STYLE);
  svg.parts = [];
  return { width, height };
}

// Highlights the clade in all of a drawing, or nothing if it was highlighted already.
function light(svg, node) {
  const keys = new Set(svg.lit === node ? [] : node.keys);
  svg.lit = keys.size ? node : null;
  for (const [element, own] of svg.parts) element.classList.toggle("lit", own.every((key) => keys.has(key)));
  const support = node.support === null ? "" : ` In ${node.support}% of the trees that could show it.`;
  svg.closest("figure").querySelector("output").textContent = keys.size ? `${[...keys].map((key) => data.taxa[key]).sort().join(", ")}.${support}` : "";
}

// Draws a tree from its root at `from` to its labels' end at `to`, which may lie to the left.
function drawTree(svg, root, rows, { from, to, height, toScale = state.toScale }) {
  const way = Math.sign(to - from);
  const room = Math.min(Math.max(...rows.map((node) => ruler.measureText(labelOf(node)).width)) + 10, 0.7 * Math.abs(to - from));
  rows.forEach((node, row) => (node.y = ROW / 2 + ((height - ROW) * (row + 0.5)) / rows.length));
  const drawn = [];
  (function measure(node, depth) {
    node.depth = depth;
    for (const child of node.shown) measure(child, depth + child.length);
    node.level = Math.max(node.children.length ? 1 : 0, ...node.shown.map((child) => child.level + 1));
    if (node.shown.length) node.y = (node.shown[0].y + node.shown.at(-1).y) / 2;
    drawn.push(node);
  })(root, 0);
  const deepest = toScale && Math.max(...rows.map((node) => node.depth));
  const span = Math.abs(to - from) - room - (deepest ? 10 : 0);
  for (const node of drawn) node.x = from + way * span * (deepest ? node.depth / deepest : 1 - node.level / root.level);
  for (const node of drawn) for (const child of node.shown) child.above = node;
  for (const node of drawn) {
    const group = add(svg, "g", node.children.length ? { tabindex: 0, role: "button", "aria-label": labelOf(node) } : {});
    const edge = node.above ? `M${node.above.x} ${node.y}H${node.x}` : "";
    if (node.above) add(group, "path", { d: `M${node.above.x} ${node.above.y}V${node.y}`, stroke: "#444" });
    add(group, "path", { d: edge, stroke: node.differs ? MARKED : "#444", "stroke-width": node.differs ? 3.5 : 1, class: node.differs ? "differs" : "" });
    add(group, "path", { d: edge, stroke: "transparent", "stroke-width": 14 });
    if (node.support !== null && Math.abs(node.x - node.above?.x) > 16) add(group, "text", { x: (node.x + node.above.x) / 2, y: node.y - 8, class: "support" }, node.support);
    if (!node.shown.length) {
      const color = new Set(node.keys).size === 1 ? speciesColor(node.keys[0]) : INK;
      const end = !node.children.length ? node.x : deepest ? node.x + way * 10 : from + way * span;
      if (node.children.length) add(group, "polygon", { points: `${node.x} ${node.y} ${end} ${node.y - 7} ${end} ${node.y + 7}`, fill: color, opacity: 0.45 });
      const width = ruler.measureText(labelOf(node)).width;
      const fit = width > room - 8 ? { textLength: room - 8, lengthAdjust: "spacingAndGlyphs" } : {};
      add(group, "text", { x: end + way * 4, y: node.y, fill: color, "text-anchor": way > 0 ? "start" : "end", ...fit }, labelOf(node));
      svg.parts.push([group, node.keys]);
    }
    group.onclick = () => light(svg, node);
    group.onkeydown = (event) => event.key === "Enter" && light(svg, node);
  }
  if (deepest) {
    const unit = Number((10 ** Math.floor(Math.log10(deepest / 2))).toPrecision(1));
    add(svg, "path", { d: `M${from} ${height - 6}h${(way * span * unit) / deepest}`, stroke: "#444" });
    add(svg, "text", { x: from + way * (4 + (span * unit) / deepest), y: height - 6, "text-anchor": way > 0 ? "start" : "end" }, unit);
  }
}

function drawPair(svg, one, other) {
  const left = rowsOf(one, state.folded, null);
  const guide = new Map(left.flatMap((node, row) => node.keys.map((key) => [key, row])));
  const right = other ? rowsOf(other, state.folded, guide) : [];
  const { width, height } = frame(svg, Math.max(left.length, right.length), other ? 560 : 340);
  if (!other) return drawTree(svg, one, left, { from: 4, to: Math.min(width, 700), height });
  const [a, b] = [0.44 * width, 0.56 * width];
  drawTree(svg, one, left, { from: 4, to: a, height });
  drawTree(svg, other, right, { from: width - 4, to: b, height });
  for (const node of right) {
    for (const row of new Set(node.keys.filter((key) => guide.has(key)).map((key) => guide.get(key)))) {
      const d = `M${a} ${left[row].y}C${width / 2} ${left[row].y} ${width / 2} ${node.y} ${b} ${node.y}`;
      svg.parts.push([add(svg, "path", { d, stroke: data.speciesOf ? speciesColor(node.keys[0]) : "#9aa2aa", class: "link" }), node.keys]);
    }
  }
}

// The smaller side of the root, for rooting another tree alike.
const basalKeys = (root) => new Set(root.children.reduce((a, b) => (b.keys.length < a.keys.length ? b : a)).keys);

function drawHistory() {
  const [svg, root] = [byId("history"), nested(data.summaries[0])];
  const ends = new Set(data.arrows.flatMap(({ mover, target }) => [mover, target]));
  const nodes = new Map();
  walk(root, (node) => {
    nodes.set(node.id, node);
    node.holdsEnd = node.children.some((child) => child.holdsEnd || ends.has(child.id));
    node.canFold = ends.size > 0 && !node.holdsEnd;
  });
  const rows = rowsOf(root, state.folded, null);
  const { width, height } = frame(svg, rows.length, 340);
  drawTree(svg, root, rows, { from: 4, to: Math.min(width, 800), height, toScale: false });
  const marker = add(svg, "marker", { id: "head", viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 4.5, markerHeight: 4.5, orient: "auto-start-reverse" });
  add(marker, "polygon", { points: "0 0 10 5 0 10", fill: MARKED });
  data.arrows.forEach(({ mover, target, label, directed }, i) => {
    const [from, to] = [nodes.get(mover), nodes.get(target)];
    // As upright as the two edges allow, and each in its own place.
    const along = (data.arrows.length - i) / (data.arrows.length + 1);
    const [low, high] = [Math.max(from.above.x, to.above.x), Math.min(from.x, to.x)];
    const x = (node) => (low < high ? low + along * (high - low) : node.above.x + along * (node.x - node.above.x));
    const heads = { "marker-end": "url(#head)", "marker-start": directed ? "none" : "url(#head)" };
    add(svg, "path", { d: `M${x(from)} ${from.y}L${x(to)} ${to.y}`, stroke: MARKED, "stroke-width": 2, class: "arrow", ...heads });
    add(svg, "text", { x: (x(from) + x(to)) / 2 - 6, y: (from.y + to.y) / 2, fill: MARKED, stroke: "white", "stroke-width": 3, "paint-order": "stroke", "text-anchor": "end" }, label);
  });
}

function drawComparison() {
  const one = nested(data.summaries[state.left]);
  const other = state.right < 0 ? null : nested(data.summaries[state.right], basalKeys(one));
  if (other) compare(one, other);
  drawPair(byId("comparison"), one, other);
}

function drawLocus() {
  const [dialog, tree] = [byId("locus"), state.locus];
  if (tree === null) return dialog.close();
  if (!dialog.open) dialog.showModal();
  const [first, last] = [loci.offsets[tree], loci.offsets[tree + 1]];
  const summary = data.summaries[Math.min(data.firstCluster + Math.max(data.labels[tree], 1) - 1, data.summaries.length - 1)];
  const absent = data.reasons[tree] === "no tree" ? "This locus has no tree." : "To keep this page small, it holds only some of the trees. This one is in the folder cluster_trees.";
  byId("locus-title").textContent = describe(tree);
  byId("locus-sides").textContent = last - first > 2 ? `Left: ${summary.title}. Right: this locus.` : absent;
  byId("locus-tree").replaceChildren();
  byId("locus-tree").closest("figure").hidden = last - first <= 2;
  if (last - first <= 2) return;
  const part = (name) => Array.from(loci[name].subarray(first, last));
  const own = { parent: part("parent"), taxon: part("taxon"), length: part("length").map((step) => (step === data.noLength ? NaN : 2 ** (step / 16))) };
  const one = nested(summary);
  const other = nested(own, basalKeys(one), true);
  if (new Set(other.keys).size === other.keys.length) compare(one, other);
  else walk(other, (node) => (node.canFold = new Set(node.keys).size === 1));
  drawPair(byId("locus-tree"), one, other);
}

for (const id of ["left", "right"]) {
  data.summaries.forEach(({ title }, i) => add(byId(id), "option", { value: i }, title));
  bind(id, id);
}
for (const id of ["folded", "locus-folded"]) bind(id, "folded");
for (const id of ["to-scale", "locus-to-scale"]) bind(id, "toScale");
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-locus]");
  if (button) choose({ locus: Number(button.dataset.locus) });
});
byId("locus").onclose = () => state.locus !== null && !byId("locus").open && choose({ locus: null }, "replaceState");
views.push([["folded"], drawHistory], [["left", "right", "folded", "toScale"], drawComparison], [["locus", "folded", "toScale"], drawLocus]);
