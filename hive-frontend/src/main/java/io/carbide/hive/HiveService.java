package io.carbide.hive;

import io.carbide.engine.failure.Failures;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TCancelDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TCancelDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TCancelOperationReq;
import org.apache.hive.service.rpc.thrift.TCancelOperationResp;
import org.apache.hive.service.rpc.thrift.TCloseOperationReq;
import org.apache.hive.service.rpc.thrift.TCloseOperationResp;
import org.apache.hive.service.rpc.thrift.TCloseSessionReq;
import org.apache.hive.service.rpc.thrift.TCloseSessionResp;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementResp;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetCatalogsReq;
import org.apache.hive.service.rpc.thrift.TGetCatalogsResp;
import org.apache.hive.service.rpc.thrift.TGetColumnsReq;
import org.apache.hive.service.rpc.thrift.TGetColumnsResp;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceReq;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceResp;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TGetFunctionsReq;
import org.apache.hive.service.rpc.thrift.TGetFunctionsResp;
import org.apache.hive.service.rpc.thrift.TGetInfoReq;
import org.apache.hive.service.rpc.thrift.TGetInfoResp;
import org.apache.hive.service.rpc.thrift.TGetInfoValue;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusReq;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusResp;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysReq;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysResp;
import org.apache.hive.service.rpc.thrift.TGetQueryIdReq;
import org.apache.hive.service.rpc.thrift.TGetQueryIdResp;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataReq;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataResp;
import org.apache.hive.service.rpc.thrift.TGetSchemasReq;
import org.apache.hive.service.rpc.thrift.TGetSchemasResp;
import org.apache.hive.service.rpc.thrift.TGetTableTypesReq;
import org.apache.hive.service.rpc.thrift.TGetTableTypesResp;
import org.apache.hive.service.rpc.thrift.TGetTablesReq;
import org.apache.hive.service.rpc.thrift.TGetTablesResp;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoReq;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoResp;
import org.apache.hive.service.rpc.thrift.THandleIdentifier;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationType;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TRenewDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TRenewDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TSetClientInfoReq;
import org.apache.hive.service.rpc.thrift.TSetClientInfoResp;
import org.apache.hive.service.rpc.thrift.TStatus;

/**
 * Hive's Thrift interface for one connection, whose one thread makes all the calls. Sessions and operations belong to the
 * connection and end with it, so a handle is of no use to anybody else.
 */
final class HiveService implements TCLIService.Iface, AutoCloseable {
    /** Hive's driver always sends this key, and wants it back. */
    static final String FETCH_SIZE = "hive.server2.thrift.resultset.default.fetch.size";

    /** The first with results in columns, from Hive 0.13. */
    private static final TProtocolVersion OLDEST = TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V6;

    private static final TProtocolVersion NEWEST = TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10;
    private static final int MAX_SESSIONS = 64;
    private static final int MAX_OPERATIONS = 1000;
    private static final short FETCH_LOG = 1;

    private record Owned(Operation operation, ClientSession session) {}

    private final Function<TOpenSessionReq, ClientSession> newSession;
    private final Map<THandleIdentifier, ClientSession> sessions = new HashMap<>();
    private final Map<THandleIdentifier, Owned> operations = new HashMap<>();

    HiveService(Function<TOpenSessionReq, ClientSession> newSession) {
        this.newSession = newSession;
    }

    boolean hasSession() {
        return !sessions.isEmpty();
    }

    @Override
    public TOpenSessionResp OpenSession(TOpenSessionReq request) {
        TProtocolVersion version = ObjectUtils.min(request.getClient_protocol(), NEWEST);
        return reply(status -> new TOpenSessionResp(status, version), response -> {
            if (version.compareTo(OLDEST) < 0) {
                throw ErrorCode.NOT_SUPPORTED.error("The driver is too old; use that of Hive 0.13 or later");
            }
            if (sessions.size() >= MAX_SESSIONS) {
                throw ErrorCode.TOO_MANY_REQUESTS.error("A connection may have %d sessions", MAX_SESSIONS);
            }
            ClientSession session = newSession.apply(request);
            try {
                session.configure(Objects.requireNonNullElse(request.getConfiguration(), Map.of()));
            } catch (RuntimeException e) {
                session.close();
                throw e;
            }
            THandleIdentifier id = newId();
            sessions.put(id, session);
            response.setSessionHandle(new TSessionHandle(id));
            response.setConfiguration(Map.of(FETCH_SIZE, "1000"));
        });
    }

    @Override
    public TCloseSessionResp CloseSession(TCloseSessionReq request) {
        return reply(TCloseSessionResp::new, response -> {
            ClientSession session = sessionOf(request.getSessionHandle());
            sessions.values().remove(session);
            end(session);
        });
    }

    @Override
    public TGetInfoResp GetInfo(TGetInfoReq request) {
        TGetInfoValue value =
                switch (request.getInfoType()) {
                    case CLI_SERVER_NAME, CLI_DBMS_NAME -> TGetInfoValue.stringValue("Carbide");
                    case CLI_DBMS_VER -> TGetInfoValue.stringValue(org.apache.spark.package$.MODULE$.SPARK_VERSION());
                    case CLI_MAX_COLUMN_NAME_LEN, CLI_MAX_SCHEMA_NAME_LEN, CLI_MAX_TABLE_NAME_LEN ->
                        TGetInfoValue.lenValue(128);
                    default -> TGetInfoValue.stringValue("");
                };
        return reply(status -> new TGetInfoResp(status, value), response -> sessionOf(request.getSessionHandle()));
    }

    @Override
    public TSetClientInfoResp SetClientInfo(TSetClientInfoReq request) {
        return reply(TSetClientInfoResp::new, response -> Optional.ofNullable(request.getConfiguration())
                .map(info -> info.get("ApplicationName"))
                .ifPresent(sessionOf(request.getSessionHandle())::name));
    }

    @Override
    public TExecuteStatementResp ExecuteStatement(TExecuteStatementReq request) {
        return reply(TExecuteStatementResp::new, response -> {
            ClientSession session = sessionWithRoom(request.getSessionHandle());
            Operation started = session.start(
                    request.getStatement(),
                    Objects.requireNonNullElse(request.getConfOverlay(), Map.of()),
                    request.getQueryTimeout());
            boolean hasRows = request.isRunAsync()
                    ? started.likelyHasRows()
                    : !started.rows().columns().isEmpty();
            response.setOperationHandle(
                    new TOperationHandle(keep(started, session), TOperationType.EXECUTE_STATEMENT, hasRows));
        });
    }

    @Override
    public TGetTypeInfoResp GetTypeInfo(TGetTypeInfoReq request) {
        return reply(
                TGetTypeInfoResp::new,
                response -> response.setOperationHandle(
                        list(request.getSessionHandle(), TOperationType.GET_TYPE_INFO, any -> JdbcListings.types())));
    }

    @Override
    public TGetCatalogsResp GetCatalogs(TGetCatalogsReq request) {
        return reply(
                TGetCatalogsResp::new,
                response -> response.setOperationHandle(
                        list(request.getSessionHandle(), TOperationType.GET_CATALOGS, any -> JdbcListings.catalogs())));
    }

    @Override
    public TGetSchemasResp GetSchemas(TGetSchemasReq request) {
        return reply(
                TGetSchemasResp::new,
                response -> response.setOperationHandle(list(
                        request.getSessionHandle(),
                        TOperationType.GET_SCHEMAS,
                        all -> all.schemas(request.getSchemaName()))));
    }

    @Override
    public TGetTablesResp GetTables(TGetTablesReq request) {
        return reply(
                TGetTablesResp::new,
                response -> response.setOperationHandle(list(
                        request.getSessionHandle(),
                        TOperationType.GET_TABLES,
                        all -> all.tables(request.getSchemaName(), request.getTableName(), request.getTableTypes()))));
    }

    @Override
    public TGetTableTypesResp GetTableTypes(TGetTableTypesReq request) {
        return reply(
                TGetTableTypesResp::new,
                response -> response.setOperationHandle(list(
                        request.getSessionHandle(), TOperationType.GET_TABLE_TYPES, any -> JdbcListings.tableTypes())));
    }

    @Override
    public TGetColumnsResp GetColumns(TGetColumnsReq request) {
        return reply(
                TGetColumnsResp::new,
                response -> response.setOperationHandle(list(
                        request.getSessionHandle(),
                        TOperationType.GET_COLUMNS,
                        all -> all.columns(request.getSchemaName(), request.getTableName(), request.getColumnName()))));
    }

    @Override
    public TGetFunctionsResp GetFunctions(TGetFunctionsReq request) {
        return reply(
                TGetFunctionsResp::new,
                response -> response.setOperationHandle(list(
                        request.getSessionHandle(),
                        TOperationType.GET_FUNCTIONS,
                        all -> all.functions(request.getFunctionName()))));
    }

    @Override
    public TGetPrimaryKeysResp GetPrimaryKeys(TGetPrimaryKeysReq request) {
        return reply(
                TGetPrimaryKeysResp::new,
                response -> response.setOperationHandle(
                        list(request.getSessionHandle(), TOperationType.UNKNOWN, any -> JdbcListings.primaryKeys())));
    }

    @Override
    public TGetCrossReferenceResp GetCrossReference(TGetCrossReferenceReq request) {
        return reply(
                TGetCrossReferenceResp::new,
                response -> response.setOperationHandle(
                        list(request.getSessionHandle(), TOperationType.UNKNOWN, any -> JdbcListings.foreignKeys())));
    }

    @Override
    public TGetOperationStatusResp GetOperationStatus(TGetOperationStatusReq request) {
        try {
            return operationOf(request.getOperationHandle()).status(request.isGetProgressUpdate());
        } catch (CarbideException e) {
            return new TGetOperationStatusResp(Statuses.of(e));
        }
    }

    @Override
    public TGetQueryIdResp GetQueryId(TGetQueryIdReq request) {
        Owned owned = operations.get(request.getOperationHandle().getOperationId());
        return new TGetQueryIdResp(owned == null ? "" : owned.operation().queryId());
    }

    @Override
    public TCancelOperationResp CancelOperation(TCancelOperationReq request) {
        return reply(TCancelOperationResp::new, response -> operationOf(request.getOperationHandle())
                .cancel());
    }

    @Override
    public TCloseOperationResp CloseOperation(TCloseOperationReq request) {
        return reply(TCloseOperationResp::new, response -> {
            operationOf(request.getOperationHandle()).close();
            operations.remove(request.getOperationHandle().getOperationId());
        });
    }

    @Override
    public TGetResultSetMetadataResp GetResultSetMetadata(TGetResultSetMetadataReq request) {
        return reply(
                TGetResultSetMetadataResp::new,
                response -> response.setSchema(HiveTypes.schemaOf(
                        operationOf(request.getOperationHandle()).rows().columns())));
    }

    @Override
    public TFetchResultsResp FetchResults(TFetchResultsReq request) {
        return reply(TFetchResultsResp::new, response -> {
            Operation operation = operationOf(request.getOperationHandle());
            TFetchOrientation from = request.getOrientation();
            boolean isLog = request.getFetchType() == FETCH_LOG;
            Rows rows = isLog ? operation.log(from) : operation.rows();
            if (from != TFetchOrientation.FETCH_NEXT && !(from == TFetchOrientation.FETCH_FIRST && rows.isAtStart())) {
                throw ErrorCode.NOT_SUPPORTED.error("A result can be read once, from its first row to its last");
            }
            response.setResults(rows.nextPage(isLog ? Long.MAX_VALUE : request.getMaxRows()));
            response.setHasMoreRows(rows.hasMore());
        });
    }

    @Override
    public TGetDelegationTokenResp GetDelegationToken(TGetDelegationTokenReq request) {
        return new TGetDelegationTokenResp(noKerberos());
    }

    @Override
    public TCancelDelegationTokenResp CancelDelegationToken(TCancelDelegationTokenReq request) {
        return new TCancelDelegationTokenResp(noKerberos());
    }

    @Override
    public TRenewDelegationTokenResp RenewDelegationToken(TRenewDelegationTokenReq request) {
        return new TRenewDelegationTokenResp(noKerberos());
    }

    private static TStatus noKerberos() {
        return Statuses.of(ErrorCode.NOT_SUPPORTED.error("Delegation tokens need Kerberos, which is not supported"));
    }

    private static <R> R reply(Function<TStatus, R> create, Consumer<R> work) {
        try {
            R response = create.apply(Statuses.success());
            work.accept(response);
            return response;
        } catch (Exception | OutOfMemoryError e) {
            // Spark throws checked exceptions that it does not declare.
            return create.apply(Statuses.of(Failures.classify(e)));
        }
    }

    private TOperationHandle list(TSessionHandle handle, TOperationType type, Function<JdbcListings, Rows> listing) {
        ClientSession session = sessionWithRoom(handle);
        return new TOperationHandle(
                keep(Operation.finished(listing.apply(new JdbcListings(session)), List.of()), session), type, true);
    }

    private THandleIdentifier keep(Operation operation, ClientSession session) {
        THandleIdentifier id = newId();
        operations.put(id, new Owned(operation, session));
        return id;
    }

    /** Clients read both halves as UUIDs. */
    private static THandleIdentifier newId() {
        return new THandleIdentifier(randomUuid(), randomUuid());
    }

    private static ByteBuffer randomUuid() {
        UUID id = UUID.randomUUID();
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .flip();
    }

    private ClientSession sessionOf(TSessionHandle handle) {
        return Optional.ofNullable(sessions.get(handle.getSessionId()))
                .orElseThrow(() -> ErrorCode.SESSION_NOT_FOUND.error("This connection has no such session"));
    }

    private ClientSession sessionWithRoom(TSessionHandle handle) {
        if (operations.size() >= MAX_OPERATIONS) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                    "A connection may have %,d statements and listings open; close some", MAX_OPERATIONS);
        }
        return sessionOf(handle);
    }

    private Operation operationOf(TOperationHandle handle) {
        return Optional.ofNullable(operations.get(handle.getOperationId()))
                .map(Owned::operation)
                .orElseThrow(() -> ErrorCode.QUERY_NOT_FOUND.error("The statement has been closed"));
    }

    private void end(ClientSession session) {
        operations.values().stream().filter(owned -> owned.session() == session).forEach(owned -> owned.operation()
                .close());
        operations.values().removeIf(owned -> owned.session() == session);
        session.close();
    }

    /** Cancels whatever still runs. */
    @Override
    public void close() {
        sessions.values().forEach(this::end);
        sessions.clear();
    }
}
