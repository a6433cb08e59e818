test_that("a model's estimates with n0 = 0 give its Wald intervals", {
  model <- glm(am ~ wt, quasibinomial, mtcars)
  expect_warning(fit <- impreg(model, df = Inf, mean = list(wt = 0), n0 = 0), "too few")
  expect_close(confint(fit), confint.default(model))
  expect_identical(df.residual(fit), Inf)
  expect_refusal(formula(fit), "from estimates")
  expect_refusal(cross_check(fit), "from estimates")
})

test_that("an aliased estimate stays missing", {
  model <- lm(mpg ~ qsec + wt + I(2 * wt), mtcars)
  expect_warning(
    fit <- impreg(model, vcov = vcov, df = 29, mean = c(qsec = 0), n0 = 0), "No estimate"
  )
  expect_close(confint(fit), confint(model))
})

test_that("clustered errors are used as given", {
  skip_if_not_installed("sandwich")
  model <- lm(weight ~ Time + Diet, ChickWeight)
  clustered <- sandwich::vcovCL(model, ~Chick)
  fit <- impreg(model, vcov = clustered, df = 49, mean = list(Time = 0), n0 = 0)
  expect_close(confint(fit)[, 2], coef(model) + qt(0.975, 49) * sqrt(diag(clustered)))
})

test_that("from_estimates agrees with the rows, whatever the matrix's order", {
  model <- lm(mpg ~ wt + hp, mtcars)
  fit <- from_estimates(
    coef(model), vcov(model)[3:1, 3:1], list(wt = c(-6, -2)), c(2, 10),
    nobs = 32, df = 29
  )
  expect_close(confint(fit), confint(car_fit()))
  single <- from_estimates(c(x = 2), 1, list(x = 0), sd = list(x = 1), nobs = 10)
  expect_equal(coef(single)[1], 1)
  expect_refusal(from_estimates(c(x = 1), vcov(model), list(x = 0), 1, nobs = 9), "cov")
  expect_refusal(impreg(mpg ~ wt, vcov = vcov, mean = list(wt = 0), n0 = 1), "fitted model")
})

test_that("a prior on a collinear column is refused with vcov, as it is without", {
  model <- lm(mpg ~ wt + I(2 * wt) + hp, mtcars)
  bounding <- function(mean) suppressWarnings(impreg(model, vcov = vcov, mean = mean, n0 = 2))
  expect_refusal(bounding(list(wt = 0)), "collinear")
  expect_equal(as.data.frame(bounding(list(hp = 0)))$ls, unname(coef(model)))
})
