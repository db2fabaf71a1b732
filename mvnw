#!/bin/sh
# Runs Maven 3.10 or newer; .mvn/MavenLocator.java finds or downloads it.
set -eu
maven=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:TieredStopAtLevel=1 --source 25 "$(dirname "$0")/.mvn/MavenLocator.java")
exec "$maven" "$@"
