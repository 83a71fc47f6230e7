// Merges a republished notebook with a learner's copy of an earlier version, by cell id.

/**
 * Return `published` with the saved work of `stored`, the cells that the learner added, and their
 * edits of cells that the publisher has not changed. documents.py writes `cell_digests`.
 * @param {any} stored
 * @param {any} published
 */
export function mergeNotebooks(stored, published) {
  const baseDigests = stored.metadata?.slr_site?.cell_digests;
  const digests = published.metadata.slr_site.cell_digests;
  /** @type {any[]} */
  const storedCells = stored.cells;
  /** @type {any[]} */
  const cells = published.cells.map((/** @type {any} */ cell) => {
    const storedCell = storedCells.find(({ id }) => id === cell.id);
    if (!storedCell) return cell;
    const work = storedCell.metadata?.slr_widgets;
    const metadata = { ...cell.metadata, ...(work && { slr_widgets: work }) };
    return { ...(baseDigests?.[cell.id] === digests[cell.id] ? storedCell : cell), metadata };
  });
  let index = 0;
  for (const cell of storedCells) {
    const mergedIndex = cells.findIndex(({ id }) => id === cell.id);
    if (mergedIndex >= 0) index = mergedIndex + 1;
    else if (baseDigests && !Object.hasOwn(baseDigests, cell.id)) cells.splice(index++, 0, cell);
  }
  return { ...published, cells };
}
