package dev.goldfish.service.evaluations;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.training.BaselineCache;
import dev.goldfish.service.problems.ProblemResolver;
import java.util.Objects;
import org.springframework.stereotype.Service;

/** Computes policy values and baselines synchronously, without a session. */
@Service
class EvaluationService {
    private final ProblemResolver problemResolver;
    private final PolicyResolver policyResolver;
    private final Limits limits;

    EvaluationService(ProblemResolver problemResolver, PolicyResolver policyResolver, Limits limits) {
        this.problemResolver = problemResolver;
        this.policyResolver = policyResolver;
        this.limits = limits;
    }

    EvaluationResponse evaluatePolicy(EvaluationRequest request) {
        long seed = Objects.requireNonNullElse(request.seed(), 0L);
        return problemResolver.runWithProblem(request, (problem, heapAccount) -> {
            OptimalityCriterion criterion = problem.resolveCriterion(request.objective(), request.discount());
            Policy policy = policyResolver.resolvePolicy(request.policy(), problem, heapAccount);
            return new EvaluationResponse(
                    PolicyEvaluator.evaluatePolicy(problem, policy, criterion.discount(), seed, heapAccount));
        });
    }

    BaselinesResponse computeBaselines(BaselinesRequest request) {
        return problemResolver.runWithProblem(request, (problem, heapAccount) -> {
            Memoryless.of(problem.getSpaces(), limits); // Throws if a memoryless policy exceeds the entry limit.
            OptimalityCriterion criterion = problem.resolveCriterion(request.objective(), request.discount());
            return BaselinesResponse.of(BaselineCache.getOrCompute(problem, criterion, heapAccount));
        });
    }
}
