import clauz3
from tools.web_search.trusted import contracts
from tools.web_search.trusted.effects import web_search


@clauz3.guarantee(contracts.no_searches())
def main() -> None:
    for topic in []:
        web_search(topic)
