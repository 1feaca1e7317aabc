# The two stores that tests/remote starts on loopback. Virtuoso's -bin package holds the programs and no service.
python -m pip install --quiet "oxigraph>=0.5.2,<0.6"
debian virtuoso-opensource-7-bin
