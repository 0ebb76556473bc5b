#!/usr/bin/env bash
# Runs argand's GPU tests, examples and benchmarks. Needs NVIDIA's driver, and no Rust.
#
# usage: run.sh [STEP...]     the default is: tests cust examples bench
#
#   tests       the test suites
#   cust        the main suite again, built with the feature `cuda`
#   examples    the Rust examples
#   foreign     the Python, Numba and CUDA C++ examples (needs CuPy, PyTorch, Numba and nvcc)
#   sanitize    the test suites under compute-sanitizer's four tools
#   bench       the benchmarks, with the arguments in $BENCH
#
# Pictures and results are written to $RESULTS, by default the current folder.
set -uo pipefail
programs=$(mktemp -d)
trap 'rm -rf "$programs"' EXIT
tar -xJf "$(dirname "$0")/programs.tar.xz" -C "$programs" || exit
cd "${RESULTS:-.}" || exit
failed=()

try() {
    echo "== ${*#"$programs"/}"
    "$@" || failed+=("${*#"$programs"/}")
}

sanitize() {
    "$2" --list "${@:3}" | sed -n 's/: test$//p' | ARGAND_TEST_SCALE=small xargs -P "$(nproc)" -n 1 \
        compute-sanitizer --tool "$1" --error-exitcode 1 --report-api-errors no \
        --require-cuda-init no "$2" --exact
}

[ $# -gt 0 ] || set -- tests cust examples bench
for step; do
    case $step in
    tests)
        for suite in "$programs"/tests/*; do try "$suite" --quiet; done
        try "$programs/tests/suite" --quiet --ignored --test-threads 1 --skip ptxas
        ;;
    cust)
        try "$programs/with-cust/suite" --quiet
        try "$programs/with-cust/suite" --quiet --ignored --test-threads 1 --skip ptxas
        ;;
    examples) for example in "$programs"/programs/*; do try "$example"; done ;;
    foreign)
        try python3 "$programs/examples/python/cupy_on_torch.py"
        try python3 "$programs/examples/python/numba_device_function.py"
        try bash "$programs/examples/cuda-cpp/run.sh"
        ;;
    sanitize)
        # A process for each test, because racecheck loses track of launches from several threads.
        # The tests left out fault on purpose, hide the device, or never reach it.
        for tool in ${TOOLS:-memcheck racecheck initcheck synccheck}; do
            skipped=(--skip after_a_fault --skip no_visible_device --skip on_cpu::)
            export RAYON_NUM_THREADS=0
            [ "$tool" != racecheck ] || { skipped+=(--skip eight_threads) && RAYON_NUM_THREADS=1; }
            for suite in "$programs"/tests/{in_kernels,suite}; do
                try sanitize "$tool" "$suite" "${skipped[@]}"
            done
        done
        unset RAYON_NUM_THREADS
        ;;
    bench)
        read -ra arguments <<<"${BENCH:-}"
        try "$programs/argand-bench" --peers "$programs/benches/peers" "${arguments[@]}"
        ;;
    *) failed+=("unknown step $step") ;;
    esac
done

[ ${#failed[@]} -eq 0 ] || { printf 'FAILED: %s\n' "${failed[@]}"; exit 1; }
echo "All passed."
