"""Sphinx's settings. The pages are plain Markdown, which reads as well in the repository as in `make html`."""

import sys
from pathlib import Path

import trifid

sys.path.insert(0, str(Path(__file__).parent / "sphinx"))

project = "Trifid"
release = trifid.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "c_reference", "contents", "python_reference"]

# The source folder is the repository's top, so that pages can link to the README and to CONTRIBUTING.md.
root_doc = "doc/index"
include_patterns = ["README.md", "CONTRIBUTING.md", "doc/*.md", "doc/tasks/*.md"]
exclude_patterns = [".git", "build*"]
myst_heading_anchors = 3
highlight_language = "none"
smartquotes = False  # it would turn an option's two hyphens into a dash

default_role = "literal"
autodoc_member_order = "bysource"
autodoc_mock_imports = ["astropy", "jax", "torch"]
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"
maximum_signature_line_length = 100

html_theme = "furo"
html_title = f"Trifid {release}"
html_static_path = ["sphinx/static"]
html_css_files = ["manual.css"]
html_show_copyright = html_copy_source = False
