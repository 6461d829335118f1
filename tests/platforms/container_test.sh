# shellcheck shell=bash
# The dev container's files, with no container engine: its image has all that ./lab would ask for.
source "$(dirname -- "$0")/../workbook/expect.sh"
cd "$checkout/.devcontainer"
cat >"$scratch/field.cmake" <<'END'
file(READ devcontainer.json json)
string(JSON value GET "${json}" ${FIELD})
message("${value}")
END
field() { "$cmake" -DFIELD="$1" -P "$scratch/field.cmake" 2>&1; }
dockerfile=$(field 'build;dockerfile')

# The launcher names what it wants of a machine with no programs, and of a CMake with no libraries.
launcher=$checkout/common/workbook/launcher
mkdir "$scratch/bin"
ln -s "$(command -v dirname)" "$(command -v readlink)" "$(command -v cat)" "$scratch/bin"
exits 77 env -i PATH="$scratch/bin" "$BASH" "$launcher/packages.sh" "$scratch" core
read -ra programs < <(sed -n 's/^These packages are missing: //p' "$scratch/err")
mapfile -t libraries < <(sed -n '/"core"/,/^else/s/.*missing_unless(.* \(.*\))/\1/p' "$launcher/CMakeLists.txt")
holds test "${#programs[@]}" -ge 3 -a "${#libraries[@]}" -ge 4
for package in "${programs[@]}" "${libraries[@]}"; do
  holds grep -qF " $package " "$dockerfile"
done

# build/ is a volume, and outlives the container whose packages it remembers.
mkdir -p "$scratch/course/build/sim"
printf '#!/bin/sh\necho ran\nfind build -type f\n' >"$scratch/course/lab"
chmod +x "$scratch/course/lab"
touch "$scratch"/course/build/{has-core-packages,sim/has-opencl-packages,sim/CMakeCache.txt}
exits 0 env -C "$scratch/course" sh -c "$(field postCreateCommand)"
prints CMakeCache.txt
never_says packages
