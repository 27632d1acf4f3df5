# How Troupe's JVM is started. The launchers of the checkout and of the archive both source this file.

fail() {
  echo "troupe: $*" >&2
  exit 2
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "cannot find $java. Install a JDK, 17 or later, and put it on the PATH or in JAVA_HOME."

# The JVM takes the encoding of file names and arguments from the locale. Commands get the user's own back.
export TROUPE_USER_LC_ALL=${LC_ALL-}
case $OSTYPE in darwin*) export LC_ALL=en_US.UTF-8 ;; *) export LC_ALL=C.UTF-8 ;; esac

# Unless it is told which C library this is, RocksDB runs ldd at each start.
case $OSTYPE in linux-gnu*) export ROCKSDB_MUSL_LIBC=false ;; esac

# Quick compilation and a small collector: a run waits for models and builds, and readers must start fast.
# At the default thresholds, a third of a start's CPU time goes to the compiler.
# Troupe formats by the root locale alone, so it skips the list of all others, which Jackson would have the JDK parse.
# With a common pool of one thread, as on two cores, the JDK would start a thread for each model call.
options=(-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=2 -XX:+UseSerialGC -Xms48m -XX:-UsePerfData -Xshare:auto -Xlog:disable
  -Dfile.encoding=UTF-8 -Djava.util.concurrent.ForkJoinPool.common.parallelism=2 -Dsun.misc.unsafe.memory.access=allow
  --enable-native-access=ALL-UNNAMED -Djava.locale.providers=SPI)

# train JAR CACHE: archives the classes that a start loads. Troupe also works without that, and starts slower.
# The archive is a static one, since Java 17 leaves picocli's old class files out of a dynamic one.
train() {
  "$java" "${options[@]}" -XX:DumpLoadedClassList="$2/classes.$$.list" -Dtroupe.native="$2/native" \
    -cp "$1" dev.troupe.app.cli.ClassArchiveTraining </dev/null &&
    "$java" "${options[@]}" -Xshare:dump -XX:SharedClassListFile="$2/classes.$$.list" -XX:SharedArchiveFile="$2/classes.$$" \
      -cp "$1" </dev/null && mv -f "$2/classes.$$" "$2/classes.jsa"
  rm -f "$2/classes.$$" "$2/classes.$$.list"
}

# start JAR CACHE ARGUMENT...
start() {
  local jar=$1 cache=$2 terminal= stream
  shift 2
  for stream in 0 1 2; do [ -t $stream ] && terminal=$terminal$stream; done
  [ -f "$cache/classes.jsa" ] && options+=(-XX:SharedArchiveFile="$cache/classes.jsa")
  # With -jar, the JVM would read the jar's index twice.
  # TROUPE_JAVA_OPTIONS is a list of words, so it is not quoted.
  exec "$java" "${options[@]}" -Dtroupe.native="$cache/native" -Dtroupe.terminal="$terminal" ${TROUPE_JAVA_OPTIONS-} \
    -cp "$jar" dev.troupe.app.Main "$@"
}
