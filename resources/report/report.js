"use strict";

const main = document.querySelector("main");
const sections = [...main.querySelectorAll("section")];
const shown = { left: sections[0], right: sections[1] };

// Folds. A row folds the deeper rows that follow it.

const depthOf = (row) => Number(row.style.getPropertyValue("--depth"));

function applyFolds(listing) {
    let foldedAt = Infinity;
    for (const row of listing.children) {
        row.hidden = depthOf(row) > foldedAt;
        if (!row.hidden) {
            foldedAt = row.classList.contains("folded") ? depthOf(row) : Infinity;
        }
    }
}

function unfoldAround(row) {
    let depth = depthOf(row);
    for (let above = row; above; above = above.previousElementSibling) {
        if (depthOf(above) < depth) {
            depth = depthOf(above);
            above.classList.remove("folded");
        }
    }
    applyFolds(row.parentElement);
}

// Links. An element names its statement (a), source line (l), place in the nest (p) and Func (f).

const heatOf = (row) => parseFloat(row.querySelector(".heat")?.textContent) || 0;
const hottestOf = (rows) => rows.reduce((best, row) => (heatOf(row) > heatOf(best) ? row : best), rows[0]);

function matchesIn(scope, chosen) {
    const isSource = (element) => element.closest("#Source");
    const keys = isSource(scope) || isSource(chosen) ? ["l", "f"] : ["a", "p", "f", "l"];
    for (const key of keys.filter((name) => chosen.dataset[name])) {
        const found = scope.querySelectorAll(`[data-${key}="${chosen.dataset[key]}"]`);
        if (found.length > 0) {
            return [...found];
        }
    }
    return [];
}

// A listing goes to the hottest of what is lit. A page of figures stays where it is.
function reveal(section) {
    const lit = [...section.querySelectorAll(".row.lit, .head.lit")];
    const row = hottestOf(lit.some((each) => !each.hidden) ? lit.filter((each) => !each.hidden) : lit);
    if (!row) {
        return;
    }
    if (row.hidden) {
        unfoldAround(row);
    }
    const box = row.getBoundingClientRect();
    const room = section.getBoundingClientRect();
    if (box.top < room.top || box.bottom > room.bottom) {
        section.scrollTop += box.top - room.top - room.height / 3;
    }
}

function choose(chosen) {
    document.querySelectorAll(".lit").forEach((element) => element.classList.remove("lit"));
    if (!chosen) {
        return;
    }
    chosen.classList.add("lit");
    for (const section of sections) {
        const articles = section.querySelectorAll("article");
        for (const scope of articles.length > 0 ? articles : [section]) {
            if (!scope.contains(chosen)) {
                matchesIn(scope, chosen).forEach((element) => element.classList.add("lit"));
            }
        }
    }
    Object.values(shown).forEach(reveal);
}

// Tabs. Each side can show any section.

const otherSide = (side) => (side === "left" ? "right" : "left");

function show(side, section) {
    if (shown[otherSide(side)] === section) {
        shown[otherSide(side)] = shown[side];
    }
    shown[side] = section;
    sections.forEach((each) => (each.className = each === shown.left ? "left" : each === shown.right ? "right" : ""));
    for (const nav of main.querySelectorAll("nav")) {
        const front = shown[nav.className];
        sections.forEach((each, index) => nav.children[index].setAttribute("aria-pressed", each === front));
        nav.lastChild.hidden = !front.querySelector(".row .heat:not(:empty)");
    }
    Object.values(shown).forEach(reveal);
}

function addButton(nav, text, act) {
    const button = nav.appendChild(document.createElement("button"));
    button.textContent = text;
    button.addEventListener("click", act);
    return button;
}

for (const side of ["right", "left"]) {
    const nav = document.createElement("nav");
    nav.className = side;
    sections.forEach((section) => addButton(nav, section.id, () => show(side, section)));
    addButton(nav, "Hottest line", () => choose(hottestOf([...shown[side].querySelectorAll(".row")]))).className = "hottest";
    main.prepend(nav);
}

main.addEventListener("click", (event) => {
    const element = event.target.closest("[data-a], [data-l], [data-p], [data-f]");
    if (event.target.matches("button.fold")) {
        event.target.parentElement.classList.toggle("folded");
        applyFolds(event.target.closest(".listing"));
    } else if (element && getSelection().isCollapsed) {
        if (event.target.matches("a")) {
            event.preventDefault();
            show(otherSide(element.closest("section").className), sections[0]);
        }
        choose(element);
    }
});
document.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));

document.body.classList.add("tabbed");
document.querySelectorAll(".listing").forEach(applyFolds);
// An address that ends in #Asm opens on that section, and one that ends in #L12 on that line.
const named = document.getElementById(location.hash.slice(1));
show("right", sections.includes(named) ? named : shown.right);
choose(named?.matches(".row") ? named : null);
