name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm test

  # A job of its own, so that the harnesses that the tests install never share a machine with the key.
  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      # This also installs the packages, before the key is in the environment.
      - run: npm run check
      - run: npm run check:dist
      - name: Sign
        run: npm run release -- --tag="$GITHUB_REF_NAME" --publisher="$PUBLISHER" --key-id="$KEY_ID"
        env:
          TRIPOD_SIGNING_KEY: ${{ secrets.TRIPOD_SIGNING_KEY }}
          PUBLISHER: ${{ vars.IPOLLOWORK_PUBLISHER }}
          KEY_ID: ${{ vars.IPOLLOWORK_KEY_ID }}
      - uses: actions/attest-build-provenance@v3
        with:
          subject-path: dist/release/*
      - name: Publish
        run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
