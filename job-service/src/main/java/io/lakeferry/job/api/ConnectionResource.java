package io.lakeferry.job.api;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.NamedConnection;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.plan.Sample;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.job.Coordinator;
import io.lakeferry.job.Names;
import io.lakeferry.job.Probes;
import io.lakeferry.job.state.SavedConnections;
import io.lakeferry.job.state.SavedJobs;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.server.access.AccessRole;
import io.lakeferry.server.access.Caller;
import io.lakeferry.server.access.Requires;
import io.lakeferry.server.http.Page;
import io.lakeferry.server.http.QueryValues;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/connections")
@Produces(MediaType.APPLICATION_JSON)
@Requires(AccessRole.ADMIN)
public class ConnectionResource {
    /**
     * @param url without its options, unless an admin asks
     * @param password and {@code accessToken} only if they are references
     */
    public record ConnectionView(
            String name,
            String url,
            @Nullable String user,
            @Nullable String password,
            @Nullable String accessToken,
            boolean hasSecret,
            @Nullable String pool) {}

    /** Either a table or a query. */
    public record PreviewRequest(
            @Nullable String table,
            @Nullable String query,
            @Nullable Integer rows) {}

    public record ColumnsRequest(@Nullable List<String> tables) {}

    private static final int MAX_TABLES = 100;
    private static final int USUAL_ROWS = 20;
    private static final int MAX_QUERY_CHARACTERS = 100_000;

    private final Coordinator coordinator;
    private final Probes probes;
    private final Secrets secrets;

    @Inject
    ConnectionResource(Coordinator coordinator, Probes probes, Secrets secrets) {
        this.coordinator = coordinator;
        this.probes = probes;
        this.secrets = secrets;
    }

    @GET
    @Requires(AccessRole.VIEWER)
    @Operation(summary = "List the connections, without their secrets")
    public Page<ConnectionView> list(@Context RoutingContext context) {
        boolean admin = Caller.of(context).role() == AccessRole.ADMIN;
        return Page.whole(coordinator.read(state -> state.connections().all()).stream()
                .map(stored -> view(stored, admin))
                .toList());
    }

    private ConnectionView view(SavedConnections.Stored stored, boolean admin) {
        boolean hasSecret = stored.password() != null || stored.accessToken() != null;
        return admin
                ? new ConnectionView(
                        stored.name(),
                        stored.url(),
                        stored.user(),
                        reference(stored.password()),
                        reference(stored.accessToken()),
                        hasSecret,
                        stored.pool())
                : new ConnectionView(
                        stored.name(),
                        new Endpoint("", stored.url(), null, null, "/").displayUrl(),
                        null,
                        null,
                        null,
                        hasSecret,
                        stored.pool());
    }

    private @Nullable String reference(@Nullable String encrypted) {
        return encrypted == null
                ? null
                : secrets.decrypt(encrypted, String.class)
                        .filter(Endpoint::isReference)
                        .orElse(null);
    }

    @PUT
    @Path("{name}")
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(
            summary = "Save a connection",
            description = "A secret that is left out stays, unless url or pool change. An empty one is removed.")
    public ConnectionView save(String name, @Nullable ConnectionInput input) {
        Names.requireUsable(name);
        ConnectionInput given = requireNonNullElse(input, ConnectionInput.EMPTY);
        coordinator.update(state -> {
            state.connections().put(given.over(name, state.connections().findStored(name), secrets));
            // Refuses a change that a job's path does not fit.
            state.jobs().using(name).forEach(job -> state.jobs().definition(job.name()));
        });
        return view(
                coordinator.read(state -> state.connections().findStored(name)).orElseThrow(), true);
    }

    @DELETE
    @Path("{name}")
    @Operation(summary = "Delete a connection that no job names")
    public void delete(String name) {
        coordinator.update(state -> {
            List<SavedJobs.SavedJob> users = state.jobs().using(name);
            if (!users.isEmpty()) {
                throw ErrorCode.CONFLICT.exception(
                        "the job " + users.get(0).name() + " uses this connection", "Change or delete that job first.");
            }
            state.connections().remove(name);
        });
    }

    @POST
    @Path("{name}/test")
    @Requires(AccessRole.OPERATOR)
    @Operation(
            summary = "Have a worker connect",
            description =
                    "side is source or destination; by default a database is tested as a source, and a folder as a destination.")
    public void test(String name, @RestQuery @Nullable String side) {
        NamedConnection connection = find(name);
        TableList.Side usual = connection.endpoint().url().matches("(?s)(jdbc:|\\$\\{).*")
                ? TableList.Side.SOURCE
                : TableList.Side.DESTINATION;
        probes.test(connection, requireNonNullElse(QueryValues.choice("side", side, TableList.Side.class), usual));
    }

    @GET
    @Path("{name}/tables")
    @Requires(AccessRole.OPERATOR)
    @Operation(summary = "List the tables and views, as a job names them")
    public Page<String> tables(String name, @RestQuery @Nullable String search) {
        String wanted = Column.fold(requireNonNullElse(search, ""));
        return Page.whole(probes.tables(find(name)).stream()
                .map(TableName::toString)
                .filter(table -> Column.fold(table).contains(wanted))
                .sorted()
                .toList());
    }

    @POST
    @Path("{name}/columns")
    @Consumes(MediaType.APPLICATION_JSON)
    @Requires(AccessRole.OPERATOR)
    @Operation(summary = "List the columns of up to 100 tables, in their order")
    public Page<Sample> columns(String name, @Nullable ColumnsRequest request) {
        if (request == null || request.tables() == null || request.tables().size() > MAX_TABLES) {
            throw QueryValues.invalid("tables", "List up to " + MAX_TABLES + " names.");
        }
        return Page.whole(
                probes
                        .sample(
                                find(name),
                                request.tables().stream()
                                        .map(ConnectionResource::tableName)
                                        .toList(),
                                0)
                        .stream()
                        .map(sample -> sample.error() == null
                                ? sample
                                : new Sample(
                                        List.of(),
                                        null,
                                        List.of(),
                                        sample.error().withDetail(null)))
                        .toList());
    }

    @POST
    @Path("{name}/preview")
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(summary = "Show the columns and up to 100 first rows of a table or query")
    public Sample preview(String name, @Nullable PreviewRequest request) {
        if (request == null || (request.table() == null) == (request.query() == null)) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "a preview needs exactly one of table and query", "Send {\"table\": \"public.sales\"}.");
        }
        int rows = requireNonNullElse(request.rows(), USUAL_ROWS);
        if (rows < 0 || rows > Sample.MAX_ROWS) {
            throw QueryValues.invalid("rows", "A preview has 0 to " + Sample.MAX_ROWS + " rows.");
        }
        String query = request.query();
        if (query != null && (query.isBlank() || query.length() > MAX_QUERY_CHARACTERS)) {
            throw QueryValues.invalid("query", "Give SQL of at most 100,000 characters.");
        }
        Sample sample = query == null
                ? probes.sample(find(name), List.of(tableName(request.table())), rows)
                        .get(0)
                : probes.sample(find(name), new Relation.Query(query), rows);
        if (sample.error() != null) {
            throw sample.error().exception();
        }
        return sample;
    }

    private static NamePattern tableName(@Nullable String typed) {
        return NamePattern.parse(requireNonNullElse(typed, ""))
                .filter(pattern -> !pattern.hasWildcard())
                .orElseThrow(() -> QueryValues.invalid("table", "Write name or schema.name, as in a job's 'from'."));
    }

    private NamedConnection find(String name) {
        return coordinator.read(state -> state.connections().get(name));
    }
}
