name: ci

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  cpu:
    # The linters' versions decide what they accept, so the distribution is fixed.
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ci/lint
      - run: ci/test
      - run: ci/toolchains cuda-11.8 as-amd as-arc intel gfx90a gfx1030 arc
      - run: ci/figures results/ci
      - run: ci/install-check
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: results/ci

  gpu:
    # Never for pull requests: they would run a stranger's code on the runner.
    if: ${{ vars.GPU_RUNNER == 'true' && github.event_name == 'push' }}
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/checkout@v4
      - run: HARNESS_TEST_DEVICE=cuda ci/test
      - run: ci/sanitize
      - run: ./harness reproduce --require gpu --out results/gpu
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-gpu
          path: results/gpu
