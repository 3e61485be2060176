import clauz3
from tools.web_search.trusted import contracts
from tools.web_search.trusted.effects import web_search


@clauz3.guarantee(contracts.query_length_at_most(20))
def main() -> None:
    first = web_search("reftable")[0]
    web_search(f"about {first[:20]}")
