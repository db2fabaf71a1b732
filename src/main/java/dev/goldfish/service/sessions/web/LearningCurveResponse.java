package dev.goldfish.service.sessions.web;

import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.training.LearningCurve.CurvePoint;
import dev.goldfish.service.sessions.SessionStatus;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The learning curve, in the units of the objective. */
@Schema(name = "Curve")
record LearningCurveResponse(SessionStatus status, @Nullable Objective objective, List<CurvePoint> points) {}
