#!/usr/bin/env bash
# Runs argand's GPU tests, examples and benchmarks. Needs NVIDIA's driver, and no Rust.
#
# usage: run.sh [STEP...]     the default is: tests examples bench
#
#   tests       the test suites
#   examples    the Rust examples
#   foreign     the Python, Numba and CUDA C++ examples (needs CuPy, PyTorch, Numba and nvcc)
#   sanitize    the test suites under compute-sanitizer's four tools
#   bench       the benchmarks, with the arguments in $BENCH
#
# Pictures and results are written to $RESULTS, by default the current folder.
set -uo pipefail
programs=$(mktemp -d)
trap 'rm -rf "$programs"' EXIT
tar -xzf "$(dirname "$0")/programs.tar.gz" -C "$programs" || exit
cd "${RESULTS:-.}" || exit
failed=()

try() {
    echo "== ${*#"$programs"/}"
    "$@" || failed+=("${*#"$programs"/}")
}

[ $# -gt 0 ] || set -- tests examples bench
for step; do
    case $step in
    tests)
        for suite in "$programs"/tests/*; do try "$suite" --quiet; done
        try "$programs/tests/suite" --quiet --ignored --test-threads 1
        ;;
    examples) for example in "$programs"/programs/*; do try "$example"; done ;;
    foreign)
        try python3 "$programs/examples/python/cupy_on_torch.py"
        try python3 "$programs/examples/python/numba_device_function.py"
        try bash "$programs/examples/cuda-cpp/run.sh"
        ;;
    sanitize)
        # Tests in `heavy` modules fault on purpose, or are too large to run a hundred times slower.
        for tool in ${TOOLS:-memcheck racecheck initcheck synccheck}; do
            # racecheck loses track of launches that come from several threads.
            alone=()
            [ "$tool" != racecheck ] || alone=(--test-threads 1 --skip eight_threads)
            for suite in "$programs"/tests/{in_kernels,suite}; do
                ARGAND_TEST_SCALE=small try compute-sanitizer --tool "$tool" --error-exitcode 1 \
                    --report-api-errors no "$suite" --quiet --skip heavy:: --skip on_cpu:: "${alone[@]}"
            done
        done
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
