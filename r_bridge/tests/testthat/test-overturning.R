anorexia_model <- function() {
  arms <- MASS::anorexia
  arms$Treat <- relevel(arms$Treat, "Cont")
  lm(Postwt ~ Prewt + Treat, arms)
}

boundaries <- c("sceptic_sd", "safe_mean")

test_that("breakdown gives the known boundaries, with a prior or without", {
  expect_close(breakdown(anorexia_model())["TreatFT", boundaries], c(1.49821, 0.68371), 1e-5)
  expect_close(breakdown(birth_fit(), "smoke")[boundaries], c(72.497, -32.579), 2e-5)
  expect_close(prior_sensitivity(birth_fit())["smoke", "contamination"], 0.65705, 1e-5)
})

test_that("breakdown takes one quantity or several", {
  fit <- impreg(anorexia_model())
  several <- breakdown(fit, c("Prewt", "TreatFT - TreatCBT"))
  expect_identical(rownames(several), c("Prewt", "TreatFT - TreatCBT"))
  weights <- c(TreatFT = 1, TreatCBT = -1)
  expect_equal(breakdown(fit, list("Prewt", weights)), several, ignore_attr = TRUE)
  expect_equal(breakdown(fit, weights), several[2L, ], ignore_attr = TRUE)
  expect_identical(breakdown(fit, as.list(weights)), breakdown(fit, weights))
  expect_identical(breakdown(fit, "Prewt", threshold = c(Prewt = 0.4))$safe_mean, NA_real_)
})

test_that("a model stands for its fit", {
  model <- anorexia_model()
  expect_identical(breakdown(model, vcov = "HC3"), breakdown(impreg(model, vcov = "HC3")))
  chicks <- lm(weight ~ Time, ChickWeight)
  clustered <- impreg(chicks, cluster = "Chick")
  expect_identical(breakdown(chicks, cluster = ~Chick), breakdown(clustered))
  logistic <- glm(am ~ wt, binomial, mtcars)
  expected <- breakdown(logistic, "wt")$sceptic_sd
  sceptic <- impreg(logistic, mean = list(wt = 0), sd = list(wt = expected))
  expect_close(confint(sceptic, "wt")[[2L]] + 1, 1, 1e-7)
  expect_close(verdict_map(logistic, "wt", expected)$mean_below + 1, 1, 1e-7)
})

test_that("the priors on the map's boundaries just reach the threshold", {
  model <- anorexia_model()
  map <- verdict_map(model, "TreatFT", sd = c(0.5, 3), level = 0.9, threshold = 1)
  expect_named(map, c("sd", "mean_above", "mean_below"))
  interval <- function(mean, sd) {
    confint(impreg(model, mean = list(TreatFT = mean), sd = list(TreatFT = sd)), "TreatFT", 0.9)
  }
  expect_close(mapply(interval, map$mean_above, map$sd)[1L, ], c(1, 1), 1e-4)
  expect_close(mapply(interval, map$mean_below, map$sd)[2L, ], c(1, 1), 1e-4)
  expect_gt(nrow(verdict_map(model, "TreatFT")), 20L)
})

test_that("tipping speaks of an earlier study's weight", {
  earlier <- prior_from_interval(list(TreatCBT = c(1, 7)), weight = c(0.5, 1))
  fit <- impreg(anorexia_model(), prior = earlier)
  found <- tipping(fit, "TreatCBT", threshold = 1)
  expect_identical(found$scale, c("weight", "weight"))
  expect_identical(found$verdict, c("inconclusive", "above"))
  expect_close(found$lower[2L], 0.31716, 2e-5)
  expect_close(prior_sensitivity(fit, threshold = 1)["TreatCBT", "contamination"], 0.021335, 5e-5)
})

test_that("s_values gives the known bounds", {
  found <- s_values(impreg(mpg ~ wt + disp + hp, mtcars,
    mean = list(. = 0), sd = list(wt = c(0.5, 3), disp = c(0.005, 0.03), hp = c(0.01, 0.05))
  ))
  expect_close(found$s_value[-1L], c(-1.031202, -0.385666, -1.183407), 2e-6)
  expect_close(found["wt", c("extreme_lower", "extreme_upper")], c(-4.742363, -0.072849), 1e-5)
})

test_that("bad questions are refused", {
  fit <- birth_fit()
  expect_refusal(breakdown(fit, "smok"), 'Did you mean "smoke"')
  expect_refusal(breakdown(fit, character()), "what must be")
  expect_refusal(breakdown(fit, vcov = "HC3"), 'Unused argument "vcov"')
  expect_refusal(breakdown(mpg ~ wt), "fitted model")
  expect_refusal(breakdown(mtcars), "fitted model")
  expect_refusal(verdict_map(fit), "what is missing")
  for (sd in list(0, NA_real_, "1", numeric())) expect_refusal(verdict_map(fit, "smoke", sd), "sd ")
  expect_refusal(tipping(anorexia_model(), "Prewt"), "made by impreg")
  expect_refusal(s_values(fit), "fixed prior means.* update\\(fit")
})
