package dev.goldfish.service.sessions.work;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import dev.goldfish.service.platform.storage.Database;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.Session.PendingCommand;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.stereotype.Component;

/** The priority queue of session attempts, stored as db-scheduler tasks and shared by all nodes. */
@Component
class WorkQueue {
    static final String TASK_NAME = "session";

    private final Database database;
    private final SchedulerClient schedulerClient;
    private volatile Runnable enqueueListener = () -> {};

    WorkQueue(Database database, DataSource dataSource) {
        this.database = database;
        this.schedulerClient = SchedulerClient.Builder.create(new TransactionAwareDataSourceProxy(dataSource))
                .enablePriority()
                .build();
    }

    /** Call it in the transaction that updates the session, so that the status and the task are committed atomically. */
    void enqueueSession(Session session, Duration delay) {
        session.markQueued();
        TaskInstance<Void> task = new TaskInstance.Builder<Void>(
                        TASK_NAME, FencingToken.of(session).toString())
                .priority(SessionPriority.of(session).rank)
                .build();
        schedulerClient.scheduleIfNotExists(task, Instant.now().plus(delay));
        database.runAfterCommit(enqueueListener);
    }

    /** Requeues a session whose attempt ended without a result, or pauses it if a pause is pending. */
    void requeueOrPauseSession(Session session, Duration delay) {
        if (session.getPendingCommand() == PendingCommand.PAUSE) {
            session.markPaused();
        } else {
            enqueueSession(session, delay);
        }
    }

    /** Returns the highest rank among the due tasks that no worker has picked, or 0 if there is none. */
    int getMaxWaitingPriority() {
        return database.getReadClient()
                .sql(
                        "select priority from scheduled_tasks where not picked and execution_time <= ? order by priority desc limit 1")
                .param(Timestamp.from(Instant.now()))
                .query((row, _) -> row.getInt(1))
                .optional()
                .orElse(0);
    }

    /** {@code listener} runs after each enqueue commits, so that this node's workers need not wait for the next poll. */
    void setEnqueueListener(Runnable listener) {
        enqueueListener = listener;
    }

    /** Call it at startup: if the database is not shared, every picked task belongs to a process that has exited. */
    void expireOrphanedTasks() {
        if (!database.isShared()) {
            database.runInTransaction(jdbc -> jdbc.sql("update scheduled_tasks set last_heartbeat = 0 where picked")
                    .update());
        }
    }
}
