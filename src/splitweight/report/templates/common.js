// What all the drawings share. Users' names reach the page only as text, never as markup.
const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
const INK = "#1f2328";
const FONT = "12px system-ui, sans-serif";
const everyTree = data.labels.map((_, tree) => tree);
const nameOf = (tree) => (data.names ? data.names[tree] : String(tree + 1));
const groupName = (label) => (label ? `Cluster ${label}` : "Set aside");

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function download(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

// All that the reader has chosen. It lives in the browser's history, so Back and reload restore it.
const start = { query: "", box: null, stretch: null, zoom: null, colour: 0, chromosome: -1, locus: null, ...data.start };
let state = history.state ?? start;
const views = []; // each is [the keys of the state that it shows, how to draw it]

function show(next, everything = false) {
  const before = state;
  state = next;
  const changed = (key) => JSON.stringify(before[key]) !== JSON.stringify(next[key]);
  for (const [keys, draw] of views) if (everything || keys.some(changed)) draw();
}

function choose(change, how = "pushState") {
  history[how]({ ...state, ...change }, "");
  show(history.state);
}

// Ties a form control to a key of the state.
function bind(id, key) {
  const control = byId(id);
  if (!control) return;
  const property = control.type === "checkbox" ? "checked" : "value";
  const read = () => (control.tagName === "SELECT" ? Number(control.value) : control[property]);
  // Typing is one step back, not one for each letter.
  control.oninput = () => choose({ [key]: read() }, key === "query" && state.query ? "replaceState" : "pushState");
  views.push([[key], () => (control[property] = state[key])]);
}

// A link within the page makes an entry without a state.
addEventListener("popstate", () => (history.state ? show(history.state) : history.replaceState(state, "")));
history.replaceState(state, "");

// On paper the page is narrower than on screen, and the browser does not wait for a redraw.
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    document.body.classList.toggle("on-paper", event === "beforeprint");
    show(state, true);
  });
}
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) show(state, true);
  drawnWidth = innerWidth;
});

// On a phone each row of a table becomes a card, whose cells need their titles.
for (const table of document.querySelectorAll("table")) {
  const [head, ...rows] = table.rows;
  for (const row of rows) for (const cell of row.cells) cell.dataset.title = head.cells[cell.cellIndex].textContent;
}

for (const button of document.querySelectorAll("[data-save]")) {
  button.onclick = () => {
    const [figure, filename] = [byId(button.dataset.save), button.dataset.save];
    if (figure.layout) Plotly.downloadImage(figure, { format: "svg", filename, width: figure.layout.width, height: figure.layout.height });
    else if (figure.toBlob) figure.toBlob((blob) => download(`${filename}.png`, blob));
    else download(`${filename}.svg`, new Blob([new XMLSerializer().serializeToString(figure)], { type: "image/svg+xml" }));
  };
}

async function copy(button, text) {
  const label = button.textContent;
  await navigator.clipboard.writeText(text);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}
byId("copy-methods").onclick = (event) => copy(event.target, byId("methods-text").innerText);

// Plotly reads some markup in its labels.
const plain = (text) => String(text).replace(/[&<>$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function plot(figure, traces, layout) {
  const shared = { width: figure.clientWidth, font: { family: "system-ui, sans-serif", size: 12, color: INK }, selections: [] };
  // A finger scrolls the page, until its owner asks to select with it.
  const dragmode = matchMedia("(pointer: coarse)").matches && !state.dragging ? false : "select";
  Plotly.react(figure, traces, { ...shared, dragmode, ...layout }, { displayModeBar: false, doubleClick: false, showTips: false, showAxisDragHandles: false });
}
bind("dragging", "dragging");
