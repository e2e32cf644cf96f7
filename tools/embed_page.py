"""Writes the page of --http as C, with its style and scripts inside it (monitor/http/page.h)."""

import argparse
import base64
import hashlib
import re
from pathlib import Path

STYLE = re.compile(r'<link rel="stylesheet" href="([\w.]+)">')
SCRIPT = re.compile(r'<script src="([\w.]+)"></script>')
STATUS = "{{status}}"
POLICY = (
    "default-src 'none'; script-src {scripts}; style-src {styles}; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


def read_compactly(path: Path) -> str:
    """Every job holds the text, so it goes without indentation and lines of comment."""
    lines = (line.strip() for line in path.read_text(encoding="utf-8").splitlines())
    return "\n".join(line for line in lines if line and not line.startswith(("//", "/*")))


def inline(page: str, folder: Path, reference: re.Pattern[str], tag: str) -> tuple[str, str]:
    """Returns the page with the files in place of their references, and their hashes."""
    hashes = []

    def element(match: re.Match[str]) -> str:
        text = read_compactly(folder / match[1])
        digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        hashes.append(f"'sha256-{digest}'")
        return f"<{tag}>{text}</{tag}>"

    return reference.sub(element, page), " ".join(hashes)


def definition(name: str, text: str) -> str:
    escaped = "".join(f"\\{byte:03o}" for byte in text.encode())
    return f'const char {name}[] = "{escaped}";\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    folder = arguments.page.parent
    page, styles = inline(read_compactly(arguments.page), folder, STYLE, "style")
    page, scripts = inline(page, folder, SCRIPT, "script")
    start, end = page.split(STATUS)
    arguments.output.write_text(
        '// Written by tools/embed_page.py.\n#include "runtime/monitor/http/page.h"\n'
        + definition("RT_PAGE_START", start)
        + definition("RT_PAGE_END", end)
        + definition("RT_PAGE_POLICY", POLICY.format(scripts=scripts, styles=styles))
    )


if __name__ == "__main__":
    main()
