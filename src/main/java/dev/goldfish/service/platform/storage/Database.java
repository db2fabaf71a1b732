package dev.goldfish.service.platform.storage;

import dev.goldfish.service.platform.ApiException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.postgresql.util.PSQLState;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Non-blocking reads and write transactions. SQLite serializes write transactions, so they must be short. */
public final class Database {
    private final JdbcClient writeClient;
    private final JdbcClient readClient;
    private final TransactionTemplate transactionTemplate;
    private final boolean shared;

    /** Bound only inside a transaction. It is not static, because tests run multiple databases in one JVM. */
    private final ScopedValue<List<Runnable>> afterCommitCallbacks = ScopedValue.newInstance();

    Database(DataSource writeDataSource, DataSource readDataSource, boolean shared) {
        this.writeClient = JdbcClient.create(writeDataSource);
        this.readClient = JdbcClient.create(readDataSource);
        this.transactionTemplate = new TransactionTemplate(new JdbcTransactionManager(writeDataSource));
        this.shared = shared;
    }

    /** Returns whether a write failed because it deleted a referenced row or referenced a missing row. */
    public static boolean isForeignKeyViolation(DataAccessException exception) {
        return switch (exception.getMostSpecificCause()) {
            case SQLiteException cause -> cause.getResultCode() == SQLiteErrorCode.SQLITE_CONSTRAINT_FOREIGNKEY;
            case SQLException cause ->
                PSQLState.FOREIGN_KEY_VIOLATION.getState().equals(cause.getSQLState());
            default -> false;
        };
    }

    /** Returns whether other nodes can write to this database. */
    public boolean isShared() {
        return shared;
    }

    /** Returns a client that reads committed data and, inside a transaction, the writes of that transaction. */
    public JdbcClient getReadClient() {
        return afterCommitCallbacks.isBound() ? writeClient : readClient;
    }

    /**
     * Returns the row that {@code statement} selects for {@code id}. If there is none, throws {@link ApiException} with
     * status 404 and a message that names {@code resourceType}, such as "model".
     */
    public <T> T queryById(String resourceType, String statement, String id, RowMapper<T> rowMapper) {
        return getReadClient()
                .sql(statement)
                .param(id)
                .query(rowMapper)
                .optional()
                .orElseThrow(() -> ApiException.notFound(resourceType, id));
    }

    /**
     * Runs {@code action} in a transaction that is durable on return. A nested call joins the enclosing transaction.
     */
    public <T> T callInTransaction(Function<JdbcClient, T> action) {
        if (afterCommitCallbacks.isBound()) {
            return action.apply(writeClient);
        }
        List<Runnable> callbacks = new ArrayList<>();
        T result = ScopedValue.where(afterCommitCallbacks, callbacks)
                .call(() -> transactionTemplate.execute(_ -> action.apply(writeClient)));
        callbacks.forEach(Runnable::run);
        return result;
    }

    /** Like {@link #callInTransaction}, without a result. */
    public void runInTransaction(Consumer<JdbcClient> action) {
        callInTransaction(jdbc -> {
            action.accept(jdbc);
            return true;
        });
    }

    /** Runs {@code callback} after the current transaction has committed and released its connection. */
    public void runAfterCommit(Runnable callback) {
        afterCommitCallbacks.get().add(callback);
    }
}
