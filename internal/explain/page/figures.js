// make builds an element. Strings among its children become text nodes, never markup.
function make(tag, attributes, ...children) {
  const isDrawn = /^(svg|g|path|rect|line|text|marker|title)$/.test(tag);
  const element = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const spell = (at) => at.file.replace(/.*[/\\]/, "") + (at.line ? `:${at.line}` : "");

// plotPressure draws the live registers along the code, and the limit if that is near.
function plotPressure(bank, pressure, height, choose) {
  const width = 480, left = 30, top = 16, bottom = height - 4;
  const showsLimit = pressure.limit <= 2 * pressure.peak;
  const most = Math.max(pressure.peak, showsLimit ? pressure.limit : 1);
  const step = (width - left) / pressure.profile.length;
  const y = (live) => bottom - ((bottom - top) * live) / most;
  const outline = pressure.profile.map((point, i) => `V${y(point.live)}H${left + (i + 1) * step}`).join("");
  const caption = `${bank} registers along the code: ${pressure.peak} live at ${spell(pressure.location)}; ${pressure.limit} fit`;
  return make("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption },
    make("text", { x: left, y: 10 }, caption),
    [0, most].map((live) => [
      make("line", { class: "axis", x1: left, x2: width, y1: y(live), y2: y(live) }),
      make("text", { x: left - 5, y: y(live) + 4, "text-anchor": "end" }, live),
    ]),
    make("path", { class: "area", d: `M${left} ${bottom}${outline}V${bottom}` }),
    showsLimit && make("line", { class: "limit", x1: left, x2: width, y1: y(pressure.limit), y2: y(pressure.limit) }),
    pressure.profile.map((point, i) =>
      make("rect", { class: "column", x: left + i * step, y: top, width: step, height: bottom - top, onclick: () => choose(point.location) },
        make("title", {}, `${point.live} live at ${spell(point.location)}`))));
}

// assignTracks gives each edge the innermost track that is free along its length, the short edges first.
function assignTracks(edges) {
  const tracks = [];
  const ends = (edge) => [Math.min(edge.from, edge.to), Math.max(edge.from, edge.to)];
  for (const edge of edges.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from))) {
    const [low, high] = ends(edge);
    const shares = (other) => other.to === edge.to || ends(other)[1] <= low || high <= ends(other)[0];
    edge.track = tracks.findIndex((track) => track.every((other) => shares(other) && (other.to !== edge.to || other.divergent === edge.divergent)));
    if (edge.track < 0) edge.track = tracks.push([]) - 1;
    tracks[edge.track].push(edge);
  }
  return tracks.length;
}

// drawGraph puts the blocks in a column. Jumps pass on the right, and the edges that close loops on the left.
function drawGraph(blocks, choose) {
  const width = 170, height = 24, pitch = 42, gap = 10, indent = 6;
  const edges = blocks.flatMap((block, from) => block.successors.map((to) => ({ from, to, divergent: block.divergent })));
  const left = gap * (2 + assignTracks(edges.filter((edge) => edge.to <= edge.from)));
  const right = gap * (2 + assignTracks(edges.filter((edge) => edge.to > edge.from + 1)));
  const inset = (i) => indent * Math.min(blocks[i].loop_depth, 3);
  const route = ({ from, to, track }) => {
    if (to === from + 1) return `M${left + width / 2} ${from * pitch + height + 1}V${to * pitch}`;
    const side = (i) => (to > from ? left + width - inset(i) : left + inset(i));
    const x = to > from ? left + width + gap * (track + 1.5) : left - gap * (track + 1.5);
    return `M${side(from)} ${from * pitch + 19}H${x}V${to * pitch + 7}H${side(to)}`;
  };
  return make("svg", { class: "graph", width: left + width + right, height: blocks.length * pitch, role: "img", "aria-label": "the control-flow graph" },
    make("marker", { id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 7, markerHeight: 7, refX: 7, refY: 3.5, orient: "auto" },
      make("path", { d: "M0 0L7 3.5L0 7Z" })),
    edges.map((edge) => make("path", { class: edge.divergent ? "edge divergent" : "edge", d: route(edge), "marker-end": "url(#arrow)" })),
    blocks.map((block, i) =>
      make("g", { onclick: () => choose(i) },
        make("title", {}, spell(block.location)),
        make("rect", { x: left + inset(i), y: i * pitch + 1, width: width - 2 * inset(i), height, rx: 4 }),
        make("text", { x: left + width / 2, y: i * pitch + 17, "text-anchor": "middle" }, `line ${block.location.line} · ${block.instructions} instr.`))));
}

// A Listing shows only the lines that are in view, so that it can have a million.
class Listing {
  static pitch = 18;

  constructor(name) {
    this.sheet = make("div", { class: "lines" });
    this.element = make("div", { class: `pane ${name}`, tabindex: 0, onscroll: () => this.draw() }, this.sheet);
  }

  // A line has text and a number, and may have classes and an action.
  show(lines) {
    this.lines = lines;
    this.sheet.style.height = `${lines.length * Listing.pitch}px`;
    this.sheet.style.width = `${lines.reduce((most, line) => Math.max(most, line.text.length), 0) + 16}ch`;
    this.mark(() => false);
  }

  // mark highlights lines, and scrolls to the first unless one is in view.
  mark(isChosen) {
    this.isChosen = isChosen;
    const first = this.lines.findIndex(isChosen), [top, end] = this.view();
    if (first >= 0 && !this.lines.slice(top + 1, end - 2).some(isChosen)) this.reveal(first);
    this.draw();
  }

  reveal(index) {
    this.element.scrollTop = index * Listing.pitch - this.element.clientHeight / 3;
  }

  view() {
    const top = Math.floor(this.element.scrollTop / Listing.pitch);
    return [top, top + Math.ceil(this.element.clientHeight / Listing.pitch) + 1];
  }

  draw() {
    const margin = 20, [top, end] = this.view(), first = Math.max(top - margin, 0);
    this.sheet.replaceChildren(...this.lines.slice(first, end + margin).map((line, i) => {
      const classes = ["line", line.action && "linked", line.blamed && "blamed", this.isChosen(line) && "chosen"];
      return make("div", { class: classes.filter(Boolean).join(" "), style: `top:${(first + i) * Listing.pitch}px`, onclick: line.action },
        make("i", {}, line.number), line.text);
    }));
  }
}
