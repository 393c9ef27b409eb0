"""What code can tell of a document too long to show or add up: each column, the odd lines, and like changes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from itertools import combinations, islice, product

from truehand.desktop import phrases
from truehand.documents import Cell, Change, Document
from truehand.instructions.task import terms_in
from truehand.names import quoted

_FEWEST_ROWS, _MOST_COLUMNS = 20, 24
_FEW_VALUES, _MOST_GROUPINGS = 12, 6
_MOST_ODD, _LONGEST_ODD = 8, 400
_MANY_ALIKE = 40
_MOST_NAMED = 150
"""A word that more parts have singles out none."""
_AMOUNT = re.compile(r"[$€£]? ?(-?\d+(?:,\d{3})*(?:\.\d+)?) ?[$€£]?")


def columns(document: Document) -> Iterator[tuple[str, str]]:
    """A table's name, and what one of its columns holds."""
    tables = defaultdict[tuple[str, str], list[tuple[int, Cell]]](list)
    for part in document.parts:
        for cell in (cell for cell in part.cells if cell.text):
            tables[part.section, cell.column].append((part.number, cell))
    long = [(key, cells) for key, cells in tables.items() if len(cells) >= _FEWEST_ROWS]
    filled = defaultdict[str, dict[str, dict[int, str]]](dict)
    for (section, column), cells in long[:_MOST_COLUMNS]:
        rows = cells if document.kind == "database" or _AMOUNT.fullmatch(cells[0][1].text) else cells[1:]
        facts = "; ".join((f"{len(rows)} cells are filled", *_sums([cell for _, cell in rows]), *_values(rows)))
        yield section, f"code counted column {column}, rows {rows[0][0]} to {rows[-1][0]}: {facts}"
        filled[section][column] = {number: cell.text for number, cell in rows if ":" not in cell.formula}
    for section, table in filled.items():
        yield from ((section, text) for text in islice(_by_group(table), _MOST_GROUPINGS))


def _by_group(table: dict[str, dict[int, str]]) -> Iterator[str]:
    """For each column of a few values, the sums of the columns of amounts, and the counts of the other such columns."""
    amounts = {
        name: {n: a for n, text in own.items() if (a := _amount(text)) is not None} for name, own in table.items()
    }
    amounts = {name: own for name, own in amounts.items() if len(own) > len(table[name]) / 2}
    groups = [name for name, own in table.items() if 1 < len(set(own.values())) <= _FEW_VALUES and name not in amounts]
    alike = [name for name, own in amounts.items() if len({_currency(table[name][number]) for number in own}) == 1]
    for group, column in product(groups, reversed(alike)):
        sums = defaultdict[str, Decimal](Decimal)
        for number, amount in amounts[column].items():
            sums[table[group].get(number, "")] += amount
        yield f"code summed {column} by {group}: {', '.join(f'{quoted(key)} {value}' for key, value in sums.items())}"
    for first, second in combinations(groups, 2):
        pairs = Counter(f"{text} + {table[second].get(number, '')}" for number, text in table[first].items())
        yield f"code counted {first} with {second}: {', '.join(f'{quoted(k)} {n}' for k, n in sorted(pairs.items()))}"


def _currency(amount: str) -> str:
    return re.sub(r"[\d\s.,-]", "", amount)


def _amount(text: str) -> Decimal | None:
    found = _AMOUNT.fullmatch(text)
    return Decimal(found[1].replace(",", "")) if found else None


def notable(document: Document, terms: Set[str]) -> tuple[set[int], set[int]]:
    """The ids of the parts with the rarest words, as an exception has, and of those that the `terms` single out."""
    words = {id(part): set(terms_in(part.text)) for part in document.parts}
    spread = Counter(word for own in words.values() for word in own)
    short = (id(part) for part in document.parts if len(part.text) <= _LONGEST_ODD)
    rarity = Counter({key: sum(word.isalpha() and spread[word] <= 2 for word in words[key]) for key in short})
    telling = {term for term in terms if spread[term] <= _MOST_NAMED}
    odd = {key for key, count in rarity.most_common(_MOST_ODD) if count}
    return odd, {key for key, own in words.items() if own & telling}


def changed_alike(changes: Sequence[Change]) -> dict[int, str]:
    """By index, the changes that very many parts share exactly. They would crowd out the one that differs."""
    ways = {index: way for index, change in enumerate(changes) if change.is_altered and (way := _way(change))}
    counts = Counter(ways.values())
    return {index: way for index, way in ways.items() if counts[way] >= _MANY_ALIKE}


def _way(change: Change) -> str:
    old, new = change.before, change.after
    if not (old and new) or change.is_moved or old.style != new.style or len(old.cells) != len(new.cells):
        return ""
    if old.cells:
        differing = [(was, now) for was, now in zip(old.cells, new.cells, strict=True) if was != now]
        is_result = all(was.formula and was.formula == now.formula for was, now in differing)
        return "only the results of formulas differ" * is_result
    before, after = old.text.split(" "), new.text.split(" ")
    swaps = {pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]}
    is_a_swap = len(before) == len(after) and len(swaps) == 1
    return "only {} became {}".format(*map(quoted, *swaps)) if is_a_swap else ""


def _sums(cells: Sequence[Cell]) -> Iterator[str]:
    """Without the cells that total a range."""
    amounts = {id(c): amount for c in cells if ":" not in c.formula and (amount := _amount(c.text)) is not None}
    kinds = defaultdict[str, list[Decimal]](list)
    for cell in (cell for cell in cells if id(cell) in amounts):
        currency, is_text = _currency(cell.text), "stored as text" in cell.style
        kinds[f"numbers{currency and f' in {currency}'}{' stored as text' * is_text}"].append(amounts[id(cell)])
    for kind, values in kinds.items():
        yield f"{len(values)} {kind} from {min(values)} to {max(values)}, which as shown sum to {sum(values)}"
    if amounts and (others := [cell for cell in cells if id(cell) not in amounts]):
        yield f"{len(others)} are in no such sum, first {', '.join(quoted(c.formula or c.text) for c in others[:5])}"


def _values(rows: Sequence[tuple[int, Cell]]) -> Iterator[str]:
    """All of a few values. Of many, the rare ones among the repeated, or the repeated among the unique."""
    places = defaultdict[str, list[int]](list)
    for number, cell in rows:
        places[cell.text].append(number)
    if len(places) <= _FEW_VALUES:
        yield ", ".join(f"{quoted(text)} {len(numbers)} times" for text, numbers in places.items())
        return
    yield f"{len(places)} different values"
    if (alike := len({phrases.folded(text) for text in places})) < len(places):
        yield f"{alike} if case and spaces are ignored"
    is_key = len(places) > len(rows) / 2
    odd = {text: numbers for text, numbers in places.items() if (len(numbers) > 1 if is_key else len(numbers) <= 2)}
    if odd:
        told = (f"{quoted(text)} in rows {numbers[:_FEW_VALUES]}" for text, numbers in islice(odd.items(), _FEW_VALUES))
        yield f"{len(odd)} are {'repeated' if is_key else 'rare'}, first {', '.join(told)}"
