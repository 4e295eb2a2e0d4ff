#!/usr/bin/env bash
# Runs scripts/check_golly.py on PROGRAM with a Python that has NumPy. Exits 77 if that or Golly is missing.
for python in python3 /usr/bin/python3; do
    if command -v bgolly >/dev/null && "$python" -c 'import numpy' 2>/dev/null; then
        exec "$python" "$(dirname "$0")/../../scripts/check_golly.py" --ndlife "$@"
    fi
done
echo "skipped: this needs golly and python3-numpy"
exit 77
