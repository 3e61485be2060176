"""What a plan can promise about the queries that leave the machine."""

from clauz3 import spec
from clauz3.spec import ContractSpec, contract, effect

Search = effect("search")


@contract(description="Nothing is promised about web searches.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()


@contract(description="No web search is made.")
def no_searches() -> ContractSpec:
    return Search.empty()


@contract(description="At most {count} web searches are made.")
def searches_at_most(count: int) -> ContractSpec:
    return Search.count() <= count


@contract(description="No search query is longer than {max_chars} characters.")
def query_length_at_most(max_chars: int) -> ContractSpec:
    return Search.all(lambda e: len(e.query) <= max_chars)


@contract(description="No search query contains {substring}.")
def no_query_contains(substring: str) -> ContractSpec:
    return Search.all(lambda e: substring not in e.query)
