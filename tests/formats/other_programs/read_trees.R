# Prints each node of a Newick file as ape reads it: its label, its length, and its tips.
for (tree in ape::read.tree(commandArgs(TRUE), keep.multi = TRUE)) {
  size <- length(tree$tip.label)
  tips <- c(seq_len(size), ape::prop.part(tree))
  for (node in seq_along(tips)) {
    label <- if (node > size && !is.null(tree$node.label)) tree$node.label[node - size] else ""
    branch <- sum(tree$edge.length[tree$edge[, 2] == node])
    cat(paste(c(label, branch, tree$tip.label[tips[[node]]]), collapse = "\t"), "\n", sep = "")
  }
}
