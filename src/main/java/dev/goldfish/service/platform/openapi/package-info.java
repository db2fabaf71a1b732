/** Customization of the OpenAPI document that springdoc generates. */
@NullMarked
package dev.goldfish.service.platform.openapi;

import org.jspecify.annotations.NullMarked;
