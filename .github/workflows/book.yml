name: Test and publish

on:
  push:
    branches-ignore: [gh-pages]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# An older commit must never be published over a newer one.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
          cache-dependency-path: web/package-lock.json
      - run: make test
      - name: Build the site, with this repository's links
        run: make site
        env:
          LOGREG_BOOK_HUB: ${{ vars.LOGREG_BOOK_HUB }}
      - name: Refuse to publish a site without its Python
        run: test -f _build/html/_static/python/interpreter.js
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: _build/html
          if-no-files-found: error

  # A job of its own, so that no installed package runs with the right to push.
  publish:
    needs: test
    if: github.event_name != 'pull_request' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pages: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: site
          path: _build/html
      - run: sh .github/publish _build/html
        env:
          GIT_AUTHOR_NAME: github-actions[bot]
          GIT_AUTHOR_EMAIL: github-actions[bot]@users.noreply.github.com
          GIT_COMMITTER_NAME: github-actions[bot]
          GIT_COMMITTER_EMAIL: github-actions[bot]@users.noreply.github.com
      - name: Ask Pages to deploy, which a workflow's own push may not do
        run: |
          gh api --method POST "repos/$GITHUB_REPOSITORY/pages/builds" ||
            echo "::warning::To serve the site, choose the gh-pages branch under Settings, Pages."
        env:
          GH_TOKEN: ${{ github.token }}
