"""A search through the service that the operator chose. Its body is in gitsworn itself."""

import deal
import gitsworn


@deal.pre(lambda query: len(query) > 0, message="query must be non-empty")
@deal.has("net", "search", "trusted")
@gitsworn.native
def web_search(query: str) -> list[str]:
    """Sends the query to CLAUZ3_SEARCH_URL, and gives the URLs that come back.
    Raises if the service fails or takes over 30 seconds.
    """
    raise NotImplementedError
