package dev.goldfish.service.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Limits;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.security.core.token.Sha512DigestUtils;
import org.springframework.stereotype.Component;

/**
 * Parses stored and inline models on demand. While a model is in use, the same id or JSON returns the same instance.
 */
@Component
public class ModelCache {
    /** The size of a model including its sampling tables, divided by the size without them. */
    public static final double SAMPLING_SIZE_FACTOR = 2.6;

    private static final int KIB = 1024;
    private static final int ENTRY_OVERHEAD_BYTES = 64 * KIB;

    private final ModelRepository repository;
    private final Limits limits;

    /**
     * Keyed by model id, or by the format version and SHA-512 digest of inline JSON. The values are soft references, so the garbage
     * collector can reclaim unused models and they need no heap reservation.
     */
    private final Cache<String, Model> models = Caffeine.newBuilder()
            .softValues()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 2 / KIB)
            .<String, Model>weigher((_, model) -> estimateSizeInKib(model))
            .build();

    ModelCache(ModelRepository repository, Limits limits) {
        this.repository = repository;
        this.limits = limits;
    }

    /** Queries the database even on a cache hit, because another node may have deleted the model. */
    public Model getStoredModel(String id, HeapAccount heapAccount) {
        return getOrParseModel(id, repository.getSource(id), heapAccount);
    }

    public Model getInlineModel(String json, FormatVersion version, HeapAccount heapAccount) {
        byte[] content = json.getBytes(UTF_8);
        ModelSource source = new ModelSource(new ByteArrayResource(content), new ParseOptions(false, version));
        return getOrParseModel(version + ":" + Sha512DigestUtils.shaHex(content), source, heapAccount);
    }

    /** Caches an uploaded model, so that its first use does not parse it again. */
    void putModel(String id, Model model) {
        models.asMap().putIfAbsent(id, model);
    }

    void evictModel(String id) {
        models.invalidate(id);
    }

    private Model getOrParseModel(String key, ModelSource source, HeapAccount heapAccount) {
        return models.get(key, _ -> source.parseModel(limits, heapAccount).model());
    }

    private static int estimateSizeInKib(Model model) {
        return (int) ((ENTRY_OVERHEAD_BYTES + SAMPLING_SIZE_FACTOR * model.getSizeInBytes()) / KIB);
    }
}
