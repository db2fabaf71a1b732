package dev.goldfish.ops;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The {@code services} section of docker-compose.yml, keyed by service name. */
record ComposeFile(JsonNode services) {
    static ComposeFile load() throws IOException {
        return new ComposeFile(readYaml("docker-compose.yml").get("services"));
    }

    static JsonNode readYaml(String path) throws IOException {
        Object document = new Yaml().load(Files.readString(Path.of(path)));
        return JsonMapper.shared().valueToTree(document);
    }

    Map<String, String> getEnvironment(String serviceName) {
        return services.get(serviceName)
                .get("environment")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, variable -> variable.getValue().asString()));
    }
}
