package dev.goldfish.service.live;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.service.platform.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Group commit: calls that arrive during one commit are executed together in the next. The first caller of a group is
 * its leader and runs the commit, so an idle session needs no thread.
 *
 * @param <S> the type of the object that the commands operate on
 */
final class GroupCommit<S> {
    private final Consumer<Consumer<S>> transactionRunner;
    private List<PendingCall<?>> pendingCalls = new ArrayList<>();
    private boolean committing;

    /** {@code transactionRunner} must run its argument in a transaction and return once that is durable. */
    GroupCommit(Consumer<Consumer<S>> transactionRunner) {
        this.transactionRunner = transactionRunner;
    }

    /**
     * Blocks until {@code command} is committed. A command that throws {@link InvalidInputException} or
     * {@link ApiException} must have no side effects; any other exception fails every call in the group.
     */
    <T> T submitCommand(Function<S, T> command) {
        PendingCall<T> call = new PendingCall<>(command);
        if (enqueueCall(call) || call.leadership.join()) {
            commitGroup(drainPendingCalls());
        }
        return call.result.get();
    }

    /** Returns whether the caller is the leader, which is the case if no commit is in progress. */
    private synchronized boolean enqueueCall(PendingCall<?> call) {
        pendingCalls.add(call);
        boolean leader = !committing;
        committing = true;
        return leader;
    }

    private synchronized List<PendingCall<?>> drainPendingCalls() {
        List<PendingCall<?>> group = pendingCalls;
        pendingCalls = new ArrayList<>();
        return group;
    }

    private void commitGroup(List<PendingCall<?>> group) {
        try {
            transactionRunner.accept(target -> group.forEach(call -> call.executeCommand(target)));
        } catch (RuntimeException e) {
            group.forEach(call -> call.setException(e));
        } catch (Error e) {
            group.forEach(call -> call.setException(createUnknownResultException()));
            throw e;
        } finally {
            promoteNextLeader();
            group.forEach(call -> call.leadership.complete(false));
        }
    }

    private synchronized void promoteNextLeader() {
        committing = !pendingCalls.isEmpty();
        if (committing) {
            pendingCalls.getFirst().leadership.complete(true);
        }
    }

    private static ApiException createUnknownResultException() {
        return ApiException.serviceUnavailable("The request may not have been committed; retry it.");
    }

    private final class PendingCall<T> {
        private final Function<S, T> command;

        /** Completes with true if the caller must lead the next commit, or with false once the result is available. */
        private final CompletableFuture<Boolean> leadership = new CompletableFuture<>();

        private Supplier<T> result = () -> {
            throw createUnknownResultException();
        };

        PendingCall(Function<S, T> command) {
            this.command = command;
        }

        void executeCommand(S target) {
            try {
                T value = command.apply(target);
                result = () -> value;
            } catch (InvalidInputException | ApiException e) {
                setException(e);
            }
        }

        void setException(RuntimeException exception) {
            result = () -> {
                throw exception;
            };
        }
    }
}
