"""A filter that does next to nothing, so that the benchmark measures the call."""

import operator


class FilterModule:
    def filters(self) -> dict[str, object]:
        return {"pick": operator.getitem}
