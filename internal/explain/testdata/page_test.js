try {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const expect = (holds, what) => { if (!holds) throw new Error(what); };
  const line = (pane, text) => all(`.${pane} .line`).find((element) => element.textContent.includes(text));
  const isChosen = (pane, text) => line(pane, text).classList.contains("chosen");
  const open = (index) => {
    const picker = document.querySelector("nav select");
    picker.selectedIndex = index;
    picker.dispatchEvent(new Event("change"));
  };

  report.functions.forEach((fn, i) => {
    open(i);
    expect(all(".finding").length === fn.findings.length && all(".graph g").length === fn.graph.length, `${fn.name} is not all there`);
  });
  open(report.functions.findIndex((fn) => fn.name.includes("<img")));
  expect(all("img").length === 0, "a name has become markup");
  expect(all(".plot .area").length === 2, "the plots are missing");
  expect(all(".graph .divergent").length === 2 && all(".graph .edge").length > 2, "the loop's edges are not those that are marked");

  line("source", "%next = load volatile").click();
  expect(isChosen("assembly", "global_load_dword") && !isChosen("assembly", "v_cmp"), "a line of the source does not lead to its code");
  line("assembly", "v_cmp").click();
  expect(isChosen("source", "%more = icmp sge") && !isChosen("source", "%next = load volatile"), "an instruction does not lead to its line");
  all(".graph g")[1].dispatchEvent(new Event("click"));
  expect(isChosen("assembly", "global_load_dword") && !isChosen("assembly", "s_load"), "a block does not lead to its code");
  document.querySelector(".finding .place").click();
  expect(isChosen("source", "; divergent_loop"), "a finding does not lead to its line");
  document.title = "passed: " + document.querySelector("h1").firstChild.textContent;
} catch (error) {
  document.title = error.message;
}
