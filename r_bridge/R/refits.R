# Refitting a model with one coefficient held fixed, by the package that fitted it.
#
# Each function here returns one that takes the free columns and the held one. That returns a
# function of the held coefficient and a start, which gives NULL if the fit fails, and otherwise
# the log likelihood, its slope, the free coefficients and their covariance.

profiled_links <- list(binomial = c("logit", "probit", "cloglog"), count = "log")

# The quasi families fit the same likelihood, without working out an AIC or warning of fractions.
refitted_family <- function(family, link) {
  if (family == "binomial") stats::quasibinomial(link) else stats::quasipoisson(link)
}

glm_refits <- function(y, weights, offset, family, link) {
  family <- refitted_family(family, link)
  control <- list(epsilon = 1e-10, maxit = 50L)
  refits(function(free, held, value, start) {
    fit <- stats::glm.fit(
      free, y, weights,
      start = start, offset = offset + value * held, family = family, control = control,
      intercept = FALSE
    )
    if (fit$rank < ncol(free)) stop("a column has lost all its weight")
    rate <- family$mu.eta(fit$linear.predictors) / family$variance(fit$fitted.values)
    scores <- weights * (y - fit$fitted.values) * rate
    # From a poor start glm.fit() can run off to a flat region, and call that convergence.
    allowed <- 1e-3 * crossprod(abs(free), abs(scores) + 1 / length(y))
    if (any(abs(crossprod(free, scores)) > allowed)) stop("the fit is not at a maximum")
    slope <- sum(held * scores)
    c(-fit$deviance / 2, slope, fit$coefficients, if (ncol(free)) chol2inv(fit$R))
  })
}

cox_layers <- function(model, frame) {
  layers <- survival::untangle.specials(model$terms, "strata", 1L)$vars
  if (length(layers)) as.integer(survival::strata(frame[layers])) else rep(1L, nrow(frame))
}

cox_refits <- function(model, frame) {
  y <- if (is.null(model$y)) stats::model.response(frame) else model$y
  layer <- cox_layers(model, frame)
  weights <- default_to(stats::model.weights(frame), rep(1, nrow(y)))
  offset <- default_to(stats::model.offset(frame), 0)
  control <- survival::coxph.control(eps = 1e-10, toler.chol = 1e-14, iter.max = 50L)
  fitter <- if (ncol(y) == 2L) survival::coxph.fit else survival::agreg.fit
  fit_with <- function(free, shift, start = NULL) {
    shift <- offset + shift - mean(offset + shift)
    if (model$method != "exact") {
      return(fitter(free, y, layer, shift, start, control, weights, model$method, NULL))
    }
    strata <- survival::strata
    formula <- if (ncol(free)) y ~ free + offset(shift) + strata(layer) else
      y ~ offset(shift) + strata(layer)
    survival::coxph(formula, ties = "exact", control = control)
  }
  refits(function(free, held, value, start) {
    fit <- fit_with(free, value * held, if (ncol(free)) start)
    if (anyNA(fit$coefficients)) stop("a column has lost all its weight")
    slope <- sum(weights * held * fit$residuals)
    if (model$method == "exact" && any(held != 0)) { # Its residuals do not give the score.
      step <- 1e-4 / max(abs(held))
      fitted <- value * held + if (ncol(free)) drop(free %*% fit$coefficients) else 0
      near <- function(side) fit_with(free[, 0L], fitted + side * step * held)$loglik[[1L]]
      slope <- (near(1) - near(-1)) / (2 * step)
    }
    c(fit$loglik[[length(fit$loglik)]], slope, fit$coefficients, fit$var)
  })
}

refits <- function(refit) {
  function(free, held) {
    held <- as.vector(held)
    free <- matrix(as.double(free), length(held))
    function(value, start) {
      start <- if (length(start)) as.vector(start)
      # Far from the estimate fitted values are extreme, and Python judges each refit for itself.
      found <- tryCatch(suppressWarnings(refit(free, held, value, start)), error = function(e) NULL)
      if (!is.null(found)) unname(found)
    }
  }
}

default_to <- function(value, default) {
  if (is.null(value)) default else value
}
