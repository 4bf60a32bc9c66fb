"""Switch a page of a site with instant navigation to full page loads."""

_EMPTY_SITEMAP = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"></urlset>'


def disable_instant_navigation(page):
    """The theme uses instant navigation only for the pages in the sitemap."""
    page.route("**/sitemap.xml", lambda route: route.fulfill(body=_EMPTY_SITEMAP))
