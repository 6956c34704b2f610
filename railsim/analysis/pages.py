"""Self-contained HTML reports, in which users' text stays text."""

from pathlib import Path

import jinja2

from railsim import __version__
from railsim.files.writing import write_atomically

TEMPLATES_DIR = Path(__file__).parent / "templates"


def write_page(path: Path, template: Path, **values: object) -> None:
    """Fill in a template, which may extend `base.html` and import `parts.html`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, TEMPLATES_DIR]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template(template.name).render(version=__version__, **values)
    write_atomically(path, page)
