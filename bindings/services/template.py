"""Expands a template: `${name}` is a value, and `//% each LIST` to `//% end` repeats."""

import re
from collections.abc import Mapping, Sequence
from string import Template

Row = Mapping[str, str]

_BLOCK = re.compile(r"^ *//% each (\w+)\n(.*?)^ *//% end\n", re.MULTILINE | re.DOTALL)


def expand(text: str, values: Row, lists: Mapping[str, Sequence[Row]]) -> str:
    def repeat(block: re.Match[str]) -> str:
        body = Template(block[2])
        return "".join(body.substitute(values, **row) for row in lists[block[1]])

    return Template(_BLOCK.sub(repeat, text)).substitute(values)
