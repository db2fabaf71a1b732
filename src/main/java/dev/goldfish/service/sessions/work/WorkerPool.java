package dev.goldfish.service.sessions.work;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.ExecutionContext;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.goldfish.service.platform.storage.IdGenerator;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** This node's worker threads. db-scheduler assigns tasks to them, and detects tasks whose node missed its heartbeats. */
@Component
class WorkerPool implements SmartLifecycle {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_MISSED_HEARTBEATS = 5;

    private final WorkQueue queue;
    private final AttemptRunner attemptRunner;
    private final Scheduler scheduler;

    WorkerPool(DataSource dataSource, WorkQueue queue, AttemptRunner attemptRunner, WorkerProperties properties) {
        this.queue = queue;
        this.attemptRunner = attemptRunner;
        this.scheduler = Scheduler.create(dataSource, createTask())
                .schedulerName(new SchedulerName.Fixed(IdGenerator.generateId()))
                .threads(properties.workers())
                .enablePriority()
                .pollingInterval(POLL_INTERVAL)
                .heartbeatInterval(properties.deadAfter().dividedBy(MAX_MISSED_HEARTBEATS))
                .missedHeartbeatsLimit(MAX_MISSED_HEARTBEATS)
                .shutdownMaxWait(SHUTDOWN_TIMEOUT)
                .failureLogging(LogLevel.DEBUG, false)
                .build();
        queue.setEnqueueListener(scheduler::triggerCheckForDueExecutions);
    }

    /** A task is removed after any outcome. A session that continues has already been enqueued with a new token. */
    private Task<Void> createTask() {
        return Tasks.oneTime(WorkQueue.TASK_NAME)
                .onFailure((failedExecution, operations) -> {
                    attemptRunner.handleFailure(
                            parseToken(failedExecution),
                            failedExecution.getCause().orElseThrow());
                    operations.remove();
                })
                .onDeadExecution((deadExecution, operations) -> {
                    attemptRunner.handleCrash(parseToken(deadExecution), "the node stopped sending heartbeats");
                    operations.remove();
                })
                .execute((_, context) -> executeTask(context));
    }

    private void executeTask(ExecutionContext context) {
        attemptRunner.runAttempt(
                FencingToken.parse(context.getExecution().getId()), context.getSchedulerState()::isShuttingDown);
    }

    private static FencingToken parseToken(ExecutionComplete completedExecution) {
        return FencingToken.parse(completedExecution.getExecution().getId());
    }

    @Override
    public void start() {
        queue.expireOrphanedTasks();
        scheduler.start();
    }

    /** Blocks until every running session has written a checkpoint and been requeued. */
    @Override
    public void stop() {
        scheduler.stop();
    }

    @Override
    public boolean isRunning() {
        return scheduler.getSchedulerState().isStarted()
                && !scheduler.getSchedulerState().isShuttingDown();
    }
}
