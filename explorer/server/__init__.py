"""The web server around the pages: its settings, its guard and its few routes."""

from explorer.server.start import app_arguments, serve

__all__ = ["app_arguments", "serve"]
