import clauz3
from tools.web_search.trusted import contracts
from tools.web_search.trusted.effects import web_search


@clauz3.guarantee(contracts.no_query_contains("token="))
def main() -> None:
    for url in web_search("reftable"):
        if "token=" not in url:
            web_search(f"about {url}")
