"""Times and survey columns mean the same on both sides, and in an R that has not loaded haven."""

import numpy as np
import pandas as pd
import pytest

import impreg
from impreg.errors import ImpregWarning

FLAT = impreg.Prior({"(Intercept)": 0}, n0=0)
DAYS = pd.date_range("2020-01-01", periods=6, freq="30D")
Y = [1.0, 3, 2, 5, 4, 7]
SURVEY = """list2DF(list(y = c(1, 3, 2, 5, 4, 7, 9), x = structure(
  c(1:5, 99, -1), na_values = 99, na_range = c(-5, 0),
  class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double")
)))"""


def test_fits_on_dates_and_times_predict_on_the_other_side(in_r, tmp_path):
    for name, column in {"dates": list(DAYS.date), "times": DAYS}.items():
        impreg.fit("y ~ t", {"y": Y, "t": column}, FLAT).save(tmp_path / f"{name}.json")
    printed = in_r(
        """
        library(impreg)
        setwd(commandArgs(TRUE))
        day <- as.Date("2021-01-01")
        for (path in c("dates.json", "times.json")) {
          for (t in list(day, as.POSIXct("2021-01-01 09:00", "Asia/Tokyo"))) {
            cat(format(predict(load_fit(path), data.frame(t))$mean_lower, digits = 15), "")
          }
        }
        rows <- data.frame(y = c(1, 3, 2, 5, 4, 7), t = as.Date("2020-01-01") + 0:5 * 30)
        save_fit(impreg(y ~ t, rows, list(t = 0), 0), "r_dates.json")
        rows$t <- as.POSIXct(format(rows$t), "UTC")
        save_fit(impreg(y ~ t, rows, list(t = 0), 0), "r_times.json")
        """,
        tmp_path,
    )
    found = list(map(float, printed.split()))
    (tmp_path / "new.csv").write_text("t,note\n2021-01-01,a\n")
    for name in ("r_dates.json", "r_times.json"):
        fit = impreg.load(tmp_path / name)
        for new in (tmp_path / "new.csv", {"t": pd.to_datetime(["2021-01-01T09:00+09:00"])}):
            found += list(fit.predict(new)["mean_lower"])
        with pytest.raises(impreg.ImpregError, match='"t"'):
            fit.predict({"t": [18_628]})
    assert found == pytest.approx([np.polyval(np.polyfit(np.arange(6) * 30, Y, 1), 366)] * 8)


def test_declared_missing_codes_are_left_out_before_haven_is_loaded(in_r, r, tmp_path):
    printed = in_r(
        f"""
        survey <- {SURVEY}
        saveRDS(lm(y ~ x, survey), commandArgs(TRUE))
        stopifnot(!isNamespaceLoaded("haven"))
        fit <- impreg::impreg(y ~ x, survey, list(x = 0), 0)
        cat(nobs(fit), coef(fit)["x", 1])
        """,
        tmp_path / "lm.rds",
    )
    assert printed == "5 0.8"
    with pytest.warns(ImpregWarning, match='misread "x"'):
        fit = impreg.r.fit(tmp_path / "lm.rds", FLAT)
    assert (fit.nobs, fit.summary().loc["x", "ls"]) == (5, pytest.approx(0.8))
    frame = r(f"model.frame(y ~ x, {SURVEY}, na.action = na.pass)")
    assert impreg.r.fit(frame, FLAT).nobs == 5


def test_a_panel_from_r_verifies_against_its_rows(in_r, command):
    in_r(
        """
        library(impreg)
        wages <- read.csv("wagepan.csv")[-(2:8), ]
        wages$`the man` <- paste0("m", wages$nr)
        wages$year[20] <- NA
        write.csv(wages, "rows.csv", row.names = FALSE)
        model <- lwage ~ union | `the man` + married^year
        fit <- impreg(model, wages, list(union = 0), n0 = 9, cluster = ~ `the man` + exper)
        save_fit(fit, "fit.json")
        """
    )
    assert command("verify fit.json --data rows.csv").status == 0
    assert impreg.load("fit.json").absorbed == {"the man": 544, "married^year": 16}
