name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v7
        with:
          python-version: '3.11'
      - uses: actions/cache@v5
        with:
          path: ~/.cache/sealpad-peers
          key: peers-${{ runner.os }}-${{ hashFiles('peers/install/**') }}
      - run: sudo apt-get update && sudo apt-get install --yes libzstd-dev zlib1g-dev libcpp-httplib-dev
      - run: bash .ci/run
