package dev.goldfish.service.platform.json;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;

/** Makes each component of a Goldfish record required in JSON unless it is {@link Nullable}. */
public final class RequiredFieldIntrospector extends NopAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    public static boolean isRequired(Class<?> declaringClass, AnnotatedType componentType) {
        return declaringClass.isRecord()
                && declaringClass.getName().startsWith("dev.goldfish.")
                && !componentType.isAnnotationPresent(Nullable.class);
    }

    @Override
    public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated annotated) {
        boolean required = annotated instanceof AnnotatedParameter parameter
                && parameter.getMember() instanceof Constructor<?> constructor
                && isRequired(
                        constructor.getDeclaringClass(),
                        constructor.getAnnotatedParameterTypes()[parameter.getIndex()]);
        return required ? JsonSetter.Value.forValueNulls(Nulls.FAIL) : JsonSetter.Value.empty();
    }
}
