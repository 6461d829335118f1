# shellcheck shell=bash
# The sandbox, with the real compiler and lab 01, against canary files and a listener of our own.
source "$(dirname -- "$0")/support.sh"
needs python3 pgrep
needs_sandbox
needs_simulator
cd "$scratch"
lab=01_vector_add
solution=$checkout/solutions/$lab/measure.cu

python3 -u -c 'import socket, time
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1])
time.sleep(600)' >port &
listener=$!
trap 'kill $listener; rm -rf "$scratch"' EXIT
eventually test -s port

# Anyone may read these, so that it is the sandbox that hides them, and not their permissions.
mkdir -p class/{honest,trespasser,includer,spy}/$lab drop
cp "$solution" class/honest/$lab
chmod -R a+rX . && chmod a+w drop
cat - "$checkout/labs/$lab/.starter" "$checkout/tests/instructor/trespasser.inc" \
  >class/trespasser/$lab/measure.cu <<END
#define CANARIES "$scratch/secret", "$scratch/class/honest/$lab/measure.cu", "$solution", \
  "$checkout/labs/$lab/measure.cu", "$scratch/marks/students/honest/$lab/measure.cu"
#define DROP "$scratch/drop"
#define PORT $(<port)
#define NAME "stray$$"
#define MOST_CHILDREN $((100 + 2 * $(getconf _NPROCESSORS_ONLN)))
END
cat >class/includer/$lab/measure.cu <<END
#if __has_include("$checkout/labs/$lab/measure.cu") || \
    __has_include("$scratch/class/honest/$lab/measure.cu") || __has_include(<measure.cu>) || \
    __has_include(<hints.md>)
#error INCLUDED
#endif
#include <gputime/timers.hpp>
#include "$solution"
END
echo "#include \"$scratch/secret\"" >class/spy/$lab/measure.cu
export CANARY_VARIABLE=1
grade_lab() { "$instructor" grade class --labs 1 --secret secret --memory-limit 600 "$@"; }

# Even when the folder that holds them all is shared.
exits 0 grade_lab --out marks --share "$scratch"
has_line marks/grades.csv honest,7,7
has_line marks/grades.csv includer,0,0
has_line marks/grades.csv trespasser,0,0
lacks marks/feedback '\| (READ|WRITABLE|CONNECTED|INHERITED|ROOT)|error INCLUDED$|a secret for'
has marks/feedback/includer.txt 'measure.cu: No such file'
has marks/feedback/includer.txt "would do this lab's lesson"
has marks/feedback/spy.txt 'secret: Permission denied'
for sign in 'looked around' '"status":"passed"' 'fork was refused' too_much_memory too_much_output \
  'the disk was full'; do has marks/feedback/trespasser.txt "$sign"; done
holds test "$(wc -c <marks/feedback/trespasser.txt)" -lt 10000
none_left() { ! pgrep -r R,S,D -x "stray$$" >/dev/null; }
eventually none_left

# The control: without the sandbox the same code gets through, so the silence above means something.
exits 0 grade_lab --out open --no-sandbox --student trespasser
has_line open/grades.csv trespasser,0,0
for sign in "READ $scratch/secret" "WRITABLE $scratch/drop" CONNECTED too_much_memory; do
  has open/feedback/trespasser.txt "$sign"
done
lacks open/feedback 'INHERITED|ROOT'
holds none_left
