"""The installed R package in processes of its own, beside Python."""

import io
import re

import pandas as pd
import pytest

import impreg
from tests.support import ROOT

ANOREXIA = ROOT / "reports/anorexia/anorexia.csv"
FORMULA = 'Postwt ~ Prewt + relevel(factor(Treat), "Cont")'
TERM = 'relevel(factor(Treat), "Cont")'


def test_a_saved_fit_gives_pythons_bounds_predictions_and_report_in_a_new_process(in_r, tmp_path):
    in_r(
        """
        given <- commandArgs(TRUE)
        fit <- impreg::impreg(given[1], read.csv(given[2]), setNames(list(c(0, 8)), given[3]),
          n0 = c(10, 40))
        saveRDS(fit, file.path(given[4], "fit.rds"))
        """,
        *(FORMULA, ANOREXIA, TERM, tmp_path),
    )
    printed = in_r(
        """
        library(impreg)
        given <- commandArgs(TRUE)
        fit <- readRDS(file.path(given[3], "fit.rds"))
        write_report(fit, file.path(given[3], "r.html"), title = "Weight", threshold = 4,
          lincoms = list(gap = setNames(c(1, -1), paste0(given[2], c("FT", "CBT")))),
          scenarios = list(sceptic = impreg_prior(setNames(0, given[2]), 20)))
        write.csv(as.data.frame(fit), row.names = FALSE)
        cat("\f")
        write.csv(predict(fit, read.csv(given[1])), row.names = FALSE)
        cat("\f")
        print(fit)
        stopifnot(!reticulate::py_eval("'rpy2' in __import__('sys').modules"))
        """,
        *(ANOREXIA, TERM, tmp_path),
    )
    summary, predictions, text = printed.split("\f")
    data = pd.read_csv(ANOREXIA)
    fit = impreg.fit(FORMULA, data, impreg.Prior({TERM: (0, 8)}, (10, 40)))
    for written, expected in [
        (summary, fit.summary().reset_index(names="term")),
        (predictions, fit.predict(data)),
    ]:
        table = pd.read_csv(io.StringIO(written))
        pd.testing.assert_frame_equal(table, expected, check_dtype=False, rtol=1e-12)
    assert text == f"{fit}\n"

    fit.write_report(
        tmp_path / "python.html",
        title="Weight",
        threshold=4,
        lincoms={"gap": {f"{TERM}FT": 1, f"{TERM}CBT": -1}},
        scenarios={"sceptic": impreg.Prior({TERM: 0}, 20)},
    )
    assert shown(tmp_path / "r.html") == shown(tmp_path / "python.html")


def shown(report):
    """Without the saved fit, which names its producer."""
    return re.sub(r"<script.*?</script>", "", report.read_text(), flags=re.DOTALL)


@pytest.mark.parametrize("order", ["impreg rstantools broom", "broom rstantools impreg"])
def test_generics_work_whichever_package_comes_first(in_r, order):
    printed = in_r(
        """
        for (name in commandArgs(TRUE)) library(name, character.only = TRUE)
        fit <- impreg(mpg ~ wt, mtcars, list(wt = c(-6, -2)), 4)
        prior_summary.theirs <- function(object, ...) "theirs"
        cat(prior_summary(fit)["wt", 1], prior_summary(structure(1, class = "theirs")),
          nrow(tidy(fit)), glance(fit)$nobs, nrow(tidy(lm(mpg ~ 1, mtcars))))
        """,
        *order.split(),
    )
    assert printed == "-6 theirs 2 32 1"
