"""Applications that share their routes, since FastAPI takes a third of a second to prepare each new set."""

from winkeye.api import app

_routes = []


def create_app(*arguments):
    """A route holds no state: it finds its hall through the request's application."""
    new = app.create_app(*arguments)
    _routes[:] = new.router.routes = _routes or new.router.routes
    return new
