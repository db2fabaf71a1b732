package dev.goldfish.service.platform;

import java.util.Objects;

/** The {@code Implementation-Version} of the jar manifest, or "unpackaged" outside a jar. */
public final class BuildVersion {
    public static final String VERSION =
            Objects.requireNonNullElse(BuildVersion.class.getPackage().getImplementationVersion(), "unpackaged");

    private BuildVersion() {}
}
