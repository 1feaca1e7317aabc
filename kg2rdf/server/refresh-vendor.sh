#!/usr/bin/env bash
# Rewrites static/vendor from the pinned npm packages. Only this script needs Node.
set -euo pipefail
CYTOSCAPE=3.35.1
YASQE=4.6.2

vendor="$(cd "$(dirname "$0")" && pwd)/static/vendor"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --silent --ignore-scripts --prefix . "cytoscape@$CYTOSCAPE" "@zazuko/yasqe@$YASQE" events@3
cd node_modules
cp cytoscape/dist/cytoscape.min.js @zazuko/yasqe/build/yasqe.min.{js,css} "$vendor"

{
  echo "cytoscape.min.js is cytoscape $CYTOSCAPE. yasqe.min.js and yasqe.min.css are @zazuko/yasqe $YASQE,"
  echo "which bundles the other packages below. All are unchanged copies."
  for package in cytoscape @zazuko/yasqe @zazuko/yasgui-utils codemirror decode-uri-component dompurify \
    events filter-obj lodash-es query-string split-on-first store strict-uri-encode; do
    printf '\n======== %s ========\n\n' "$package"
    licences="$(find "$package" -maxdepth 1 -iname 'licen[sc]e*' ! -name '*js' | sort)"
    if [ -n "$licences" ]; then
      cat $licences
    else # the package names its licence and holds no text of it
      node -p "const p = require('./$package/package.json'); \`\${p.license} License\n\nCopyright (c) \${p.author}\n\`"
      sed -n '/^Permission is hereby granted/,$p' codemirror/LICENSE
    fi
  done
} >"$vendor/LICENSES.txt"
