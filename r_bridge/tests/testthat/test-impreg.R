y <- c(1, 3, 2, 5, 4, 7)

test_that("the birth-weight analysis has its known bounds", {
  skip_if_not_installed("MASS")
  fit <- birth_fit()
  expect_equal(round(coef(fit)["smoke", ], 1), c(lower = -348.1, upper = -193.1))
  expect_equal(round(unname(confint(fit)["smoke", ]), 1), c(-520.7, -103.5))
  plugged <- update(fit, vary = "together", sigma = "residuals")
  expect_equal(round(unname(confint(plugged)["smoke", ]), 1), c(-521.8, -104.1))
  expect_equal(round(prior_sensitivity(fit)["smoke", "sceptic_n0"]), 470)
  expect_false(inherits(fit, "lm"))
  expect_equal(fit$n0[["upper"]] / fit$n0[["lower"]], 9)
  expect_identical(coef(with_prior(fit, fit$prior)), coef(fit))
})

test_that("local variables and functions are found, as lm finds them", {
  analyse <- function(power) {
    x <- 1:6
    lift <- function(value) value^power
    impreg(y ~ lift(x), mean = list(`lift(x)` = 0), n0 = 0)
  }
  expect_close(coef(analyse(2))[, "lower"], c(1.4745763, 0.1445334), 1e-6)
})

test_that("a formula may be text, and the data a tibble, a list or a model frame", {
  skip_if_not_installed("tibble")
  expected <- coef(car_fit())
  fit <- function(...) coef(impreg(..., mean = list(wt = c(-6, -2)), n0 = c(2, 10)))
  expect_identical(fit("mpg ~ wt + hp", mtcars), expected)
  expect_identical(fit(mpg ~ wt + hp, tibble::as_tibble(mtcars)), expected)
  expect_identical(fit(mpg ~ wt + hp, as.list(mtcars)), expected)
  expect_identical(fit(model.frame(mpg ~ wt + hp, mtcars)), expected)
  expect_identical(fit(aov(mpg ~ wt + hp, mtcars)), expected)
  expect_identical(fit(lm(mpg ~ wt + hp, mtcars, model = FALSE, qr = FALSE)), expected)
})

test_that("na.action is obeyed, and dropped rows are counted", {
  fit <- function(...) impreg(..., mean = list(Wind = 0), n0 = 1)
  expect_refusal(fit(Ozone ~ Wind, airquality, na.action = na.fail), "missing values")
  expect_output(print(fit(Ozone ~ Wind, airquality)), "37")
  expect_output(print(fit(lm(Ozone ~ Wind, airquality))), "37")
  zeroed <- function(frame) replace(frame, is.na(frame), 0)
  expect_equal(nobs(impreg(Ozone ~ Wind, airquality, list(Wind = 0), 1, na.action = zeroed)), 153)
})

test_that("the session's contrasts are used, and kept after they change", {
  old <- options(contrasts = c("contr.sum", "contr.poly"))
  fit <- impreg(weight ~ group, PlantGrowth, mean = list(group1 = 0), n0 = 0)
  options(old)
  expect_identical(rownames(coef(fit)), c("(Intercept)", "group1", "group2"))
  expect_true(cross_check(fit)$passed)
})

test_that("contrasts that lose a level, and a response on the right, are warned of", {
  expect_warning(
    impreg(breaks ~ tension, summed, list(tensionH = 0), 1, subset = tension != "M"),
    "contrasts of \"tension\" were dropped"
  )
  expect_warning(fit <- impreg(mpg ~ mpg + wt, mtcars, list(wt = 0), 1), "right-hand side")
  expect_identical(rownames(coef(fit)), c("(Intercept)", "wt"))
})

test_that("a model that is not least squares is taken by its estimates", {
  skip_if_not_installed("MASS")
  fit <- function(model, ...) impreg(model, mean = list(wt = 0), n0 = 1, ...)
  expect_output(print(fit(MASS::rlm(mpg ~ wt, mtcars))), "normal approximation")
  expect_refusal(fit(lm(cbind(mpg, hp) ~ wt, mtcars)), "several responses")
  expect_refusal(fit(lm(mpg ~ wt, mtcars), data = mtcars), "data")
  subclass <- structure(lm(mpg ~ wt, mtcars), class = c("shrunk", "lm"))
  expect_s3_class(fit(subclass), "impreg")
  subclass$coefficients <- 0.9 * subclass$coefficients
  expect_close(summary(fit(subclass))$coefficients$ls, unname(coef(subclass)))
})

test_that("bad input gives one clean error", {
  fit <- function(formula, data = mtcars) impreg(formula, data, list(wt = 0), 1)
  error <- expect_refusal(impreg(mpg ~ wt, mtcars, list(wtt = 0), 1), 'Did you mean "wt"')
  expect_no_match(conditionMessage(error), "Traceback|py_last_error|ImpregError")
  expect_refusal(fit(mpg ~ wt + absent), "absent")
  expect_refusal(fit(~wt), "needs a response")
  expect_refusal(fit(factor(am) ~ wt), "must hold numbers")
  expect_refusal(fit(cbind(mpg, hp) ~ wt), "2 columns")
  expect_refusal(fit(mpg ~ wt + factor(hp > 0)), "fewer than two levels")
  expect_refusal(fit(mpg ~ wt + I(1 / am)), "nfinite")
  expect_refusal(fit(mpg ~ wt, mtcars[0, ]), "rows")
  expect_refusal(fit(3), "data")
  expect_refusal(fit(mpg ~ wt, absent), "absent")
  expect_refusal(fit(mpg ~ 0), "no coefficients")
  expect_refusal(fit(mpg ~ wt + offset(cbind(hp, hp))), "offset.*2 columns")
  expect_refusal(fit(mpg ~ wt + offset(letters[cyl])), "offset")
  broken <- c("a", "\xe9")
  Encoding(broken) <- "UTF-8"
  expect_refusal(fit(mpg ~ wt + factor(am, labels = broken)), "not valid text")
  expect_refusal(impreg(mpg ~ wt, mtcars, list(wt = 0), 1, weights = -hp), "egative")
  expect_refusal(impreg(mpg ~ wt, mtcars, list(wt = 0), 1, weights = letters[cyl]), "weights")
  expect_refusal(car_fit(sigma = NA), "sigma")
  many <- data.frame(y = 1:6000, wt = 1:6000 %% 7, id = ordered(1:6000))
  expect_refusal(fit(y ~ wt + id, many), "limit")
})

test_that("the user's data are left as they were", {
  data <- unserialize(serialize(gappy, NULL))
  impreg(mpg ~ wt + cyl + gear + engine, data, list(wt = 0), 1, weights = hp)
  expect_identical(data, gappy)
})

test_that("bar terms are refused, unless they can only be logic", {
  flat <- impreg_prior(list(wt = 0), 0)
  terms <- c("(1 | cyl)", "(hp || cyl)", "(0 + hp | cyl / am)", "hp:(1 | factor(cyl))")
  for (term in terms) {
    expect_refusal(impreg(paste("mpg ~ wt +", term), mtcars, flat), "pass an lmer fit")
  }
  expect_refusal(impreg(lm(mpg ~ wt + (1 | cyl), mtcars), prior = flat), "pass an lmer fit")
  for (formula in c(mpg ~ wt + I(am | vs), mpg ~ wt + (hp < 70 | hp > 200))) {
    expect_close(coef(impreg(formula, mtcars, flat))[, "lower"], coef(lm(formula, mtcars)))
  }
})

test_that("a coefficient may be spelled as it was typed in the formula", {
  typed <- "relevel(group,ref='trt1')"
  fit <- impreg(paste("weight ~", typed), PlantGrowth, setNames(list(0), typed), 5)
  expect_identical(confint(fit, typed), confint(fit, 2:3))
  expect_identical(lincom(fit, paste0(typed, "ctrl")), lincom(fit, rownames(coef(fit))[2L]))
})
