package dev.goldfish.service.evaluations;

import dev.goldfish.core.evaluation.PolicyValue;
import io.swagger.v3.oas.annotations.media.Schema;

@Schema(name = "Evaluation")
record EvaluationResponse(PolicyValue value) {}
