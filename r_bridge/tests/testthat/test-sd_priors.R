# The expected values come from brute force over each set, and are rounded to five decimals.
expect_rounded <- function(actual, expected, tolerance = 2e-5) {
  testthat::expect_lt(max(abs(unlist(actual) - expected)), tolerance)
}

bounds <- c("mean_lower", "mean_upper", "ci_lower", "ci_upper")

two_ranges <- function(...) {
  impreg(mpg ~ wt + disp, mtcars, list(wt = 0, disp = 0),
    sd = list(wt = c(0.5, 1.5), disp = c(0.005, 0.015)), ...
  )
}

anorexia <- within(MASS::anorexia, Treat <- relevel(Treat, "Cont")) # nolint: object_name_linter.

test_that("sds vary separately, and vary and sigma restore the narrower set", {
  fit <- two_ranges()
  expect_rounded(coef(summary(fit))["wt", bounds], c(-3.92095, -0.67930, -5.23450, 0.23727))
  expect_identical(tidy(fit)$verdict[2], "prior-dependent")
  expect_false(glance(fit)$proven)
  residual <- update(fit, sigma = "residuals")
  expect_rounded(confint(residual, "wt"), c(-5.29630, 0.17886))
  expect_true(glance(residual)$proven)
  together <- update(residual, vary = "together")
  expect_rounded(confint(together, "wt"), c(-4.38286, -0.72259))
  expect_identical(coef(together), coef(two_ranges(vary = "together", sigma = "residuals")))
  expect_identical(coef(update(revived(together), . ~ .)), coef(together))
  expect_identical(coef(update(together, vary = "separately", sigma = NULL)), coef(fit))
  expect_identical(update(together, n0 = 3)$prior$vary, "separately")
})

test_that("an sd prior gives the ordinary posterior", {
  gains <- data.frame(gain = with(sleep, extra[group == 2] - extra[group == 1]))
  fit <- impreg(gain ~ 1, gains, c("(Intercept)" = 0), sd = c("(Intercept)" = 0.35))
  expect_rounded(coef(summary(fit))[bounds], c(0.49579, 0.49579, -0.18643, 1.12978))
  expect_rounded(confint(update(fit, sigma = inverse_gamma(0, 0))), c(-0.18643, 1.12978))
  fit <- impreg(Postwt ~ Prewt + Treat, anorexia, c(Treat = 0), sd = c(Treat = 2))
  expect_rounded(coef(summary(fit))["TreatFT", bounds], c(3.50373, 3.50373, 0.50815, 6.42611))
  expect_rounded(
    coef(summary(birth_fit()))["smoke", bounds], c(-348.100, -193.138, -520.666, -103.543), 2e-3
  )
})

test_that("estimates and other models take vary and sigma", {
  fit <- from_estimates(c(x = 0.101), 0.026^2, c(x = 0), sd = c(x = 0.02), nobs = 13, df = 11)
  expect_rounded(coef(summary(fit))[bounds], c(0.0265, 0.0265, -0.0121, 0.0633), 6e-5)
  plugged <- eval(update(fit, sigma = "residuals", evaluate = FALSE))
  expect_close(coef(plugged)[1], 0.101 * 0.02^2 / (0.02^2 + 0.026^2))
  old <- two_ranges(vary = "together", sigma = "residuals")
  model <- lm(mpg ~ wt + disp, mtcars)
  other <- impreg(model, vcov = vcov, df = 29, prior = old$prior, sigma = "residuals")
  expect_close(confint(other), confint(old))
  expect_refusal(update(other, sigma = 2), "estimates already include it")
})

test_that("a prior on a combination has a row of its own where one is due", {
  gap <- "TreatFT - TreatCBT"
  fit <- impreg(Postwt ~ Prewt + Treat, anorexia, setNames(0, gap),
    sd = setNames(list(c(2, Inf)), gap)
  )
  # With another reference level, the same quantity is a coefficient.
  recoded <- impreg(Postwt ~ Prewt + Treat, MASS::anorexia, c(TreatFT = 0),
    sd = list(TreatFT = c(2, Inf))
  )
  expect_close(confint(fit, c("Prewt", gap)), confint(recoded, c("Prewt", "TreatFT")), 1e-5)
  expect_identical(rownames(confint(fit, c(gap, "Treat"))), c(gap, "TreatCBT", "TreatFT"))
  expect_identical(tidy(fit)$term, rownames(coef(fit)))
  expect_identical(rownames(prior_sensitivity(fit)), c(rownames(coef(fit)), gap))
  expect_equal(prior_sensitivity(fit)[gap, 1:4], prior_sensitivity(recoded)["TreatFT", 1:4],
    ignore_attr = TRUE
  )
  expect_identical(prior_lincom(fit, gap)$sd_upper, Inf)
  expect_equal(glance(fit)[-3], glance(recoded)[-3])
  expect_identical(lincom(fit, gap), lincom(fit, c(TreatFT = 1, TreatCBT = -1)))
  expect_close(probability(fit, gap, 1), probability(recoded, "TreatFT", 1), 1e-5)
  expect_close(quantile(fit, gap, 0.1), quantile(recoded, "TreatFT", 0.1), 1e-5)
  expect_identical(coef(load_fit(save_fit(fit, tempfile(fileext = ".json")))), coef(fit))
})

test_that("the name . stands for the other slopes", {
  fit <- impreg(mpg ~ wt + disp, mtcars, c(. = 0), sd = list(wt = c(0.5, 1.5), . = c(0.005, 0.015)))
  expect_close(confint(fit), confint(two_ranges()), 1e-6)
})

test_that("an extreme prior reaches its bound, also as printed and where it is flat", {
  fit <- impreg(mpg ~ wt + hp, mtcars, list("wt - 10*hp" = c(-1, 0), hp = 0),
    sd = list("wt - 10*hp" = c(1, Inf), hp = c(0.01, Inf))
  )
  for (bound in c(bounds, "sd_upper")) {
    prior <- extreme_prior(fit, "wt + hp", bound)
    typed <- eval(parse(text = capture.output(print(prior))))
    expect_equal(typed, prior)
    expected <- lincom(fit, "wt + hp")[[bound]]
    expect_close(lincom(with_prior(fit, typed), "wt + hp")[[bound]], expected, 1e-5)
  }
})

test_that("an earlier study may have a weight from 0, weights by name, and ratios", {
  intervals <- list(wt = c(-6, -2), hp = c(-0.1, 0))
  one <- prior_from_interval(intervals, weight = c(0, 0.5))
  expect_equal(one$sd$wt, c(2 * sqrt(2) / qnorm(0.975), Inf))
  expect_identical(one[c("vary", "study_weight")], list(vary = "together", study_weight = 0.5))
  fit <- revived(impreg(mpg ~ wt + hp, mtcars, prior = one))
  expect_identical(update(fit, . ~ . + qsec)$prior, one)
  expect_null(update(fit, sd = c(wt = 1, hp = 1))$prior$study_weight)
  each <- prior_from_interval(intervals, weight = list(hp = c(0, 1), wt = 0.25))
  expect_equal(each$sd, list(wt = 4 / qnorm(0.975), hp = c(0.05 / qnorm(0.975), Inf)))
  expect_identical(each$vary, "separately")
  expect_equal(prior_from_interval(intervals, weight = c(hp = 1, wt = 0.25))$sd$wt, each$sd$wt)
  expect_equal(prior_from_interval(list(x = c(1, 4)), ratio = TRUE)$mean$x, log(2))
})

test_that("bad settings are refused", {
  expect_refusal(two_ranges(vary = "togther"), "together")
  expect_refusal(two_ranges(vary = TRUE), "vary")
  expect_refusal(two_ranges(sigma = "residual"), '"residuals"')
  expect_refusal(impreg(mpg ~ wt, mtcars, impreg_prior(c(wt = 0), 1), vary = "together"), "both")
  expect_refusal(update(two_ranges(vary = "together"), sd = list(wt = 1:2, disp = 1)), "one ratio")
  expect_refusal(prior_from_interval(list(x = 1:2), ratio = NA), "TRUE or FALSE")
  expect_refusal(prior_from_interval(list(x = c(-1, 2)), ratio = TRUE), "positive")
  expect_refusal(prior_from_interval(list(x = 1:2), weight = c(y = 1)), "same names")
  expect_refusal(lincom(two_ranges(), "wt * disp"), "not linear")
  expect_refusal(confint(two_ranges(), "wt - dsp"), '"disp"')
})
