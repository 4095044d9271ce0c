import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.jena.query.*;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFDataMgr;
import org.apache.jena.sparql.core.DatasetDescription;
import org.apache.jena.sparql.core.DynamicDatasets;

/**
 * Jena's query engine behind the SPARQL protocol, since Debian does not package Fuseki.
 * POST /sparql takes a form-encoded query. PUT /data replaces the dataset with N-Quads.
 */
public class JenaServer {
    static Dataset data = DatasetFactory.create();

    public static void main(String[] arguments) throws IOException {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", JenaServer::handle);
        server.start();
        System.out.println("Listening on " + server.getAddress().getPort() + ".");
    }

    static void handle(HttpExchange exchange) throws IOException {
        var reply = new ByteArrayOutputStream();
        int status = 200;
        try {
            if (exchange.getRequestMethod().equals("PUT")) {
                data = DatasetFactory.create();
                RDFDataMgr.read(data, exchange.getRequestBody(), Lang.NQUADS);
            } else {
                String form = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
                String type = answer(form + "&" + exchange.getRequestURI().getRawQuery(), reply);
                exchange.getResponseHeaders().set("Content-Type", type);
            }
        } catch (RuntimeException error) {
            status = error instanceof QueryParseException ? 400 : 500;
            reply.reset();
            reply.writeBytes(error.toString().getBytes(StandardCharsets.UTF_8));
        }
        exchange.sendResponseHeaders(status, reply.size());
        try (var body = exchange.getResponseBody()) {
            reply.writeTo(body);
        }
    }

    static String answer(String form, ByteArrayOutputStream reply) {
        Query query = QueryFactory.create(values(form, "query").get(0), Syntax.syntaxSPARQL_11);
        var graphs = DatasetDescription.create(values(form, "default-graph-uri"), values(form, "named-graph-uri"));
        Dataset dataset = graphs.isEmpty() ? data : DynamicDatasets.dynamicDataset(graphs, data, false);
        try (QueryExecution execution = QueryExecutionFactory.create(query, dataset)) {
            if (query.isAskType()) {
                ResultSetFormatter.outputAsJSON(reply, execution.execAsk());
            } else if (query.isSelectType()) {
                ResultSetFormatter.outputAsJSON(reply, execution.execSelect());
            } else {
                var triples = query.isConstructType() ? execution.execConstruct() : execution.execDescribe();
                RDFDataMgr.write(reply, triples, Lang.NTRIPLES);
                return "application/n-triples";
            }
        }
        return "application/sparql-results+json";
    }

    static List<String> values(String form, String name) {
        var values = new ArrayList<String>();
        for (String field : form.split("&")) {
            if (field.startsWith(name + "=")) {
                values.add(URLDecoder.decode(field.substring(name.length() + 1), StandardCharsets.UTF_8));
            }
        }
        return values;
    }
}
