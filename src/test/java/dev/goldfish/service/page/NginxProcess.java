package dev.goldfish.service.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.ProcessRunner;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs nginx as a single process on a free loopback port. */
final class NginxProcess implements AutoCloseable {
    private final Process process;
    private final int port;

    /** {@code serverBlock} must listen on 127.0.0.1:8000 and proxy to 127.0.0.1:8080; both ports are replaced. */
    NginxProcess(Path directory, String serverBlock, ApiClient serviceClient) throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        assertThat(serverBlock).contains("listen 127.0.0.1:8000;", "proxy_pass http://127.0.0.1:8080");
        Files.writeString(
                directory.resolve("nginx.conf"),
                buildConfiguration(
                        serverBlock.replace(":8000", ":" + port).replace(":8080", ":" + serviceClient.port())));
        Path executable = ProcessRunner.findExecutable("nginx").orElse(Path.of("/usr/sbin/nginx"));
        Path logFile = directory.resolve("log");
        process = new ProcessBuilder(executable.toString(), "-p", directory + "/", "-c", "nginx.conf", "-e", "stderr")
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        // nginx writes the PID file after it has opened the port.
        SessionClient.waitUntil(() -> Files.exists(directory.resolve("nginx.pid")) || !process.isAlive());
        assertThat(process.isAlive()).as(Files.readString(logFile)).isTrue();
    }

    private static String buildConfiguration(String serverBlock) {
        return """
                daemon off;
                master_process off;
                pid nginx.pid;
                events {}
                http {
                    access_log off;
                    client_body_temp_path body;
                    proxy_temp_path proxy;
                    fastcgi_temp_path fastcgi;
                    uwsgi_temp_path uwsgi;
                    scgi_temp_path scgi;
                    %s
                }
                """.formatted(serverBlock);
    }

    ApiClient getClient() {
        return new ApiClient(port);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
