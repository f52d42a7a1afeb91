// The selected trees: those that match the search, lie in the map's box, and lie in the genome's stretch.
const PAGE = 200;
const between = (value, [low, high]) => value !== null && low <= value && value <= high;
const SELECTION = ["query", "box", "stretch"];

function selection() {
  const { box, stretch } = state;
  const query = state.query.trim().toLowerCase();
  if (!query && !box && !stretch) return null;
  const trees = everyTree.filter(
    (tree) =>
      (!query || nameOf(tree).toLowerCase().includes(query)) &&
      (!box || (between(data.x[tree], box.x) && between(data.y[tree], box.y))) &&
      (!stretch || between(data.place[tree], stretch)),
  );
  return query ? trees.sort((a, b) => nameOf(a).length - nameOf(b).length) : trees;
}

function describe(tree) {
  const label = data.labels[tree];
  const name = data.names ? nameOf(tree) : `Tree ${tree + 1}`;
  if (!label) return `${name}: set aside, ${data.reasons[tree]}`;
  const moves = data.histories.filter(({ title }) => title.startsWith("Move")).map(({ title, values }) => `, ${values[tree]}% for ${title.toLowerCase()}`);
  return `${name}: cluster ${label}` + (data.medoids.length > 1 ? `, firmness ${data.firmness[tree]}%` : "") + moves.join("");
}

function list(trees, first = 0) {
  for (const tree of trees.slice(first, first + PAGE)) {
    const row = add(add(byId("found"), "li"), "button", { title: describe(tree), "data-locus": tree });
    const name = add(row, "span");
    add(name, "span", { class: "swatch", style: `background: ${data.colors[data.labels[tree]]}` });
    name.append(nameOf(tree));
    add(row, "span", { class: "hint" }, groupName(data.labels[tree]));
  }
  byId("more").hidden = first + PAGE >= trees.length;
  byId("more").onclick = () => list(trees, first + PAGE);
}

function drawSelection() {
  const chosen = selection();
  const loose = () => everyTree.filter((tree) => data.labels[tree] && data.firmness[tree] < 80);
  const trees = chosen ?? loose().sort((a, b) => data.firmness[a] - data.firmness[b]);
  const how = [state.query.trim() && "found", state.box && "in the box", state.stretch && "in the stretch"];
  const which = chosen ? how.filter(Boolean).join(" ") : "with firmness under 80%";
  byId("count").textContent = chosen || trees.length ? `${count(trees.length)} ${trees.length === 1 ? "tree" : "trees"} ${which}` : "";
  byId("found").replaceChildren();
  list(trees);
  byId("clear").hidden = !chosen;
  byId("copy").hidden = byId("download").hidden = !trees.length;
  byId("copy").onclick = (event) => copy(event.target, trees.map(nameOf).join("\n"));
  byId("download").onclick = () => download("selection.tsv", new Blob([asTable(trees)], { type: "text/tab-separated-values" }));
}

function asTable(trees) {
  // Text that a spreadsheet would run as a formula gets a leading quote.
  const text = (value) => value.replace(/^[=+\-@]/, "'$&").replace(/^(.*["\t\n].*)$/s, (all) => `"${all.replaceAll('"', '""')}"`);
  const cell = (value) => (typeof value === "string" ? text(value) : (value ?? "NA"));
  const valueOf = ({ levels, values }, tree) => (levels ? levels[values[tree]] : values[tree]);
  const titles = ["tree", "cluster", ...[...data.histories, ...data.columns].map(({ title }) => title)];
  const rows = trees.map((tree) => [
    nameOf(tree),
    data.labels[tree],
    ...data.histories.map(({ values }) => values[tree] && values[tree] / 100),
    ...data.columns.map((column) => valueOf(column, tree)),
  ]);
  return [titles, ...rows].map((row) => `${row.map(cell).join("\t")}\n`).join("");
}

bind("search", "query");
byId("clear").onclick = () => choose({ query: "", box: null, stretch: null });
views.push([SELECTION, drawSelection]);
