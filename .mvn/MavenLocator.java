import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Prints the Maven executable for mvnw and mvnw.cmd: the one on PATH if it is 3.10 or newer, otherwise a download in
 * ~/.m2/wrapper. MVNW_ARCHIVE_URL selects a mirror of Apache's archive.
 */
class MavenLocator {
    private static final String VERSION = "3.10.3";
    private static final String DISTRIBUTION = "apache-maven-" + VERSION;
    private static final String ARCHIVE_URL =
            System.getenv().getOrDefault("MVNW_ARCHIVE_URL", "https://archive.apache.org/dist/maven");
    private static final Pattern SUPPORTED_VERSION = Pattern.compile("Apache Maven (3\\.[1-9]\\d|[4-9])\\.");
    private static final String EXECUTABLE = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";

    static void main() throws IOException, NoSuchAlgorithmException {
        Optional<Path> installed = findOnPath();
        IO.println(installed.isPresent() && isSupported(installed.get()) ? installed.get() : installMaven());
    }

    private static Optional<Path> findOnPath() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(directory -> new File(directory, EXECUTABLE))
                .filter(File::canExecute)
                .findFirst()
                .map(File::toPath);
    }

    private static boolean isSupported(Path executable) throws IOException {
        Process process = new ProcessBuilder(executable.toString(), "--version", "--batch-mode")
                .redirectErrorStream(true)
                .start();
        return SUPPORTED_VERSION.matcher(process.inputReader().readAllAsString()).find();
    }

    private static Path installMaven() throws IOException, NoSuchAlgorithmException {
        Path home = Path.of(System.getProperty("user.home"), ".m2", "wrapper", DISTRIBUTION);
        if (Files.notExists(home)) {
            System.err.println("Downloading Maven " + VERSION);
            byte[] archive = downloadVerified("%s/maven-3/%s/binaries/%s-bin.zip".formatted(ARCHIVE_URL, VERSION, DISTRIBUTION));
            // The final rename is atomic, so an interrupted run leaves no partial installation.
            Path staging = Files.createTempDirectory(Files.createDirectories(home.getParent()), "download");
            extractDistribution(Files.write(staging.resolve("maven.zip"), archive), staging);
            staging.resolve(DISTRIBUTION, "bin", EXECUTABLE).toFile().setExecutable(true);
            Files.move(staging.resolve(DISTRIBUTION), home);
            Files.delete(staging.resolve("maven.zip"));
            Files.delete(staging);
        }
        return home.resolve("bin", EXECUTABLE);
    }

    private static byte[] downloadVerified(String url) throws IOException, NoSuchAlgorithmException {
        byte[] archive = downloadBytes(url);
        String actual = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(archive));
        String expected = new String(downloadBytes(url + ".sha512"), StandardCharsets.UTF_8).strip();
        if (!expected.startsWith(actual)) {
            throw new IOException("SHA-512 of %s is %s; expected %s.".formatted(url, actual, expected));
        }
        return archive;
    }

    private static byte[] downloadBytes(String url) throws IOException {
        try (InputStream stream = URI.create(url).toURL().openStream()) {
            return stream.readAllBytes();
        }
    }

    private static void extractDistribution(Path zipFile, Path directory) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(zipFile);
                Stream<Path> entries = Files.walk(zip.getPath(DISTRIBUTION))) {
            for (Path entry : entries.toList()) {
                Files.copy(entry, directory.resolve(entry.toString()));
            }
        }
    }
}
