# Sourced by the launchers beside it, which set $root to the checkout or the unpacked package first.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# Under cron's plain locale the JVM would turn every non-ASCII character of an argument or file name into "?".
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX) export LC_ALL=C.UTF-8 ;;
esac

fail() {
  echo "Error: $1" >&2
  exit 1
}

require_java_17() {
  local version program
  # Most JDKs name their version in a file, which spares starting one to ask.
  if program=$(command -v "$java") && program=$(readlink -f "$program") && [[ -r ${program%/bin/java}/release ]]; then
    [[ $(<"${program%/bin/java}/release") != *'JAVA_VERSION="17'* ]] || return 0
  fi
  version=$("$java" -version 2>&1) || fail "Carbide needs JDK 17, but cannot run $java. Install it, or set JAVA_HOME"
  [[ $version == *' version "17'* ]] || fail "Carbide needs JDK 17, but found ${version%%$'\n'*}. Set JAVA_HOME"
}

# The stamp names the checkout because the class path is absolute. Folders count as sources: a deletion changes them.
is_built() {
  local stamp=$root/$1/target/launcher.stamp
  [[ -f $stamp && $(<"$stamp") == "$root" ]] &&
    [[ -z $(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$stamp" -print -quit) ]]
}

build() {
  local target=$root/$1/target anew=false
  require_java_17
  command -v mvn >/dev/null || fail "Building Carbide needs Maven, but there is no mvn on the PATH"
  echo "Building Carbide. The first build downloads Spark and takes a few minutes." >&2
  # Maven would take a jar that an interrupted build has left empty for up to date.
  [[ ! -e $target/launcher.next ]] || anew=true
  # Stamped before the build starts, so that a file saved meanwhile is built next time.
  echo "$root" >"$target/launcher.next"
  (cd "$root" && mvn --quiet --batch-mode -Dquick -DskipTests -Dmaven.jar.forceCreation=$anew --projects "$1" \
    --also-make package </dev/null >&2) || fail "The build failed"
  mv "$target/launcher.next" "$target/launcher.stamp"
}

# Exports the class path of a module, which is built first if its sources have changed.
use_module() {
  if ! is_built "$1"; then
    mkdir -p "$root/$1/target" "$root/target"
    (
      # Commands that start together take turns, where the system has flock.
      ! command -v flock >/dev/null || flock 9
      is_built "$1" || build "$1"
    ) 9>"$root/target/launcher.lock"
  fi
  CLASSPATH=$root/$1/target/$1.jar:$(<"$root/$1/target/classpath.txt")
  export CLASSPATH
}

# Exports the class path of an unpacked package. Its list of libraries is relative, so that it can lie anywhere.
use_package() {
  local jars own=("$root"/lib/carbide/*.jar)
  IFS=: read -ra jars <<<"$(<"$root/lib/classpath")"
  CLASSPATH=$(IFS=:; echo "${own[*]}:${jars[*]/#/"$root"/}")
  export CLASSPATH
}
