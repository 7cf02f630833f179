import com.google.gson.Gson;
import java.io.FileInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.gephi.graph.api.Element;
import org.gephi.graph.api.GraphController;
import org.gephi.io.importer.api.ImportController;
import org.gephi.io.importer.plugin.file.ImporterGraphML;
import org.gephi.io.processor.plugin.DefaultProcessor;
import org.gephi.project.api.ProjectController;
import org.openide.util.Lookup;

/** Imports a GraphML file as Gephi does by default, and prints what its workspace then holds as JSON. */
public class Import {
    public static void main(String[] arguments) throws Exception {
        var lookup = Lookup.getDefault();
        var projects = lookup.lookup(ProjectController.class);
        projects.newProject();
        var importing = lookup.lookup(ImportController.class);
        var container = importing.importFile(new FileInputStream(arguments[0]), new ImporterGraphML());
        importing.process(container, new DefaultProcessor(), projects.getCurrentWorkspace());
        var model = lookup.lookup(GraphController.class).getGraphModel(projects.getCurrentWorkspace());

        var issues = new ArrayList<String>();
        container.getReport().getIssues(1000).forEachRemaining(issue -> issues.add(issue.getMessage()));
        var columns = new HashMap<String, String>();
        for (var column : model.getNodeTable().toArray()) {
            columns.put(column.getTitle(), column.getTypeClass().getSimpleName());
        }
        var nodes = new ArrayList<Object>();
        for (var node : model.getGraph().getNodes().toArray()) {
            var row = row(node);
            row.put("look", Map.of("x", node.x(), "y", node.y(), "size", node.size(), "rgb", node.getRGBA() & 0xffffff));
            nodes.add(row);
        }
        var edges = new ArrayList<Object>();
        for (var edge : model.getGraph().getEdges().toArray()) {
            var row = row(edge);
            row.put("source", edge.getSource().getId());
            row.put("target", edge.getTarget().getId());
            row.put("directed", edge.isDirected());
            edges.add(row);
        }
        var held = Map.of("issues", issues, "columns", columns, "nodes", nodes, "edges", edges);
        System.out.write(new Gson().toJson(held).getBytes("UTF-8"));
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }

    private static Map<String, Object> row(Element element) {
        var row = new HashMap<String, Object>();
        for (var column : element.getAttributeColumns()) {
            row.put(column.getTitle(), element.getAttribute(column));
        }
        return row;
    }
}
