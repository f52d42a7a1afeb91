// Consensus trees and clouds, from positions that Python worked out.
const tipsOf = (tree) => tree.taxon.flatMap((taxon, node) => (taxon >= 0 ? [node] : []));
const rowHeight = Math.max(15, Math.min(34, Math.round(520 / data.taxa.length)));
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = FONT;
const nameWidth = 16 + Math.max(...data.taxa.map((name) => ruler.measureText(name).width));

// The width for a tree's edges, with as many trees in a row as get `wanted`, and two if they can.
function edgeWidth(wanted) {
  const page = byId("consensus").clientWidth;
  const fitting = (width) => Math.floor(page / (width + nameWidth + 20));
  const columns = Math.min(data.trees.length, Math.max(fitting(wanted), Math.min(fitting(140), 2), 1));
  return Math.max(140, Math.min(page / columns - 20 - nameWidth, 560));
}

function taxaBelow(tree, node) {
  const below = new Set([node]);
  for (let other = node - 1; other >= 0; other--) if (below.has(tree.parent[other])) below.add(other);
  return new Set([...below].map((other) => tree.taxon[other]));
}

function light(taxa) {
  for (const name of document.querySelectorAll("[data-taxon]")) {
    name.classList.toggle("lit", taxa.has(Number(name.dataset.taxon)));
  }
}

function describeEdge(tree, node) {
  const length = tree.depth[node] - tree.depth[tree.parent[node]];
  return [
    `In ${tree.support[node]}% of the ${count(tree.informative[node])} trees that could show it`,
    ...(tree.depth.length ? [`Mean length ${length.toPrecision(2)}`] : []),
    ...[[], ["In no other consensus here"], ["Sets this cluster apart"]][tree.mark[node]],
  ];
}

function drawConsensus(svg, tree, color, deepest) {
  const levels = Math.max(...data.trees.map((other) => new Set(other.step).size));
  const width = edgeWidth(Math.max(180, 15 * levels));
  const x = (node) => 4 + width * (deepest ? tree.depth[node] / deepest : tree.step[node]);
  const y = (node) => rowHeight * (tree.row[node] + 0.8);
  const height = rowHeight * (tipsOf(tree).length + 0.6);
  svg.replaceChildren();
  svg.setAttribute("width", width + nameWidth);
  svg.setAttribute("height", height + (deepest ? 24 : 0));
  const lines = add(svg, "path");
  let outline = "";
  tree.parent.slice(0, -1).forEach((above, node) => {
    const d = `M${x(above)} ${y(node)}H${x(node)}`;
    outline += `M${x(above)} ${y(above)}V${y(node)}${d}`;
    const taxon = tree.taxon[node];
    if (taxon >= 0) {
      const name = add(svg, "text", { x: x(node) + 4, y: y(node), "data-taxon": taxon }, data.taxa[taxon]);
      name.onpointerenter = () => light(new Set([taxon]));
    }
    if (tree.support[node] === null) return;
    if (tree.mark[node]) add(svg, "path", { d, style: `stroke: ${color}; stroke-width: ${tree.mark[node] * 2.7 - 1}` });
    if (x(node) - x(above) > 12) {
      const kind = tree.support[node] < 50 ? "support weak" : "support";
      add(svg, "text", { x: x(node) - 2, y: y(node) - 7, class: kind }, tree.support[node]);
    }
    const target = add(svg, "path", { d, class: "target" });
    target.onpointerenter = (event) => {
      showTip(event, describeEdge(tree, node));
      light(taxaBelow(tree, node));
    };
  });
  if (deepest) {
    const unit = 10 ** Math.floor(Math.log10(deepest / 2));
    outline += `M4 ${height + 10}h${(width * unit) / deepest}`;
    add(svg, "text", { x: 10 + (width * unit) / deepest, y: height + 10 }, Number(unit.toPrecision(1)));
  }
  lines.setAttribute("d", outline);
  svg.onpointerleave = () => light(new Set());
}

function drawCloud(canvas, tree, color) {
  const tips = tipsOf(tree);
  const pitch = Math.min(rowHeight, 1600 / tips.length);
  const named = pitch >= 9;
  const width = edgeWidth(260) + (named ? 0 : nameWidth - 16);
  canvas.style.width = `${width + (named ? nameWidth : 16)}px`;
  canvas.style.height = `${pitch * (tips.length + 0.6)}px`;
  const { pen } = surface(canvas);
  const point = (ends, i) => [8 + ((width - 12) * ends[i]) / 400, pitch * (ends[i + 1] / 40 + 0.8)];
  for (const [ends, style, opacity] of [[tree.cloud, color, tree.opacity], [tree.outline, INK, 0.9]]) {
    pen.strokeStyle = style;
    pen.globalAlpha = opacity;
    pen.lineWidth = named ? 1 : 0.5;
    // A stroke does not darken where it crosses itself, so each edge is its own.
    for (let i = 0; i < ends.length; i += 4) {
      pen.beginPath();
      pen.moveTo(...point(ends, i));
      pen.lineTo(...point(ends, i + 2));
      pen.stroke();
    }
  }
  pen.fillStyle = INK;
  pen.font = FONT.replace("12", Math.min(12, pitch - 1));
  for (const node of named ? tips : []) pen.fillText(data.taxa[tree.taxon[node]], width + 6, pitch * (tree.row[node] + 0.8));
}

function drawTrees() {
  const deepest = byId("to-scale")?.checked && Math.max(...data.trees.map((tree) => Math.max(...tree.depth)));
  document.querySelectorAll("svg.consensus").forEach((svg, i) => drawConsensus(svg, data.trees[i], data.colors[i + 1], deepest));
}

byId("to-scale")?.addEventListener("change", drawTrees);
drawTrees();
document.querySelectorAll("canvas.cloud").forEach((canvas, i) => drawCloud(canvas, data.trees[i], data.colors[i + 1]));
