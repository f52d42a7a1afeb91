// Trees as nested nodes: rooted, compared, and cut down to the rows that a drawing needs.
// A tip's `key` is its taxon or, for an individual, its species.
const WELL_SUPPORTED = 50;

function walk(node, visit) {
  for (const child of node.children) walk(child, visit);
  visit(node);
  return node;
}

// From flat arrays in which a node comes before its parent. With `side`, rooted nearest to those keys.
function nested({ parent, taxon, length, support }, side = null, areTips = false) {
  const keyOf = (node) => (areTips && data.speciesOf ? data.speciesOf[taxon[node]] : taxon[node]);
  const near = Array.from(parent, () => []);
  const counts = Array.from(parent, () => [0, 0]);
  parent.forEach((above, node) => {
    if (taxon[node] >= 0) counts[node][Number(Boolean(side?.has(keyOf(node))))]++;
    if (above < 0) return;
    near[above].push(node);
    near[node].push(above);
    counts[above] = counts[above].map((n, i) => n + counts[node][i]);
  });
  function grown(node, from) {
    const edge = parent[node] === from ? node : from;
    const children = near[node].filter((next) => next !== from).map((next) => grown(next, node));
    if (children.length === 1 && from >= 0) return { ...children[0], length: children[0].length + length[edge] };
    const tip = taxon[node] >= 0 ? { key: keyOf(node), name: (areTips ? data.tips : data.taxa)[taxon[node]] } : {};
    const own = children.filter((child) => child.keys.length);
    return { ...tip, id: node, children: own, keys: own.length ? own.flatMap((child) => child.keys) : [tip.key].filter((key) => key >= 0), length: length[edge], support: own.length ? (support?.[edge] ?? null) : null };
  }
  const [root, [outside, inside]] = [parent.length - 1, counts.at(-1)];
  if (!outside || !inside) return grown(root, -1);
  const score = (node) => Math.abs(counts[node][0] / outside - counts[node][1] / inside);
  const best = [...parent.keys()].reduce((a, b) => (score(b) > score(a) ? b : a));
  const halves = [grown(best, parent[best]), grown(parent[best], best)].filter((half) => half.keys.length);
  if (parent[best] === root && near[root].length === 2) return grown(root, -1);
  for (const half of halves) half.length -= length[best] / 2;
  return { children: halves, keys: halves.flatMap((half) => half.keys), length: 0, support: null };
}

// Marks the edges that the other tree lacks, on the taxa that both have, and folds the clades they share.
function compare(one, other) {
  const both = new Set(one.keys.filter(Set.prototype.has, new Set(other.keys)));
  const marks = new Map([...both].map((key) => [key, Math.floor(Math.random() * 2 ** 36)]));
  const total = [...marks.values()].reduce((a, b) => a + b, 0);
  const splits = [one, other].map((tree) => {
    const found = new Set();
    walk(tree, (node) => {
      const own = node.keys.filter((key) => both.has(key));
      node.clade = own.reduce((sum, key) => sum + marks.get(key), 0);
      node.split = own.length > 1 && own.length < both.size - 1 ? Math.min(node.clade, total - node.clade) : 0;
      found.add(node.split);
    });
    return found;
  });
  const calm = [one, other].map((tree, i) => {
    const clades = new Set();
    walk(tree, (node) => {
      node.differs = Boolean(node.split) && !splits[1 - i].has(node.split) && (node.support ?? 100) >= WELL_SUPPORTED;
      node.isCalm = node.children.every((child) => child.isCalm && !child.differs);
      if (node.isCalm) clades.add(node.clade);
    });
    return clades;
  });
  [one, other].forEach((tree, i) => walk(tree, (node) => (node.canFold = node.isCalm && node.clade < total && calm[1 - i].has(node.clade))));
}

// The nodes that get a row, from the top. Children follow the rows of `guide`, or else the smaller goes first.
function rowsOf(root, isFolded, guide) {
  const rank = (node) => {
    const known = node.keys.map((key) => guide?.get(key)).filter((row) => row !== undefined);
    return guide ? known.reduce((a, b) => a + b, 0) / (known.length || 1) : node.keys.length;
  };
  function rows(node) {
    node.shown = isFolded && node.canFold ? [] : node.children.map((child) => [rank(child), child]).sort((a, b) => a[0] - b[0]).map(([, child]) => child);
    return node.shown.length ? node.shown.flatMap(rows) : [node];
  }
  return rows(root);
}

function labelOf(node) {
  if (!node.children.length) return node.name;
  const first = data.taxa[Math.min(...node.keys)];
  return new Set(node.keys).size === 1 ? `${first} ×${node.keys.length}` : `${first} and ${node.keys.length - 1} more`;
}
