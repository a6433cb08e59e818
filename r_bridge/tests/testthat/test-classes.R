survey <- data.frame(y = c(1, 3, 2, 5, 4, 7, 9, 8, 6), z = c(2, 7, 1, 8, 2, 8, 1, 8, 3))
survey$x <- haven::labelled_spss(c(1:5, 99, -1, NA, 2), c(low = 1), 99, c(-5, 0))
survey$g <- haven::labelled_spss(rep(c("a", "b", "?"), 3), na_values = "?")
flat <- impreg_prior(list(z = 0), 0)

expect_as_lm <- function(fit, model) {
  expect_close(coef(fit)[, "lower"], coef(model))
  expect_identical(nobs(fit), nobs(model))
  expect_true(cross_check(fit)$passed)
}

test_that("codes that are declared missing are left out as lm leaves them out", {
  for (formula in c(y ~ z + x, x ~ z, y ~ z + offset(x), y ~ z + is.na(x), y ~ z + g, y ~ . - g)) {
    expect_as_lm(impreg(formula, survey, flat), lm(formula, survey))
  }
  expect_as_lm(impreg(y ~ z, survey, flat, weights = x), lm(y ~ z, survey, weights = x))
  expect_as_lm(impreg(lm(y ~ z + x, survey), prior = flat), lm(y ~ z + x, survey))
  expect_refusal(impreg(y ~ z + x, survey, flat, na.action = na.fail), "missing values")
})

test_that("a function that lets such codes through is pointed out", {
  expect_warning(fit <- impreg(y ~ z + I(2 * x), survey, flat), "zap_missing")
  expect_as_lm(fit, lm(y ~ z + I(2 * x), survey))
})

test_that("a code that is declared missing has no prediction", {
  fit <- impreg(y ~ z + x, survey, flat)
  expected <- predict(lm(y ~ z + x, survey), haven::zap_missing(survey))
  expect_close(predict(fit, survey)$mean_lower, expected)
  loaded <- load_fit(save_fit(fit, tempfile(fileext = ".json")))
  expect_close(predict(loaded, survey)$mean_lower, expected)
  bounds <- predict(impreg(y ~ z, survey, flat), survey, "prediction", weights = "x")
  expect_identical(is.na(bounds$ci_lower), is.na(survey$x))
})

test_that("64-bit integers are fitted by their values", {
  plain <- transform(survey[c("y", "z")], n = c(-3, 1, 4, 1, 5, 9, 2, 6, 50))
  long <- transform(plain, n = bit64::as.integer64(n))
  for (formula in c(y ~ z + n, n ~ z, y ~ z + poly(n, 2), y ~ z + scale(n), y ~ z + I(0.5 * n))) {
    fit <- impreg(formula, long, flat)
    expect_as_lm(fit, lm(formula, plain))
    expect_close(predict(fit, long)$mean_lower, fitted(lm(formula, plain)))
  }
  expect_warning(fit <- impreg(lm(n ~ z, long[-1L, ]), prior = flat), "misread")
  expect_as_lm(fit, lm(n ~ z, plain[-1L, ]))
})

test_that("long identifiers stay apart", {
  text <- transform(survey[c("y", "z")], id = paste0("10000000000000000", 1:3))
  long <- transform(text, id = bit64::as.integer64(id))
  model <- lm(y ~ z + factor(id), text)
  fit <- impreg(y ~ z + factor(id), long, flat)
  expect_as_lm(fit, model)
  expect_close(predict(fit, long)$mean_lower, fitted(model))
  loaded <- load_fit(save_fit(fit, tempfile(fileext = ".json")))
  expect_close(predict(loaded, long)$mean_lower, fitted(model))
})

test_that("long integers are compared exactly, and measured by their values", {
  first <- bit64::as.integer64("100000000000000001")
  steps <- rep(c(0L, 1L, 3L), 3L)
  long <- transform(survey[c("y", "z")], id = first + steps, stamp = first * steps)
  expect_identical(nobs(impreg(y ~ z, long, flat, subset = id != first)), 6L)
  formula <- y ~ z + I(id == first)
  expect_as_lm(impreg(formula, long, flat), lm(formula, long))
  formula <- y ~ z + splines::ns(stamp, 1)
  expect_as_lm(impreg(formula, long, flat), lm(formula, transform(long, stamp = steps)))
})
