model <- glm(am ~ wt, binomial, mtcars)
fit <- impreg(model, mean = list(wt = c(-4, 0)), sd = list(wt = 2))

test_that("every question takes exponentiate", {
  expect_equal(
    probability(fit, "wt", below = 0.05, exponentiate = TRUE),
    probability(fit, "wt", below = log(0.05))
  )
  expect_equal(quantile(fit, "wt", exponentiate = TRUE), exp(quantile(fit, "wt")))
  before <- prior_summary(fit, threshold = exp(2), exponentiate = TRUE)["wt", ]
  expect_equal(c(before$ci_upper, before$prob_upper), c(exp(2 * qnorm(0.975)), pnorm(-1)))
  expect_equal(prior_lincom(fit, "wt", exponentiate = TRUE)$mean_lower, exp(-4))
  expect_equal(
    extreme_prior(fit, "wt", "prob_upper", threshold = 0.05, exponentiate = TRUE),
    extreme_prior(fit, "wt", "prob_upper", threshold = log(0.05))
  )
  expect_output(print(fit, threshold = 0.9, exponentiate = TRUE), "below 0.9")
})

test_that("a misspelt option never gives logarithms in silence", {
  expect_error(coef(fit, exponentiated = TRUE), "exponentiated")
  expect_error(as.data.frame(fit, exp = TRUE), "Unused argument")
  expect_error(print(summary(fit), exponentiate = TRUE), "Unused argument")
  expect_equal(data.frame(fit)$term, c("(Intercept)", "wt"))
  expect_output(print(list(fit), digits = 3), "Bayesian")
})

test_that("modelsummary leaves out a separated term that has no posterior", {
  separated <- suppressWarnings(glm(am ~ I(gear == 3) + qsec, binomial, mtcars))
  loose <- impreg(separated, mean = list(qsec = 0), sd = list(qsec = 1))
  shown <- modelsummary::modelsummary(loose, output = "data.frame", exponentiate = TRUE)
  expect_true("qsec" %in% shown$term)
  expect_false(any(grepl("gear", shown$term)))
})

test_that("modelsummary does not call a Cox model's events observations", {
  cox <- survival::coxph(survival::Surv(time, status) ~ sex, survival::lung)
  shown <- modelsummary::modelsummary(impreg(cox), output = "data.frame")
  expect_equal(shown[[4L]][match(c("Num.Obs.", "events"), shown$term)], c("228", "165"))
})

test_that("a wrong turn is met with the right one", {
  expect_error(write_table(impreg_table(fit), tempfile(fileext = ".docx")), "save_as_docx")
  imputed <- mice::mice(mice::nhanes, m = 2, maxit = 1, printFlag = FALSE, seed = 1)
  expect_error(impreg(mice::pool(with(imputed, lm(chl ~ bmi)))), "as with\\(\\) returns them")
})
