#!/usr/bin/env bash
# Runs argand's GPU tests, examples and benchmarks. Needs NVIDIA's driver, and no Rust.
#
# usage: run.sh [STEP...]     the default is: tests cust examples bench
#
#   tests       the test suites
#   oldest      the test suites again, under the limits of sm_75
#   cust        the main suite again, built with the feature `cuda`
#   examples    the Rust examples
#   python      the Python package's tests (needs pytest, Hypothesis, mpmath and SciPy, and uses CuPy, PyTorch and JAX)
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

install_the_wheel() {
    [ -d "$programs/site" ] || python3 -m pip install -q --no-index --no-deps --target "$programs/site" "$programs"/*.whl
    export PYTHONPATH=$programs/site${PYTHONPATH:+:$PYTHONPATH}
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
    oldest) for suite in "$programs"/tests/*; do try env ARGAND_AS_SM_75=1 "$suite" --quiet; done ;;
    cust)
        try "$programs/with-cust/suite" --quiet
        try "$programs/with-cust/suite" --quiet --ignored --test-threads 1 --skip ptxas
        ;;
    examples) for example in "$programs"/programs/*; do try "$example"; done ;;
    python)
        install_the_wheel
        try python3 -m pytest -q -p no:cacheprovider "$programs/python/tests" --gpu
        ;;
    foreign)
        install_the_wheel
        for example in "$programs"/examples/python/*.py; do try python3 "$example"; done
        try bash "$programs/examples/cuda-cpp/run.sh"
        ;;
    sanitize)
        # A process for each test, because racecheck loses track of launches from several threads.
        # The tests left out fault on purpose, hide the device, or never reach it. Two more check that
        # the host does not wait, which a sanitizer makes it do.
        for tool in ${TOOLS:-memcheck racecheck initcheck synccheck}; do
            skipped=(--skip after_a_fault --skip no_visible_device --skip on_cpu::)
            skipped+=(--skip a_temporary_waits_for_nothing --skip memory_is_not_reused)
            export RAYON_NUM_THREADS=0
            [ "$tool" != racecheck ] || { skipped+=(--skip eight_threads) && RAYON_NUM_THREADS=1; }
            for suite in "$programs"/tests/{in_kernels,suite}; do
                try sanitize "$tool" "$suite" "${skipped[@]}"
            done
        done
        unset RAYON_NUM_THREADS
        ;;
    bench)
        install_the_wheel
        read -ra arguments <<<"${BENCH:-}"
        try "$programs/argand-bench" --peers "$programs/benches/peers" "${arguments[@]}"
        ;;
    *) failed+=("unknown step $step") ;;
    esac
done

[ ${#failed[@]} -eq 0 ] || { printf 'FAILED: %s\n' "${failed[@]}"; exit 1; }
echo "All passed."
