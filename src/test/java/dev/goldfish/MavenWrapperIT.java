package dev.goldfish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs mvnw with a fake Maven on PATH and a fake distribution in a local mirror. */
@DisabledOnOs(OS.WINDOWS)
class MavenWrapperIT {
    private static final String VERSION = "3.10.3";

    @TempDir
    private Path directory;

    @Test
    void usesSupportedMavenOnPath() throws IOException {
        assertThat(runWrapper("3.10.0")).endsWith("Apache Maven 3.10.0 two words\n");
    }

    @Test
    void downloadsMavenOnceIfInstalledVersionIsTooOld() throws IOException {
        Path archive = createDistribution();
        assertThat(runWrapper("3.9.11")).endsWith("downloaded two words\n");

        Files.delete(archive);
        assertThat(runWrapper("3.9.11")).endsWith("downloaded two words\n");
    }

    @Test
    void rejectsDownloadWithWrongChecksum() throws IOException {
        Files.writeString(createDistribution(), "corrupt");

        assertThatThrownBy(() -> runWrapper("3.9.11")).hasMessageContaining("SHA-512");
        assertThat(directory.resolve(".m2")).doesNotExist();
    }

    private Path createDistribution() throws IOException {
        Path archive = Files.createDirectories(directory.resolve("maven-3", VERSION, "binaries"))
                .resolve("apache-maven-" + VERSION + "-bin.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry("apache-maven-" + VERSION + "/bin/mvn"));
            zip.write(createEchoScript("downloaded").getBytes(StandardCharsets.UTF_8));
        }
        Files.writeString(Path.of(archive + ".sha512"), DigestUtils.sha512Hex(Files.readAllBytes(archive)));
        return archive;
    }

    private String runWrapper(String installedVersion) throws IOException {
        Path installed =
                Files.writeString(directory.resolve("mvn"), createEchoScript("Apache Maven " + installedVersion));
        assertThat(installed.toFile().setExecutable(true)).isTrue();
        return ProcessRunner.runCommand(
                Path.of("."),
                "env",
                "PATH=" + directory + File.pathSeparator + System.getenv("PATH"),
                "JAVA_TOOL_OPTIONS=-Duser.home=" + directory,
                "MVNW_ARCHIVE_URL=" + directory.toUri(),
                "./mvnw",
                "two words");
    }

    private static String createEchoScript(String prefix) {
        return "#!/bin/sh\necho \"" + prefix + " $1\"\n";
    }
}
