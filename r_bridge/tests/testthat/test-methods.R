test_that("tables are ordinary data frames with the shared names", {
  fit <- car_fit()
  table <- as.data.frame(fit)
  expect_named(table, c(
    "term", "ls", "ls_se", "mean_lower", "mean_upper", "sd_lower", "sd_upper", "ci_lower",
    "ci_upper", "prob_lower", "prob_upper", "verdict", "conflict"
  ))
  expect_null(unlist(lapply(table, attributes)))
  expect_identical(table$conflict, c(NA, "none", NA))
  expect_identical(coef(summary(fit))["wt", "verdict"], "below")
  expect_identical(
    as.data.frame(fit, threshold = c(wt = -30))$verdict, c("above", "above", "below")
  )
  expect_equal(unlist(prior_summary(fit)["wt", 1:2]), c(mean_lower = -6, mean_upper = -2))
  expect_named(joint_conflict(fit), c("p_weakest", "p_strongest", "conflict"))
  expect_identical(dim(coef(impreg(mpg ~ 1, mtcars, list(`(Intercept)` = 20), 1))), 1:2)
})

test_that("printing gives Python's words", {
  expect_output(print(car_fit()), "mpg ~ wt + hp", fixed = TRUE)
  expect_output(print(summary(car_fit(), level = 0.8)), "80")
})

test_that("the methods of lm work, and vcov explains itself", {
  fit <- car_fit()
  model <- lm(mpg ~ wt + hp, mtcars)
  expect_equal(formula(fit), formula(model), ignore_attr = TRUE)
  expect_identical(labels(terms(fit)), c("wt", "hp"))
  expect_equal(df.residual(fit), 29)
  expect_equal(confint(update(fit, n0 = 0), level = 0.9), confint(model, level = 0.9))
  expect_identical(confint(fit, 2), confint(fit, "wt"))
  expect_refusal(confint(fit, "wtt"), "Did you mean")
  expect_refusal(confint(fit, 7), "parm")
  expect_refusal(vcov(fit), "no single")
  expect_refusal(residuals(fit), "no single")
  expect_refusal(summary(fit, levl = 0.9), "levl")
  expect_refusal(summary(fit, level = 95), "level")
  fit <- impreg(mpg ~ wt + cyl + engine, gappy, list(wt = 0), 1)
  expect_equal(model.frame(fit), model.frame(lm(mpg ~ wt + cyl + engine, gappy)))
})

test_that("questions agree with the summary", {
  fit <- car_fit()
  row <- coef(summary(fit, threshold = -3))["wt", ]
  expect_equal(lincom(fit, c(wt = 2))$ci_lower, 2 * row$ci_lower)
  expect_equal(probability(fit, "wt", -3), c(lower = row$prob_lower, upper = row$prob_upper))
  expect_equal(quantile(fit, "wt", 0.975)[["upper"]], row$ci_upper)
  expect_equal(quantile(fit, "wt", q = c(0.025, 0.5))["2.5%", "lower"], row$ci_lower)
  extreme <- with_prior(fit, extreme_prior(fit, "wt", "ci_upper"))
  expect_equal(confint(extreme)["wt", 2], row$ci_upper)
  expect_equal(diff(coef(extreme)["wt", ]), c(upper = 0))
  whole <- impreg(mpg ~ 0 + wt, mtcars, list(wt = c(1, 2)), 32, sigma = 1)
  expect_equal(canonical(whole)$y0_upper, 2 * mean(mtcars$wt^2))
})

test_that("update changes the prior without the data, and the model with them", {
  cars <- mtcars
  fit <- impreg(mpg ~ wt, cars, list(wt = 0), sd = list(wt = 1), source = "A guess")
  changed <- update(fit, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
  expect_identical(coef(update(changed, . ~ . + hp)), coef(car_fit()))
  expect_equal(nobs(update(changed, subset = am == 1)), 13)
  expect_equal(nobs(update(changed, data = cars[1:20, ])), 20)
  expect_equal(sigma(update(update(fit, sigma = 2), n0 = 1)), 2)
  from_lm <- impreg(lm(mpg ~ wt, cars), mean = list(wt = c(-6, -2)), n0 = c(2, 10))
  expect_identical(coef(update(from_lm, . ~ . + hp)), coef(car_fit()))
  rm(cars)
  expect_identical(coef(update(revived(changed), mean = list(wt = 0), sd = c(wt = 1))), coef(fit))
  expect_output(print(update(fit, n0 = 3)), "A guess")
})

test_that("broom's and rstantools' generics find the methods", {
  skip_if_not_installed("broom")
  skip_if_not_installed("rstantools")
  fit <- car_fit()
  expect_equal(broom::tidy(fit, conf.level = 0.9)$conf.low, unname(confint(fit, level = 0.9)[, 1]))
  expect_false("conf.low" %in% names(tidy(fit, conf.int = FALSE)))
  expect_equal(unlist(broom::glance(fit)[c("n0_upper", "nobs")]), c(n0_upper = 10, nobs = 32))
  expect_identical(rstantools::prior_summary(fit, level = 0.5), prior_summary(fit, level = 0.5))
  expect_identical(prior_summary(list(prior.info = "theirs")), "theirs")
})

test_that("habits from lm are met or refused by name, and never ignored", {
  fit <- impreg(mpg ~ factor(cyl) + wt, mtcars, list(wt = 0), 1, subset = hp > 70)
  expect_identical(rownames(confint(fit, "factor(cyl)")), c("factor(cyl)6", "factor(cyl)8"))
  expect_identical(predict(fit, mtcars, type = "response"), predict(fit, mtcars))
  expect_output(print(fit), "subset = hp > 70")
  expect_refusal(tidy(fit, exponentiate = TRUE), "exponentiate")
  for (habit in c(anova, AIC, model.matrix)) expect_refusal(habit(fit), "not a fitted lm")
  expect_refusal(impreg(mpg ~ wt, mtcars, n0 = 3), "mean needs")
  odds <- impreg(glm(am ~ wt, binomial, mtcars), vcov = vcov, mean = list(wt = 0), n0 = 1)
  expect_output(print(odds), "am ~ wt (glm, binomial, logit link)", fixed = TRUE)
})
