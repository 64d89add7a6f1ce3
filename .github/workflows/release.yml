# Pushing a tag such as v1.2.3 publishes a release. docs/development.md has the steps.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  module:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Write the wheel, the module's zip and module.json
        run: python run.py package release --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: module
          path: dist/
          if-no-files-found: error

  windows:
    needs: module
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build the download
        run: python run.py package windows
      - name: See that its model runs on Windows
        run: |
          Expand-Archive (Get-Item dist/*.zip) unpacked
          $demo = "bridge/oslona_bridge/demo"
          unpacked/Oslona/oslona-cli.exe find "$demo/scene.json" --picture "$demo/picture.webp"
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/
          compression-level: 0
          if-no-files-found: error

  publish:
    needs: [module, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Publish the release with all of its files
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
