import beast.base.evolution.tree.TreeParser;
import java.io.FileReader;
import java.nio.file.Files;
import java.nio.file.Path;
import jebl.evolution.io.NewickImporter;
import jebl.evolution.trees.RootedTree;

/** Prints each node of a Newick file as FigTree or BEAST reads it: label, length, and tips. */
class ReadTrees {
    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("figtree")) {
            // FigTreeFrame.readData makes this call for a file that is not NEXUS.
            var importer = new NewickImporter(new FileReader(arguments[1]), true);
            while (importer.hasTree()) {
                var tree = (RootedTree) importer.importNextTree();
                print(tree, tree.getRootNode());
            }
        } else {
            for (var line : Files.readAllLines(Path.of(arguments[1]))) {
                print(new TreeParser(line, false, true, true, 0, false).getRoot());
            }
        }
    }

    static String print(RootedTree tree, jebl.evolution.graphs.Node node) {
        if (tree.isExternal(node)) {
            return row(null, tree.getLength(node), tree.getTaxon(node).getName());
        }
        var tips = tree.getChildren(node).stream().map(child -> print(tree, child)).toList();
        return row(node.getAttribute("label"), tree.getLength(node), String.join("\t", tips));
    }

    static String print(beast.base.evolution.tree.Node node) {
        if (node.isLeaf()) {
            return row(null, node.getLength(), node.getID());
        }
        var tips = node.getChildren().stream().map(child -> print(child)).toList();
        return row(node.getID(), node.getLength(), String.join("\t", tips));
    }

    static String row(Object label, double length, String tips) {
        System.out.println((label == null ? "" : label) + "\t" + length + "\t" + tips);
        return tips;
    }
}
