package dev.goldfish.core.formats;

import dev.goldfish.core.model.Model;
import java.util.List;

/** A parsed model, with warnings about content that is valid but probably unintended. */
public record ParsedModel(Model model, List<String> warnings) {}
