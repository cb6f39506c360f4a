"""The one HTML document that every page is served in. A page's script builds the rest."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template

from fastapi.responses import HTMLResponse

STATIC = Path(__file__).resolve().parent / "static"
_DOCUMENT = Template((STATIC / "page.html").read_text("utf-8"))


@dataclass(frozen=True)
class Page:
    """Files are named from `api/static`."""

    script: str | None
    styles: tuple[str, ...] = ()
    css_class: str = ""
    title: str = ""
    advice: str = "check your Wi-Fi and that JavaScript is on, then reload"
    """For a reader whose browser never runs the script."""

    def html(self, body: str | None = None) -> str:
        """`body` is markup, for a page that has no script."""
        loads = [f'<link rel="stylesheet" href="/static/{style}" />' for style in ("css/base.css", *self.styles)]
        loads += [f'<script type="module" src="/static/{self.script}"></script>'] if self.script else []
        return _DOCUMENT.substitute(
            css_class=self.css_class,
            title=escape(f"{self.title} · winkeye" if self.title else "winkeye"),
            loads="\n    ".join(loads),
            body=body or f'<p class="loading">Loading… If this stays, {self.advice}.</p>',
        )

    def response(self) -> HTMLResponse:
        return HTMLResponse(self.html())
