"""A course folder: its sources and handouts, our record of each student, and the gradebook."""

import sys

# nbgrader brings jsonschema, which would spend a second on this optional parser of web addresses.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
