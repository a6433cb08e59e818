no_prior <- function(model, key, ...) impreg(model, mean = setNames(list(0), key), n0 = 0, ...)

expect_own_interval <- function(model, key, own = confint(model)) {
  found <- confint(no_prior(model, key))
  expect_equal(unname(found), unname(as.matrix(own)[rownames(found), , drop = FALSE]))
}

trial <- function(events, size) {
  glm(cbind(events, size - events) ~ t, binomial, data.frame(t = 1:0, events, size))
}
standard <- impreg_prior(list(t = 0), sd = list(t = 1))

test_that("sparse and separated trials follow their likelihood", {
  sparse <- impreg(trial(c(1, 9), c(59, 56)), prior = standard)
  expect_lt(max(abs(confint(sparse, "t") - c(-2.6709, -0.2224))), 1e-3)
  expect_identical(nobs(sparse), 115L)
  none <- trial(c(0, 8), c(100, 100))
  separated <- update(impreg(none), prior = standard)
  expect_lt(max(abs(confint(separated, "t") - c(-2.9927, -0.2960))), 1e-3)
  expect_equal(confint(unserialize(serialize(separated, NULL))), confint(separated))
  expect_equal(confint(separated, exponentiate = TRUE), exp(confint(separated)))
  expect_output(print(separated, exponentiate = TRUE), "below 1")
  expect_equal(confint(impreg(none, prior = standard, vcov = vcov)), confint(separated))
  expect_error(impreg(none, prior = standard, vcov = diag(2)), "separation", class = "impreg_error")
  expect_error(update(separated, . ~ 1), "Change that model")
  expect_error(predict(separated, data.frame(t = 1), type = "response"), "logit link")
})

test_that("Cox models match their own refits on a grid", {
  library(survival)
  rows <- transform(heart[1:70, ], held = as.numeric(transplant))
  values <- seq(-4, 4, 0.1)
  for (case in list(
    list(Surv(stop, event) ~ age + strata(surgery), "efron"),
    list(Surv(start, stop, event) ~ age, "breslow"),
    list(Surv(ceiling(stop / 50), event) ~ age, "exact")
  )) {
    heights <- vapply(values, FUN.VALUE = 0, function(value) {
      shifted <- update(case[[1L]], bquote(. ~ . + offset(.(value) * held)))
      coxph(shifted, rows, ties = case[[2L]])$loglik[[2L]]
    })
    masses <- exp(heights - max(heights) - values^2 / 2)
    model <- coxph(update(case[[1L]], . ~ . + held), rows, ties = case[[2L]], model = TRUE)
    fit <- impreg(model, mean = list(held = 0), sd = list(held = 1))
    expect_lt(abs(coef(fit)[["held", 1L]] - weighted.mean(values, masses)), 1e-3)
  }
  expect_output(print(update(fit, n0 = 5)), "worth 5 events")
})

test_that("each class that takes the normal approximation gives its own Wald interval", {
  counts <- MASS::glm.nb(Days ~ Sex + Age, MASS::quine)
  expect_own_interval(counts, "Age", confint.default(counts))
  robust <- survival::coxph(survival::Surv(time, status) ~ sex + age, survival::lung, robust = TRUE)
  expect_own_interval(robust, "sex")
  mixed <- lme4::lmer(Reaction ~ Days + (1 | Subject), lme4::sleepstudy)
  expect_own_interval(mixed, "Days", confint(mixed, method = "Wald"))
  sick <- cbind(incidence, size - incidence) ~ period + (1 | herd)
  herds <- lme4::glmer(sick, lme4::cbpp, binomial)
  expect_own_interval(herds, "period", confint(herds, method = "Wald"))
  growth <- nlme::lme(distance ~ age + Sex, nlme::Orthodont, ~1)
  expect_own_interval(growth, "Sex", nlme::intervals(growth, which = "fixed")$fixed[, -2L])
  expect_own_interval(fixest::feols(mpg ~ wt + factor(am) | cyl, mtcars, ~carb), "factor(am)")
  expect_own_interval(fixest::fepois(carb ~ wt | cyl, mtcars), "wt")
  expect_own_interval(fixest::feols(mpg ~ i(cyl, ref = 6), mtcars), "i(cyl, ref = 6)")
  design <- survey::svydesign(~carb, weights = ~qsec, data = mtcars)
  expect_own_interval(survey::svyglm(mpg ~ wt + factor(am), design), "factor(am)")
  imputed <- with(mice::mice(mice::nhanes, seed = 1, printFlag = FALSE), lm(chl ~ age + bmi))
  pooled <- summary(mice::pool(imputed), conf.int = TRUE)
  expect_own_interval(imputed, "bmi", `rownames<-`(pooled[c("2.5 %", "97.5 %")], pooled$term))
})

test_that("a prior on a collinear coefficient is refused, though the model dropped a column", {
  cars <- transform(mtcars, twice = 2 * wt + 1)
  for (model in suppressMessages(list(
    survey::svyglm(mpg ~ wt + twice + hp, survey::svydesign(~1, weights = ~qsec, data = cars)),
    aov(mpg ~ wt + twice + hp, cars),
    fixest::feols(mpg ~ wt + twice + hp | cyl, cars),
    survival::coxph(survival::Surv(mpg) ~ wt + twice + hp, cars),
    lme4::lmer(mpg ~ wt + twice + hp + (1 | cyl), cars)
  ))) {
    expect_error(suppressWarnings(no_prior(model, "wt", vcov = vcov)), "are collinear")
    expect_s3_class(suppressWarnings(no_prior(model, "hp", vcov = vcov)), "impreg")
  }
})
