"""The same random graph, spelled so that the reference model, which keeps to TOSA's profiles, can
run it."""

from draft import Draft
from graph import COMPARISONS

ONLY_ON_I32 = {"maximum", "minimum", "reduce_sum", *COMPARISONS}


class InProfile(Draft):
    def op(self, name, operands, shape, element, **attributes):
        if name in ONLY_ON_I32 and operands[0].element in ("i8", "i16"):
            operands = [self.cast(x, "i32") for x in operands]
            wide = super().op(
                name, operands, shape, "i1" if element == "i1" else "i32", **attributes
            )
            return self.converted(wide, element)
        return super().op(name, operands, shape, element, **attributes)

    def clamp(self, x, least, greatest, nan_mode="PROPAGATE"):
        if x.element != "i32":
            return super().clamp(x, least, greatest, nan_mode)
        x = self.binary("maximum", x, self.splat(least, x))
        return self.binary("minimum", x, self.splat(greatest, x))

    def rescale(self, x, element, multipliers, shifts, zero_points=(0, 0), rounding="SINGLE_ROUND"):
        """Of the results that INEXACT_ROUND allows, mlgoc gives that of SINGLE_ROUND."""
        rounding = rounding.replace("INEXACT", "SINGLE")
        return super().rescale(x, element, multipliers, shifts, zero_points, rounding)
