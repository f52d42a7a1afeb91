// Each history along the genome, with its chromosomes end to end; or along the input.
const genome = byId("genome");
data.chromosomes.forEach(({ name }, i) => byId("chromosome") && add(byId("chromosome"), "option", { value: i }, name));

function drawGenome() {
  const one = data.chromosomes[state.chromosome];
  const shown = one ? [one] : data.chromosomes;
  const [first, last] = [shown[0].from, shown.at(-1).to];
  const trees = everyTree.filter((tree) => first <= data.place[tree] && data.place[tree] < last).sort((a, b) => data.place[a] - data.place[b]);
  const step = (last - first) / Math.min(genome.clientWidth / 2, trees.length * (data.hasPositions ? 2 : 1));
  const bins = [...Map.groupBy(trees, (tree) => Math.floor((data.place[tree] - first) / step))];
  const shift = one ? first - one.start : 0;
  const isEveryLocus = bins.length === trees.length;
  const widest = Math.max(step, isEveryLocus ? data.span : 0);
  const traces = data.histories.map(({ values, color }, row) => ({
    type: "bar",
    yaxis: `y${row + 1}`,
    x: bins.map(([bin, own]) => (isEveryLocus ? data.place[own[0]] : first + (bin + 0.5) * step) - shift),
    y: bins.map(([, own]) => own.reduce((sum, tree) => sum + values[tree], 0) / own.filter((tree) => values[tree] !== null).length),
    width: widest,
    customdata: bins.map(([, own]) => own[0]),
    hovertext: bins.map(([, own]) => plain(nameOf(own[0])) + (own.length > 1 ? ` and ${own.length - 1} more` : "")),
    hovertemplate: "%{hovertext}: %{y:.0f}%<extra></extra>",
    marker: { color, line: { color, width: 0.4 } },
  }));
  const n = traces.length;
  const rows = data.histories.map((_, row) => [
    `yaxis${row ? row + 1 : ""}`,
    { domain: [1 - (row + 1) / n, 1 - (row + 0.3) / n], range: [0, 100], tickvals: [0, 100], ticksuffix: "%", showgrid: false },
  ]);
  const band = ([x0, x1], look) => ({ x0: x0 - shift, x1: x1 - shift, yref: "paper", y0: 0, y1: 1, ...look });
  const bands = shown.length > 200 ? [] : shown.filter((_, i) => i % 2).map(({ from, to }) => band([from, to], { fillcolor: "#eef1f4", line: { width: 0 }, layer: "below" }));
  const named = shown.filter(({ from, to }) => ((to - from) / (last - first)) * genome.clientWidth > 12);
  const ticks = shown.length > 1 ? { tickvals: named.map(({ from, to }) => (from + to) / 2), ticktext: named.map(({ name }) => plain(name)) } : {};
  const unit = !data.hasPositions ? "Tree, in input order" : shown.length > 1 ? "Chromosome" : `Position on ${plain(shown[0].name)}`;
  const chosen = selection()?.filter((tree) => between(data.place[tree], [first, last]));
  const marks = chosen?.length <= 50 && !state.stretch ? chosen.map((tree) => [data.place[tree], data.place[tree]]) : [state.stretch].filter(Boolean);
  plot(genome, traces, {
    ...Object.fromEntries(rows),
    height: 70 + 78 * n,
    margin: { l: 44, r: 8, t: 4, b: 60 },
    xaxis: { range: [first - shift, last - shift], anchor: `y${n}`, title: { text: unit }, automargin: true, ...ticks },
    showlegend: false,
    selectdirection: "h",
    shapes: [...bands, ...marks.map((ends) => band(ends, { line: { width: 1, dash: "dot" } }))],
    annotations: data.histories.map(({ title, about }, row) => ({ text: plain(about ? `${title}: ${about}` : title), xref: "paper", x: 0, xanchor: "left", yref: "paper", y: 1 - (row + 0.3) / n, yanchor: "bottom", showarrow: false })),
  });
  for (const event of ["plotly_click", "plotly_selected"]) genome.removeAllListeners(event);
  genome.on("plotly_click", ({ points }) => choose({ locus: points[0].customdata }));
  genome.on("plotly_selected", (event) => event?.range && setTimeout(() => choose({ stretch: event.range.x.map((x) => x + shift) })));
}

bind("chromosome", "chromosome");
if (genome) views.push([[...SELECTION, "chromosome", "dragging"], drawGenome]);
