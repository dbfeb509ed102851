# Stands for the java that mvnw or gradlew starts behind a script, and hands Maven and Gradle to their wrappers.
if [ "${JAVA_HOME-}" = "$scratch/java-home" ]; then export JAVA_HOME="$ZL_JAVA_HOME"; fi
case $0 in */java-home/*) real=${JAVA_HOME:+$JAVA_HOME/bin/}java ;; *) real=java ;; esac

case $* in
*org.gradle.wrapper.GradleWrapperMain* | *gradle-wrapper.jar*) wrapper=$scratch/../gradle/by-path ;;
*MavenWrapperMain* | *plexus.classworlds.launcher.Launcher*) wrapper=$scratch/../maven/by-path ;;
*) wrapper= ;;
esac
if [ -x "$wrapper" ]; then exec "$wrapper" "$real" "$@"; fi
exec "$real" "$@"
