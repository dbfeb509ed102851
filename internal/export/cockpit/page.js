// The page is whole without this script, so its controls stay hidden until it has run.
const theme = document.getElementById("theme");
let dark = matchMedia("(prefers-color-scheme: dark)").matches;
theme.hidden = false;
theme.addEventListener("click", () => {
  dark = !dark;
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
});

const filter = document.getElementById("filter");
if (filter) {
  const workflows = [...document.querySelectorAll(".workflow")];
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const workflow of workflows) {
      const heading = workflow.firstElementChild.textContent.toLowerCase();
      workflow.hidden = !words.every((word) => heading.includes(word));
    }
    const shown = workflows.filter((workflow) => !workflow.hidden).length;
    document.getElementById("shown").textContent = shown < workflows.length ? `${shown} of ${workflows.length}` : shown;
  });
}

const search = document.getElementById("search");
if (search) {
  search.hidden = false;
  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of document.querySelectorAll(".requirement")) {
      row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
    }
  });
}

const boxes = [...document.querySelectorAll(".sketch g")];
const routeTo = (i) => (i < 0 ? [] : [...routeTo(Number(boxes[i].dataset.via)), i]);
for (const [chosen, box] of boxes.entries()) {
  const show = () => {
    const related = boxes.map((_, i) => routeTo(chosen).includes(i) || routeTo(i).includes(chosen));
    boxes.forEach((other, i) => other.classList.toggle("aside", !related[i]));
    for (const arrow of document.querySelectorAll(".sketch path")) {
      arrow.classList.toggle("aside", !related[arrow.dataset.to]);
    }
    document.getElementById("route").textContent = routeTo(chosen).map((i) => boxes[i].firstElementChild.textContent).join(" → ");
  };
  box.addEventListener("focus", show);
  box.addEventListener("click", show);
  box.addEventListener("blur", () => document.querySelectorAll(".sketch .aside").forEach((part) => part.classList.remove("aside")));
}

// A link may lead into something that is folded or filtered away.
const reveal = () => {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  for (let part = target; part; part = part.parentElement) {
    if (part.tagName === "DETAILS") Object.assign(part, { open: true, hidden: false });
  }
  target?.scrollIntoView();
};
addEventListener("hashchange", reveal);
reveal();
