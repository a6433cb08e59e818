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
  deviance <- function(predictor) sum(family$dev.resids(y, family$linkinv(predictor), weights))
  scores <- function(predictor) {
    means <- family$linkinv(predictor)
    weights * (y - means) * family$mu.eta(predictor) / family$variance(means)
  }
  refits(function(free, held, value, start) {
    shift <- offset + value * held
    if (!ncol(free)) {
      return(c(-deviance(shift) / 2, sum(held * scores(shift))))
    }
    refit_from <- function(start, steps) {
      fit <- stats::glm.fit(
        free, y, weights,
        start = start, offset = shift, family = family, intercept = FALSE,
        control = list(epsilon = 1e-10, maxit = steps)
      )
      if (fit$rank < ncol(free)) stop("a column has lost all its weight")
      own <- scores(fit$linear.predictors)
      # From a poor start glm.fit() can run off to a flat region, and call that convergence.
      allowed <- 1e-3 * crossprod(abs(free), abs(own) + 1 / length(y))
      if (any(abs(crossprod(free, own)) > allowed)) stop("the fit is not at a maximum")
      c(-fit$deviance / 2, sum(held * own), fit$coefficients, chol2inv(fit$R))
    }
    tryCatch(refit_from(start, 50L), error = function(error) {
      refit_from(in_short_steps(free, shift, start, deviance, scores), 1L)
    })
  })
}

# Where glm.fit()'s steps overshoot, as they do under a probit or cloglog link, nlminb() climbs the
# same likelihood.
in_short_steps <- function(free, shift, start, deviance, scores) {
  basis <- backsolve(qr.R(qr(free, tol = 0)), diag(sqrt(nrow(free)), ncol(free)))
  start <- default_to(start, -qr.coef(qr(free, tol = 0), shift))
  columns <- free %*% basis # These are uncorrelated.
  at <- function(step) shift + drop(free %*% start + columns %*% step)
  bends <- function(predictor) pmax(scores(predictor - 1e-4) - scores(predictor + 1e-4), 0) / 2e-4
  found <- stats::nlminb(
    numeric(ncol(free)), function(step) deviance(at(step)) / 2,
    function(step) -drop(crossprod(columns, scores(at(step)))),
    function(step) crossprod(columns * sqrt(bends(at(step)))),
    control = list(rel.tol = 1e-13, sing.tol = 0)
  )
  drop(start + basis %*% found$par)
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
  fitter <- if (ncol(y) == 2L) survival::coxph.fit else survival::agreg.fit
  fit_with <- function(free, shift, start = NULL, steps = 50L) {
    control <- survival::coxph.control(eps = 1e-10, toler.chol = 1e-14, iter.max = steps)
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
    # Under complete separation the steps never settle, and many of them lose a column to rounding.
    if (anyNA(fit$coefficients)) fit <- fit_with(free, value * held, steps = 15L)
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
