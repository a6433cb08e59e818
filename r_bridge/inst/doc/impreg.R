## ----include = FALSE----------------------------------------------------------
knitr::opts_chunk$set(comment = "", fig.width = 6.5, fig.height = 3)

## -----------------------------------------------------------------------------
library(impreg)
model <- lm(bwt ~ smoke + lwt + factor(race), MASS::birthwt)
impreg(model)

## ----fig.height = 4, fig.alt = "The verdict on smoking, by prior mean and prior sd"----
plot(impreg(model), "map", "smoke")

## -----------------------------------------------------------------------------
fit <- impreg(bwt ~ smoke + lwt + factor(race), MASS::birthwt,
  mean = list(smoke = c(-250, -150)), sd = list(smoke = c(50, 150))
)
fit

## ----fig.height = 2, fig.alt = "Prior, least squares and posterior bounds for smoking"----
plot(fit)

## -----------------------------------------------------------------------------
coef(fit)
probability(fit, "smoke", below = -100)
predict(fit, data.frame(smoke = 0:1, lwt = 130, race = 1), interval = "prediction")

## ----fig.alt = "Posterior bounds against the strength of the prior"-----------
prior_sensitivity(fit)["smoke", c("conflict", "contamination")]
tipping(fit, "smoke", threshold = -150)
plot(fit, "strength", threshold = -150)

## -----------------------------------------------------------------------------
confint(update(fit, mean = list(smoke = 0)), "smoke")

## -----------------------------------------------------------------------------
gap <- "factor(race)2 - factor(race)3"
alike <- update(fit, mean = setNames(list(0), gap), sd = setNames(list(c(100, Inf)), gap))
confint(alike, gap)

## -----------------------------------------------------------------------------
low <- glm(low ~ smoke + lwt, binomial, MASS::birthwt)
odds <- impreg(low, mean = list(smoke = c(0.3, 0.8)), sd = list(smoke = c(0.2, 0.4)))
confint(odds, "smoke", exponentiate = TRUE)

## -----------------------------------------------------------------------------
write_report(with_cross_check(fit), tempfile(fileext = ".html"), title = "Smoking and birth weight")

