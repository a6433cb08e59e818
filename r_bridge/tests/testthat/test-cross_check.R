test_that("a check passes on the fit's rows, and fails loudly on others", {
  fit <- car_fit()
  check <- cross_check(fit)
  expect_true(check$passed)
  expect_lt(check$max_relative_difference, 1e-12)
  expect_equal(check$table$lm, unname(coef(lm(mpg ~ wt + hp, mtcars))))
  expect_output(print(check), as.character(getRversion()), fixed = TRUE)
  nudged <- within(mtcars, mpg[1] <- mpg[1] + 1e-4)
  expect_warning(check <- cross_check(fit, nudged), "FAILED", class = "impreg_warning")
  expect_false(check$passed)
})

test_that("an lm is checked as it is fitted, and the fit keeps the check", {
  model <- lm(mpg ~ wt, mtcars)
  model$coefficients[2] <- model$coefficients[2] * (1 + 1e-6)
  expect_warning(fit <- impreg(model, mean = list(wt = 0), n0 = 1), '"wt"')
  expect_false(cross_check(revived(update(fit, n0 = 2)))$passed)
})
