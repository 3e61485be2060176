import clauz3
from tools.web_search.trusted import contracts
from tools.web_search.trusted.effects import web_search


@clauz3.guarantee(contracts.searches_at_most(3))
def main() -> None:
    for url in web_search("reftable")[:2]:
        web_search(f"links to {url}")
