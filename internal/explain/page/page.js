const report = JSON.parse(document.getElementById("report").textContent);
const isPTX = report.chip.startsWith("sm_");
const words = (name) => name.replaceAll("_", " ");
const card = (title, ...children) => make("section", {}, make("h2", {}, title), children);

// some draws the first items, and a button for the next. A kernel can have tens of thousands.
function some(items, draw) {
  const batch = 200, more = make("button", { class: "place" }, `${items.length - batch} more`);
  more.onclick = () => more.replaceWith(...some(items.slice(batch), draw));
  return items.slice(0, batch).map(draw).concat(items.length > batch ? [more] : []);
}

const table = (heads, items, cells) => make("div", { class: "scroll" }, make("table", {},
  make("tr", {}, heads.map((head) => make("th", {}, head))),
  some(items, (item) => make("tr", {}, cells(item).map((cell) => make("td", {}, cell))))));

// A View shows one function.
class View {
  constructor(fn) {
    this.fn = fn;
    this.source = new Listing("source");
    this.assembly = new Listing("assembly");
    this.graph = drawGraph(fn.graph, (block) => this.chooseBlock(block));
    this.files = [...(report.sources ?? []), report.ir];
    this.picker = make("select", { "aria-label": "File", onchange: () => this.open(this.files[this.picker.selectedIndex]) },
      this.files.map((file) => make("option", {}, file.name)));

    document.title = `${fn.name} on ${report.chip}`;
    document.querySelector("h1").replaceChildren(fn.name, make("small", {}, ` on ${report.chip} · simtc explain`));
    document.querySelector("main").replaceChildren(
      make("div", { class: "row summary" }, card("Findings", fn.findings.map((f) => this.finding(f))), card("Resources", this.resources())),
      make("div", { class: "row panes" },
        card(["Source", this.picker], this.source.element),
        card([isPTX ? "PTX" : "Assembly", make("span", {}, "click a line on either side")], this.assembly.element),
        card(["Control flow", make("span", { class: "bad" }, "╌╌ divergent edge")], make("div", { class: "pane" }, this.graph))),
      card("Memory accesses, predicted for one wave", this.accesses()),
      make("div", { class: "row details" }, card("Divergent branches", this.branches()), fn.vector_pressure && card("Live at the peak", this.live())));
    this.open(this.fileOf(fn.location));
    this.source.reveal(this.lineOf(fn.location) - 1);
    this.choose(fn.findings[0].location);
  }

  fileOf(at) {
    return this.files.find((file) => file.name === at.file) ?? report.ir;
  }

  // lineOf returns the line of a location in the open file, or 0.
  lineOf(at) {
    if (!at) return 0;
    return this.file === report.ir ? at.ir_line : at.file === this.file.name ? at.line : 0;
  }

  open(file) {
    this.file = file;
    this.picker.selectedIndex = this.files.indexOf(file);
    const places = new Map(this.fn.assembly.map((line) => [this.lineOf(line.location), line.location]));
    const blamed = new Set(this.fn.findings.filter((f) => f.kind !== "clean").map((f) => this.lineOf(f.location)));
    this.source.show(file.text.replace(/\n$/, "").split("\n").map((text, i) =>
      ({ text, number: i + 1, blamed: blamed.has(i + 1), action: places.has(i + 1) ? () => this.choose(places.get(i + 1)) : null })));
    this.assembly.show(this.fn.assembly.map((line) =>
      ({ ...line, number: this.lineOf(line.location) || "", action: line.location ? () => this.choose(line.location) : null })));
    if (this.chosen && this.lineOf(this.chosen)) this.choose(this.chosen);
  }

  choose(at) {
    this.chosen = null;
    if (!this.lineOf(at)) this.open(this.fileOf(at));
    this.chosen = at;
    this.highlight((line) => line.number === this.lineOf(at), new Set([this.lineOf(at)]));
  }

  chooseBlock(block) {
    const isInside = (line) => line.location && line.block === block;
    this.highlight(isInside, new Set(this.assembly.lines.filter(isInside).map((line) => line.number)));
  }

  highlight(isChosen, numbers) {
    this.assembly.mark(isChosen);
    this.source.mark((line) => numbers.has(line.number));
    const blocks = new Set(this.assembly.lines.filter(isChosen).map((line) => line.block));
    const nodes = this.graph.querySelectorAll("g"), pane = this.graph.parentElement;
    nodes.forEach((node, i) => node.classList.toggle("chosen", blocks.has(i)));
    const offsets = [...blocks].map((i) => nodes[i].getBBox().y - pane.scrollTop);
    if (offsets.length && !offsets.some((y) => 0 <= y && y < pane.clientHeight - 24)) pane.scrollTop += offsets[0] - pane.clientHeight / 3;
  }

  place(at) {
    const onclick = () => {
      this.choose(at);
      this.source.element.scrollIntoView({ block: "nearest" });
    };
    return make("button", { class: "place", onclick }, spell(at));
  }

  finding(f) {
    const prose = (text) => text.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));
    return make("div", { class: `finding ${f.kind}` }, make("p", {}, this.place(f.location), " ", prose(f.text)), f.advice && make("p", { class: "faint" }, f.advice));
  }

  resources() {
    const { resources: r, occupancy: o, vector_pressure: vector, scalar_pressure: scalar } = this.fn;
    const figure = (value, label) => make("div", {}, make("b", {}, value), label);
    const nouns = { vgprs: "vector registers", sgprs: "scalar registers", shared_bytes: "bytes of LDS", threads: "threads in a work-group" };
    const limits = (o?.limits ?? []).map((limit) => `${limit.target} ${nouns[limit.resource]}, not ${limit.used},`).join(" and ");
    return [
      make("div", { class: "figures" },
        o && [figure(`${o.waves} / ${o.max_waves}`, "waves/SIMD"), figure(r.vgprs, "VGPRs"), figure(r.sgprs, "SGPRs")],
        figure(r.shared_bytes + (r.dynamic_shared ? "+" : ""), isPTX ? "shared (B)" : "LDS (B)"),
        figure(r.scratch_bytes + (r.dynamic_stack ? "+" : ""), isPTX ? "local (B)" : "scratch (B)"),
        figure(r.instructions, "instructions")),
      make("p", { class: "faint" },
        `For ${this.fn.block_assumed ? "an assumed" : "a"} work-group of ${this.fn.block.join(" × ")}. `,
        limits && `Using ${limits} would give ${o.next} waves.`, isPTX && "Registers, spills and occupancy are up to ptxas."),
      vector && [plotPressure("vector", vector, 100, (at) => this.choose(at)), plotPressure("scalar", scalar, 56, (at) => this.choose(at))],
    ];
  }

  accesses() {
    const cost = (a) => {
      const unit = a.space === "shared" ? "passes" : "sectors", isBad = a.verdict === "scattered" || a.verdict === "conflicts";
      return isBad ? make("span", { class: "bad" }, `${a.cost} ${unit} where ${a.ideal} would do`) : words(a.verdict);
    };
    const left = (a) => ["flat", "unmerged", "uncombined"].filter((key) => a[key]).map((key) => make("p", {}, `${key}: ${a[key]}`));
    return table(["Line", "Access", "Bytes", "Of", "Instruction", "Across lanes", "Cost", "Left as it is"], this.fn.accesses, (a) => [
      this.place(a.location), `${a.space} ${a.op}${a.copies > 1 ? ` × ${a.copies}` : ""}`, a.bytes, a.object, make("code", {}, a.instruction),
      a.lanes === 1 ? "one lane" : `${words(a.pattern)} ${a.stride ?? ""}`, cost(a), left(a)]);
  }

  branches() {
    if (!this.fn.branches.length) return make("p", { class: "faint" }, "None.");
    return some(this.fn.branches, (b) => make("div", { class: "branch" },
      make("p", {}, this.place(b.location), ` ${words(b.kind)}, of ${b.instructions.join(" and ")} instructions; it depends on ${b.cause}`),
      b.chain.map((step) => make("p", { class: "step" }, "← ", this.place(step.location), " ", make("code", {}, step.text)))));
  }

  live() {
    const rows = (bank, pressure) => pressure.live.map((live) => ({ bank, ...live }));
    return table(["Registers", "From", ""], [...rows("vector", this.fn.vector_pressure), ...rows("scalar", this.fn.scalar_pressure)],
      (live) => [`${live.registers} ${live.bank}`, this.place(live.location), make("code", {}, live.text)]);
  }
}

// The page opens at the function with the weightiest finding.
const first = Math.max(report.functions.findIndex((fn) => fn.name === report.findings[0]?.function), 0);
let view = report.functions.length ? new View(report.functions[first]) : document.querySelector("main").append("The module has no code.");
if (report.functions.length > 1) {
  const label = (fn) => `${fn.name} — ${[...new Set(fn.findings.map((f) => words(f.kind)))].join(", ")}`;
  const picker = make("select", { "aria-label": "Function", onchange: () => (view = new View(report.functions[picker.selectedIndex])) },
    report.functions.map((fn) => make("option", {}, label(fn))));
  picker.selectedIndex = first;
  document.querySelector("nav").append(picker);
}
addEventListener("resize", () => [view?.source, view?.assembly].forEach((listing) => listing?.draw()));
