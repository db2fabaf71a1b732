package dev.goldfish.service.models;

import dev.goldfish.core.formats.ExportFormat;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.service.platform.HeapBudget;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Service;

/** Streams a model file to an HTTP response. */
@Service
public class ModelExportService {
    private final HeapBudget heapBudget;

    ModelExportService(HeapBudget heapBudget) {
        this.heapBudget = heapBudget;
    }

    /**
     * Loads a model and writes it under one heap reservation.
     *
     * @param modelLoader may be called again if the reservation cannot grow
     * @param baseName the file name without its extension
     */
    public void exportModel(
            Function<HeapAccount, Model> modelLoader,
            String baseName,
            ExportFormat format,
            HttpServletResponse response) {
        heapBudget.runWithReservation("The model", reservation -> {
            Model model = modelLoader.apply(reservation);
            reservation.setUsedBytes((double) model.getSizeInBytes());
            format.checkExportable(model);
            response.setContentType(format == ExportFormat.JSON ? "application/json" : "text/plain;charset=UTF-8");
            response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "inline; filename=" + baseName + "." + format);
            try {
                format.writeModel(model, response.getOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return model;
        });
    }
}
