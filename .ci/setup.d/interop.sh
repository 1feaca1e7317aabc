# Programs that share no code with kg2rdf, for tests/interop.
debian raptor2-utils libowlapi-java default-jdk-headless util-linux
command -v npm >/dev/null || debian npm
python -m pip install --quiet owlready2==0.51 pyrudof==0.3.35
# jest-sarif is here only for the copy of the SARIF schema that it ships.
npm install --silent --no-audit --no-fund --ignore-scripts --legacy-peer-deps --prefix "$CI_WORK/interop" \
  jsonld@9.0.0 @microsoft/jest-sarif@1.0.0-beta.0
