// The map of tree space, its search, and the strip along the input order.
const everyTree = data.labels.map((_, tree) => tree);
const placed = everyTree.filter((tree) => data.x[tree] !== null);
const nameOf = (tree) => (data.names ? data.names[tree] : String(tree + 1));
const groupName = (label) => (label ? `Cluster ${label}` : "Set aside");
const MOST_LISTED = 200;
const map = { zoomed: null, found: null, dragStart: null, picture: null, pixel: null };

const spotOf = (tree) => `${data.x[tree]} ${data.y[tree]} ${data.labels[tree]}`;
const spots = new Map();
for (const tree of placed) {
  const spot = spots.get(spotOf(tree)) ?? { tree, n: 0 };
  spot.n++;
  spots.set(spotOf(tree), spot);
}

function describe(tree) {
  const label = data.labels[tree];
  const name = data.names ? nameOf(tree) : `Tree ${tree + 1}`;
  if (!label) return `${name}: set aside, ${data.reasons[tree]}`;
  return `${name}: cluster ${label}` + (data.medoids.length > 1 ? `, firmness ${data.firmness[tree]}%` : "");
}

function range(values, trees) {
  let [low, high] = [Infinity, -Infinity];
  for (const tree of trees) [low, high] = [Math.min(low, values[tree]), Math.max(high, values[tree])];
  return { middle: (low + high) / 2, span: Math.max(high - low, 20) };
}

function drawMap() {
  const canvas = byId("map");
  const { pen, width, height } = surface(canvas);
  const shown = map.zoomed ?? placed;
  const [across, up] = [range(data.x, shown), range(data.y, shown)];
  const scale = Math.min((width - 40) / across.span, (height - 40) / up.span);
  map.pixel = (tree) => [
    width / 2 + scale * (data.x[tree] - across.middle),
    height / 2 - scale * (data.y[tree] - up.middle),
  ];
  const radius = shown.length > 20000 ? 1.2 : shown.length > 2000 ? 2.2 : 4;

  function dot(tree, size) {
    const [x, y] = map.pixel(tree);
    pen.fillStyle = pen.strokeStyle = data.colors[data.labels[tree]];
    pen.beginPath();
    if (data.labels[tree]) {
      pen.arc(x, y, size, 0, 2 * Math.PI);
      pen.fill();
    } else {
      for (const slope of [size, -size]) {
        pen.moveTo(x - size, y - slope);
        pen.lineTo(x + size, y + slope);
      }
      pen.stroke();
    }
  }

  pen.lineWidth = 1.5;
  pen.globalAlpha = map.found ? 0.1 : 0.65;
  for (const { tree, n } of spots.values()) dot(tree, Math.min(radius * Math.cbrt(n), 16));
  pen.globalAlpha = 1;
  for (const tree of map.found ?? []) if (data.x[tree] !== null) dot(tree, map.found.length > 50 ? radius : 6);
  pen.strokeStyle = INK;
  for (const tree of data.medoids) {
    const [x, y] = map.pixel(tree);
    pen.stroke(new Path2D(`M${x} ${y - 9}l9 9l-9 9l-9 -9z`));
  }
  map.picture = canvas.cloneNode();
  map.picture.getContext("2d").drawImage(canvas, 0, 0);
}

// Draws over a copy of the map, since drawing 100,000 dots again would lag behind the pointer.
function overlay(outline = "") {
  const { pen, width, height } = surface(byId("map"));
  pen.drawImage(map.picture, 0, 0, width, height);
  pen.lineWidth = 2;
  pen.stroke(new Path2D(outline));
}

function ring(tree) {
  if (tree === undefined || data.x[tree] === null) return overlay();
  const [x, y] = map.pixel(tree);
  overlay(`M${x - 8} ${y}a8 8 0 1 0 16 0a8 8 0 1 0 -16 0`);
}

function treesAt(event) {
  const gap = (tree) => {
    const [x, y] = map.pixel(tree);
    return (x - event.offsetX) ** 2 + (y - event.offsetY) ** 2;
  };
  return placed.filter((tree) => gap(tree) < 50).sort((a, b) => gap(a) - gap(b));
}

function list() {
  const loose = everyTree.filter((tree) => data.labels[tree] && data.firmness[tree] < 80);
  loose.sort((a, b) => data.firmness[a] - data.firmness[b]);
  const trees = map.found ?? map.zoomed ?? loose;
  const which = map.found ? "found" : map.zoomed ? "in the box" : "with firmness under 80%";
  const cut = trees.length > MOST_LISTED ? `; the first ${MOST_LISTED}:` : "";
  const total = `${count(trees.length)} ${trees.length === 1 ? "tree" : "trees"} ${which}${cut}`;
  byId("count").textContent = trees === loose && !loose.length ? "" : total;
  byId("found").replaceChildren();
  for (const tree of trees.slice(0, MOST_LISTED)) {
    const row = add(byId("found"), "li", { title: describe(tree) });
    const name = add(row, "span");
    add(name, "span", { class: "swatch", style: `background: ${data.colors[data.labels[tree]]}` });
    name.append(nameOf(tree));
    const firmness = data.labels[tree] && data.medoids.length > 1 ? `, ${data.firmness[tree]}%` : "";
    add(row, "span", { class: "hint" }, groupName(data.labels[tree]) + firmness);
    row.onpointerenter = () => ring(tree);
  }
}

function drawStrip() {
  const canvas = byId("strip");
  const rows = data.trees.map((_, i) => i + 1).concat(data.labels.includes(0) ? [0] : []);
  const [left, rowHeight, n] = [76, 30, everyTree.length];
  canvas.style.height = `${rows.length * rowHeight + 26}px`;
  const { pen, width } = surface(canvas);
  const span = Math.max(1, width - left - 32);
  const xOf = (tree) => left + Math.round((span * tree) / n);
  const perBin = Math.ceil(n / span);
  rows.forEach((label, row) => {
    const floor = (row + 1) * rowHeight - 4;
    pen.fillStyle = INK;
    pen.fillText(groupName(label), 0, floor - 12);
    pen.fillStyle = "#f5f7f9";
    pen.fillRect(left, floor, span, -24);
    pen.fillStyle = data.colors[label];
    for (let start = 0; start < n; start += perBin) {
      const bin = data.labels.slice(start, start + perBin);
      const share = bin.filter((other) => other === label).length / bin.length;
      pen.fillRect(xOf(start), floor, xOf(start + bin.length) - xOf(start), -Math.ceil(24 * share));
    }
  });
  pen.fillStyle = INK;
  pen.textAlign = "center";
  const power = 10 ** Math.floor(Math.log10(n));
  const step = Math.max(1, n < 2 * power ? power / 5 : power);
  for (let number = 0; number <= n; number += step) {
    const x = xOf(Math.max(number, 1) - 0.5);
    pen.fillRect(x, rows.length * rowHeight - 2, 1, 5);
    pen.fillText(count(Math.max(number, 1)), x, rows.length * rowHeight + 12);
  }
  for (const tree of map.found?.length <= MOST_LISTED ? map.found : []) {
    pen.fillRect(xOf(tree + 0.5), 0, 1, rows.length * rowHeight);
  }
  canvas.onpointermove = (event) => {
    const tree = Math.floor(((event.offsetX - left) / span) * n);
    showTip(event, tree >= 0 && tree < n ? [describe(tree)] : []);
  };
}

function update() {
  byId("reset").hidden = !map.zoomed;
  drawMap();
  drawStrip();
  list();
}

byId("map").onpointerdown = (event) => {
  map.dragStart = [event.offsetX, event.offsetY];
  event.target.setPointerCapture(event.pointerId);
};
byId("map").onpointercancel = () => (map.dragStart = null);
byId("map").onpointermove = (event) => {
  if (map.dragStart) {
    const [x, y] = map.dragStart;
    return overlay(`M${x} ${y}H${event.offsetX}V${event.offsetY}H${x}z`);
  }
  const near = treesAt(event);
  const more = near.length > 5 ? [`and ${count(near.length - 5)} more`] : [];
  showTip(event, near.slice(0, 5).map(describe).concat(more));
  ring(near[0]);
};
byId("map").onpointerup = (event) => {
  if (!map.dragStart) return;
  const [x0, y0] = map.dragStart;
  const inside = placed.filter((tree) => {
    const [x, y] = map.pixel(tree);
    return (x - x0) * (x - event.offsetX) < 0 && (y - y0) * (y - event.offsetY) < 0;
  });
  map.dragStart = null;
  if (inside.length) map.zoomed = inside;
  update();
};
byId("reset").onclick = () => {
  map.zoomed = null;
  update();
};
byId("search").oninput = (event) => {
  const query = event.target.value.trim().toLowerCase();
  const matches = everyTree.filter((tree) => nameOf(tree).toLowerCase().includes(query));
  map.found = query ? matches.sort((a, b) => nameOf(a).length - nameOf(b).length) : null;
  update();
};
addEventListener("resize", update);
update();
