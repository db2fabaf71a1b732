FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /build
COPY pom.xml ./
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2,sharing=locked mvn -B -ntp -Dmaven.test.skip package

FROM eclipse-temurin:25-jre
RUN useradd --uid 10001 --no-create-home goldfish && install --directory --owner goldfish /data
WORKDIR /app
COPY --from=build /build/target/goldfish.jar ./
# The AOT cache needs extracted jars. A training run, which exits before it opens a port, writes it.
RUN java -Djarmode=tools -jar goldfish.jar extract --destination extracted && rm goldfish.jar \
  && java -XX:AOTCacheOutput=goldfish.aot -Xlog:aot=off -Dspring.context.exit=onRefresh \
  --enable-native-access=ALL-UNNAMED -jar extracted/goldfish.jar --goldfish.data=training && rm -r training
USER 10001
# On this address the service requires GOLDFISH_API_KEYS or GOLDFISH_TRUSTED_HOSTS.
ENV SERVER_ADDRESS=0.0.0.0 SERVER_PORT=8080 GOLDFISH_DATA=/data
VOLUME /data
EXPOSE 8080
# Uses Bash's /dev/tcp, so the image needs no HTTP client.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["bash", "-c", \
  "exec 3<>/dev/tcp/127.0.0.1/$SERVER_PORT && printf 'GET /actuator/health/readiness HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3 && grep -q '^HTTP/1.1 200' <&3"]
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=70", "-XX:AOTCache=goldfish.aot", \
  "--enable-native-access=ALL-UNNAMED", "-jar", "extracted/goldfish.jar"]
