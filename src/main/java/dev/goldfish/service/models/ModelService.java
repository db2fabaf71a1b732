package dev.goldfish.service.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goldfish.core.formats.ParsedModel;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository.IdempotencyKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.util.DigestUtils;

/** Creates, reads and deletes stored models. A model is stored only if it parses without errors. */
@Service
class ModelService {
    private final ModelRepository repository;
    private final ModelCache cache;
    private final IdempotencyKeyRepository idempotencyKeys;
    private final HeapBudget heapBudget;
    private final Limits limits;

    ModelService(
            ModelRepository repository,
            ModelCache cache,
            IdempotencyKeyRepository idempotencyKeys,
            HeapBudget heapBudget,
            Limits limits) {
        this.repository = repository;
        this.cache = cache;
        this.idempotencyKeys = idempotencyKeys;
        this.heapBudget = heapBudget;
        this.limits = limits;
    }

    ModelResponse createModel(ModelSource source, @Nullable String name, @Nullable String idempotencyKey) {
        IdempotencyKey key = idempotencyKeys.createKey("model", idempotencyKey, () -> computeFingerprint(source, name));
        return getModel(key.findResourceId().orElseGet(() -> parseAndStoreModel(source, name, key)));
    }

    PageResponse<ModelResponse> listModels(PageRequest pageRequest) {
        return repository.findPage(pageRequest);
    }

    ModelResponse getModel(String id) {
        return repository.getSummary(id);
    }

    void deleteModel(String id) {
        repository.deleteById(id);
        cache.evictModel(id);
    }

    private String parseAndStoreModel(ModelSource source, @Nullable String name, IdempotencyKey key) {
        return heapBudget.runWithReservation("The model", reservation -> {
            ParsedModel parsedModel = source.parseModel(limits, reservation);
            String id = repository.insertModel(key, source, newId -> ModelResponse.of(newId, name, parsedModel));
            cache.putModel(id, parsedModel.model());
            return id;
        });
    }

    private static byte[] computeFingerprint(ModelSource source, @Nullable String name) {
        try {
            String contentDigest = DigestUtils.md5DigestAsHex(source.content().getInputStream());
            return (contentDigest + source.options().observeStart() + name).getBytes(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
