// Paper cannot scroll. So what is too wide or too long for a sheet is printed in pieces.

const PRINTED_LANGUAGES = 15;
const PRINTED_LEAVES = 10;

function cutForPrint() {
  removePrintedPieces();
  for (const table of main.querySelectorAll(".patterns table")) printAs(table, tablePieces(table));
  for (const tree of main.querySelectorAll("svg.tree")) printAs(tree, treePieces(tree));
}

function removePrintedPieces() {
  for (const pieces of main.querySelectorAll(".printed")) pieces.remove();
  for (const whole of main.querySelectorAll(".cut")) whole.classList.remove("cut");
}

/**
 * @param {Element} whole
 * @param {Element[]} pieces
 */
function printAs(whole, pieces) {
  if (pieces.length < 2) return;
  whole.classList.add("cut");
  whole.after(make("div", { class: "printed" }, pieces));
}

/** @param {Element} node */
const copyOf = (node) => /** @type {Element} */ (node.cloneNode(true));

/**
 * Each has some of the languages, and all other columns.
 * @param {Element} table
 */
function tablePieces(table) {
  const length = Math.ceil(table.querySelectorAll(".turned").length / PRINTED_LANGUAGES);
  return Array.from({ length }, (_, n) => {
    const piece = copyOf(table);
    for (const line of piece.querySelectorAll("tr")) {
      for (const [i, one] of line.querySelectorAll(".turned, .reflex").entries()) {
        if (Math.floor(i / PRINTED_LANGUAGES) !== n) one.remove();
      }
    }
    return piece;
  });
}

/**
 * Strips that join without a seam. A sheet can end after any of them.
 * @param {Element} tree
 */
function treePieces(tree) {
  const width = Number(tree.getAttribute("width"));
  const whole = Number(tree.getAttribute("height"));
  const step = PRINTED_LEAVES * LEAF_HEIGHT;
  return Array.from({ length: Math.ceil(whole / step) }, (_, n) => {
    const height = Math.min(step, whole - n * step);
    return filled(copyOf(tree), { height, viewBox: `0 ${n * step} ${width} ${height}` }, []);
  });
}
